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

        export interface WorktreeCreateBefore {
          readonly projectID: string
          /** The checkout that the worktree is made from. */
          readonly source: string
          /** The worktree goes to \`parent/name\`, with a numbered suffix if that is taken. */
          name: string
          parent: string
          /** The starting ref. The strategy chooses when it is undefined. */
          base: string | undefined
        }

        export interface WorktreeRemoveBefore extends WorktreeRemoveInput {
          readonly projectID: string
          readonly name: string
          /** Null for a detached HEAD. */
          readonly branch: string | null
          readonly head: string | null
        }

        export interface WorktreeHooks {
          readonly "create.before": WorktreeCreateBefore
          readonly "remove.before": WorktreeRemoveBefore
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
      file.interface("Failures").first("interface_body").append(`
        // Worktree hooks may fail too: an OperationError refuses the operation.
        readonly worktree: WorktreeFailures`)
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
    "packages/core/src/worktree.ts": (file) => {
      const create = file.constant("create").requires("settings")
      const parent = create.constant("directory")
      const name = create.constant("name").value
      const base = create.call("selected.create").property("branch").value
      parent.cut()
      create.constant("sourceDirectory").after(`
        const draft = yield* settings.hooks.trigger("worktree", "create.before", {
          projectID: input.projectID,
          source: sourceDirectory,
          name: ${name.text},
          parent: ${parent.value.text},
          base: ${base.text},
        })
        const directory = path.resolve(row.worktree, draft.parent)`)
      name.replace("draft.name")
      base.replace("draft.base")

      file.constant("remove").requires("settings").call("WorktreeRemoval.evict").statement.before(`
        yield* settings.hooks
          .trigger("worktree", "remove.before", { ...payload, force: input.force })
          .pipe(Effect.catch((error) => input.force ? Effect.logWarning("worktree hook failed", { error }) : Effect.fail(error)))`)
    },
    "packages/core/test/plugin/host.ts": (file) => {
      file.property("worktree").first("object").append(`hook: () => Effect.die("unused worktree.hook")`)
    },
  },
} satisfies Definition
