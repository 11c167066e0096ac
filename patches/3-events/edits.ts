import type { Definition } from "../series.js"

export default {
  edits: {
    "packages/schema/src/worktree.ts": (file) => {
      const events = file.constant("Event")
      events.statement.before(`
        const described = {
          projectID: Project.ID,
          name: Schema.String,
          directory: AbsolutePath,
          branch: Schema.NullOr(Schema.String),
          head: Schema.NullOr(Schema.String),
        }

        const Created = ephemeral({
          type: "worktree.created",
          schema: {
            ...described,
            info: Schema.Struct({ name: described.name, branch: described.branch, directory: described.directory }),
          },
        })

        const Removed = ephemeral({
          type: "worktree.removed",
          schema: { ...described, reason: Schema.Literals(["removed", "pruned"]) },
        })
      `)
      events.property("Definitions").before("Created, Removed,")
      events.call("inventory").append("Created, Removed")
    },
    "packages/core/src/worktree.ts": (file) => {
      file.import(`import { WorktreePayload } from "./worktree/payload.js"`)
      file.requires("bus").constant("removal").after("const { describe, moved } = yield* WorktreePayload.make")
      file.constant("create").before(`
        const announce = Effect.fnUntraced(function* (row: typeof ProjectTable.$inferSelect, directory: AbsolutePath) {
          const payload = yield* describe(row, directory)
          yield* bus.publish(Event.Created, { ...payload, info: { name: payload.name, branch: payload.branch, directory } })
        })
      `)
      const stored = file.constant("create").requires("row", "result").call("ops.create").statement
      stored.after("yield* announce(row, result.directory)")

      const remove = file.constant("remove")
      remove.call("removal.run").statement.before("const payload = yield* describe(row, worktreeDirectory)")
      remove.call("ops.remove").statement.after(`yield* bus.publish(Event.Removed, { ...payload, reason: "removed" })`)

      file.constant("refresh").requires("row", "roots", "changes").call("changed").statement.after(`
        // A row without a strategy is an ordinary checkout.
        const pruned = changes.removed.filter((directory) => checked.some((item) => item.directory === directory && item.strategy))
        for (const directory of pruned)
          yield* bus.publish(Event.Removed, { ...(yield* describe(row, directory, roots)), reason: "pruned" })
        // A worktree that was moved has left one directory and appeared in another.
        if (pruned.length > 0)
          for (const directory of new Set([...changes.updated, ...(yield* moved(pruned, roots))]))
            if (discovered.get(directory)?.strategy) yield* announce(row, directory)`)
    },
    "packages/core/test/worktree.test.ts": (file) => {
      file.constant("setup").before(`
        const published = Effect.fnUntraced(function* (type: string) {
          // The server forwards only the events that are in the inventory.
          expect(Worktree.Event.Definitions.map((item): string => item.type)).toContain(type)
          const bus = yield* Bus.Service
          const seen: unknown[] = []
          const stop = yield* bus.listen((event) => Effect.sync(() => void (event.type === type && seen.push(event.data))))
          yield* Effect.addFinalizer(() => stop)
          return seen
        })
      `)
    },
  },
} satisfies Definition
