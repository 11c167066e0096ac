import type { Definition } from "../series.js"
import type { Edit } from "../source.js"

const domain =
  (types: string, hook: string, ...imports: string[]): Edit =>
  (file) => {
    file.importBeside("Transform", "Hooks")
    file.importBeside("WorktreeCreateInput", "WorktreeHooks")
    if (imports.length > 0) file.import(...imports)
    const found = file.interface("WorktreeDomain")
    found.statement.before(types)
    found.first("interface_body").append(`readonly hook: ${hook}`)
  }

export default {
  edits: {
    "packages/plugin/src/worktree.ts": (file) => {
      file.interface("WorktreeEntry").statement.after(`

        export interface WorktreeHooks {
          /** The request to create a worktree, with its defaults filled in. */
          readonly "experimental.create.before": {
            readonly projectID: string
            readonly from: string
            name: string
            /** The parent directory. */
            directory: string
            /** The starting ref. */
            branch: string | undefined
            /** The branch to put the worktree on, which is made at the starting ref if it is new. Without one, HEAD is detached. */
            checkout: string | undefined
          }
          readonly "experimental.remove.before": WorktreeRemoveInput & {
            readonly projectID: string
            readonly name: string
            readonly branch: string | null
            readonly head: string | null
          }
        }`)
    },
    "packages/plugin/src/effect/worktree.ts": domain(
      `export type { WorktreeHooks }

      export type WorktreeFailures = Record<keyof WorktreeHooks, Worktree.OperationError>
      `,
      "Hooks<WorktreeHooks, WorktreeFailures>",
      `import type { Worktree } from "@opencode/schema/worktree"`,
    ),
    "packages/plugin/src/promise/worktree.ts": domain("export type { WorktreeHooks }\n", "Hooks<WorktreeHooks>"),
    "packages/plugin/src/promise/adapter.ts": (file) => {
      file.import(`import { Worktree } from "@opencode/schema/worktree"`)
      file.requires("register").property("worktree").first("object").append(`
        hook: (name, callback) =>
          register(
            host.worktree.hook(name, (event) =>
              Effect.tryPromise({
                try: async () => callback(event),
                catch: (cause) => new Worktree.OperationError({ message: cause instanceof Error ? cause.message : String(cause) }),
              }),
            ),
          )`)
    },
    "packages/core/src/plugin/hooks.ts": (file) => {
      file.import(`import type { WorktreeFailures, WorktreeHooks } from "@opencode/plugin/effect/worktree"`)
      file.interface("Domains").first("interface_body").append("readonly worktree: WorktreeHooks")
      file.comment("Only tool execute.before may fail").replace(`
        // Failure channel for each hook event. A Tool.Error from tool execute.before rejects the call before it runs,
        // and an OperationError from a worktree hook refuses the operation. No other hook may fail.`)
      file.interface("Failures").first("interface_body").append("readonly worktree: WorktreeFailures")
    },
    "packages/core/src/plugin/host.ts": (file) => {
      const worktree = file.requires("hooks").constant("context").property("worktree")
      worktree.first("object").append(`hook: (name, callback) => hooks.register("worktree", name, callback)`)
    },
    "packages/core/src/worktree/strategies.ts": (file) => {
      file.import(`import { PluginHooks } from "../plugin/hooks.js"`)
      file.interface("Interface").member("get").first("object_type").append("readonly hooks: PluginHooks.Interface")
      const state = file.constant("state")
      state.before("const hooks = yield* PluginHooks.Service")
      state.property("initial").first("object").append("hooks")
      file.constant("node").property("deps").first("array").append("PluginHooks.node")
    },
    "packages/core/src/worktree/removal.ts": (file) => {
      file
        .interface("Input")
        .first("interface_body")
        .append("readonly before: Effect.Effect<boolean, Worktree.OperationError>")
      file.import(`import { WorktreeHook } from "./hook.js"`)
      const run = file.constant("run")
      run.constant("first").before("const tornDown = ready && (yield* input.before)")
      run.call("remove").statement.before(`
        // Teardown has run, so a file that it left must not make Git refuse. If this fails, Git decides.
        if (tornDown && !input.force && input.strategy === "git")
          yield* Effect.ignore(WorktreeHook.setAside(proc, fs, input.directory))`)
    },
    "packages/core/src/worktree.ts": (file) => {
      file.import(`import { WorktreeHook } from "./worktree/hook.js"`)
      const create = file.requires("processService").constant("create").requires("settings")
      const parent = create.constant("directory")
      const name = create.constant("name").value
      const base = create.call("selected.create").property("branch").value
      parent.cut()
      create.constant("sourceDirectory").after(`
        const draft = yield* WorktreeHook.create(settings.hooks, {
          projectID: input.projectID,
          from: sourceDirectory,
          name: ${name.text},
          directory: ${parent.value.text},
          branch: ${base.text},
          checkout: undefined,
        })
        const directory = path.resolve(row.worktree, draft.directory)`)
      name.replace("draft.name")
      base.replace("draft.branch")
      create.constant("result").after(`
        if (draft.checkout)
          yield* WorktreeHook.checkout(processService, fs, result.directory, draft.checkout).pipe(
            Effect.tapError(() => Effect.ignore(selected.remove({ ...result, force: true }))),
          )`)

      const removal = file.constant("remove").requires("settings").call("removal.run")
      removal.first("object").append("before: WorktreeHook.remove(settings.hooks, { ...payload, force: input.force })")
    },
    "packages/core/test/plugin/host.ts": (file) => {
      file.property("worktree").first("object").append(`hook: () => Effect.die("unused worktree.hook")`)
    },
  },
} satisfies Definition
