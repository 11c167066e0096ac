import type { Definition } from "../series.js"

export default {
  edits: {
    "packages/schema/src/worktree.ts": (file) => {
      file.constant("Info").statement.before(`
        export const ResetInput = Schema.Struct({
          projectID: Project.ID,
          directory: AbsolutePath,
          ref: optional(Schema.String).annotate({ description: "Defaults to the fetched tip of the default branch." }),
          force: optional(Schema.Boolean).annotate({ description: "Discard uncommitted changes." }),
        }).annotate({ identifier: "Worktree.ResetInput" })
        export interface ResetInput extends Schema.Schema.Type<typeof ResetInput> {}
      `)
      const events = file.constant("Event")
      events.statement.before(`
        const Reset = ephemeral({
          type: "worktree.reset",
          schema: { ...described, previousHead: described.head },
        })
      `)
      events.property("Definitions").before("Reset,")
      events.call("inventory").append("Reset")
    },
    "packages/protocol/src/groups/worktree.ts": (file) => {
      file.call("HttpApiEndpoint.post", "worktree.refresh").within("add").chain(`.add(
        HttpApiEndpoint.post("worktree.reset", "/api/experimental/worktree/reset", {
          payload: Worktree.ResetInput,
          success: HttpApiSchema.NoContent,
          error: [WorktreeError, ProjectNotFoundError],
        }).annotateMerge(
          OpenApi.annotations({
            identifier: "experimental.worktree.reset",
            summary: "Reset worktree",
            description: "Make a git worktree a clean checkout of a ref, discarding untracked and ignored files, then run the project's setup script. Experimental: may change without compatibility guarantees.",
          }),
        ),
      )`)
    },
    "packages/server/src/handlers/worktree.ts": (file) => {
      file.requires("worktrees").call("*.handle", "worktree.refresh").chain(`
        .handle("worktree.reset", (ctx) => worktrees.reset(ctx.payload).pipe(badRequest, Effect.as(HttpApiSchema.NoContent.make())))`)
    },
    "packages/core/src/worktree.ts": (file) => {
      file.import(`import { WorktreeReset } from "./worktree/reset.js"`)
      file.constant("Info").statement.before(`
        export const ResetInput = Worktree.ResetInput
        export type ResetInput = typeof ResetInput.Type
      `)
      file
        .interface("Interface")
        .first("interface_body")
        .append("readonly reset: (input: ResetInput) => Effect.Effect<void, Error>")

      const create = file.constant("create")
      const command = create.constant("command")
      const run = create.when("command")
      create.before(`
        const start = Effect.fnUntraced(function* (row: typeof ProjectTable.$inferSelect, result: Info, sourceDirectory: AbsolutePath) {
          ${command.text}
          ${run.cut()}
        })
      `)
      command.replace("yield* start(row, result, sourceDirectory)")

      file.constant("refresh").before(`
        const reset = Effect.fn("Worktree.reset")(function* (input: ResetInput) {
          const row = yield* project(input.projectID)
          const directory = yield* canonical(fs, input.directory)
          const stored = yield* ops.find(input.projectID, directory)
          if (!stored?.strategy) return yield* new InvalidDirectoryError({ directory })
          const before = yield* WorktreePayload.read(input.projectID, row.worktree, directory)
          yield* WorktreeReset.run(directory, input, yield* ops.list(input.projectID))
          const after = yield* WorktreePayload.read(input.projectID, row.worktree, directory)
          yield* bus.publish(Event.Reset, { ...after, previousHead: before.head })
          yield* start(row, { directory }, row.worktree)
        })
      `)
      file.call("Service.of").first("object").append("reset")
    },
  },
} satisfies Definition
