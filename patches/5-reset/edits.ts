import type { Definition } from "../series.js"

export default {
  edits: {
    "packages/schema/src/worktree.ts": (file) => {
      file.constant("Info").statement.before(`
        export const ResetInput = Schema.Struct({
          projectID: Project.ID,
          directory: AbsolutePath,
          ref: optional(Schema.String).annotate({ description: "Defaults to the fetched tip of the default branch." }),
          force: optional(Schema.Boolean).annotate({ description: "Discard files and commits, and interrupt running sessions." }),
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
            description: "Reset a git worktree to a ref, then run the project's setup script. Without force, refuse if that would discard anything or a session is running there. Experimental: may change without compatibility guarantees.",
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
      file.constant("removal").after("const resetCheckout = yield* WorktreeReset.make(eviction)")
      file
        .interface("Interface")
        .first("interface_body")
        .append(
          "readonly reset: (input: Worktree.ResetInput, current?: WorktreeStrategies.Interface) => Effect.Effect<void, Error>",
        )

      // Right after `create`, the lines that run the start command stay where they are in the diff.
      const create = file.constant("create")
      const command = create.constant("command")
      create.after(`

        const start = Effect.fnUntraced(function* (row: typeof ProjectTable.$inferSelect, result: Info, sourceDirectory: string) {
          ${command.text}
          ${create.when("command").cut()}
        })`)
      command.replace("yield* start(row, result, sourceDirectory)")

      file.constant("refresh").before(`
        const reset = Effect.fn("Worktree.reset")(function* (input: Worktree.ResetInput, current?: WorktreeStrategies.Interface) {
          const row = yield* project(input.projectID)
          const directory = yield* canonical(fs, input.directory)
          // Plugins hear the event only once they are loaded.
          yield* load(row.worktree, current)
          yield* Effect.gen(function* () {
          yield* removal.lock(directory)
          const stored = yield* ops.find(input.projectID, directory)
          if (stored?.strategy !== "git") return yield* new InvalidDirectoryError({ directory })
          const before = yield* describe(row, directory)
          yield* resetCheckout({ ...input, directory })
          yield* bus.publish(Event.Reset, { ...(yield* describe(row, directory)), previousHead: before.head })
          }).pipe(Effect.scoped)
          yield* start(row, { directory }, row.worktree)
        }, Effect.scoped)
      `)
      file.call("Service.of").first("object").append("reset")
    },
  },
} satisfies Definition
