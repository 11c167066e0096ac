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
      file.requires("bus").constant("removal").after("const describe = yield* WorktreePayload.make")
      file.constant("create").requires("row", "result").call("ops.create").statement.after(`
        const payload = yield* describe(row, result.directory)
        const info = { name: payload.name, branch: payload.branch, directory: payload.directory }
        yield* bus.publish(Event.Created, { ...payload, info })`)

      const remove = file.constant("remove")
      remove.call("removal.run").statement.before("const payload = yield* describe(row, worktreeDirectory)")
      // A refresh that runs at the same time may drop the row first, and then it has published the event.
      const drop = remove.call("ops.remove")
      drop.statement.replace(`
        const dropped = yield* ${drop.text}
        yield* changed(input.projectID, dropped)
        if (dropped) yield* bus.publish(Event.Removed, { ...payload, reason: "removed" })`)

      file.constant("refresh").requires("row", "changes").call("changed").statement.after(`
        for (const directory of changes.removed)
          yield* bus.publish(Event.Removed, { ...(yield* describe(row, directory)), reason: "pruned" })`)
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
