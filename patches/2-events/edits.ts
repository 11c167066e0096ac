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
      file.requires("bus")
      file.constant("create").requires("row", "result").call("ops.create").statement.after(`
        const payload = yield* WorktreePayload.read(input.projectID, row.worktree, result.directory)
        const info = { name: payload.name, branch: payload.branch, directory: payload.directory }
        yield* bus.publish(Event.Created, { ...payload, info })`)

      const remove = file.constant("remove")
      remove
        .constant("leftover")
        .before(`const payload = yield* WorktreePayload.read(input.projectID, row.worktree, worktreeDirectory)`)
      remove
        .call("ops.remove")
        .statement.after(`yield* bus.publish(Event.Removed, { ...payload, reason: leftover ? "pruned" : "removed" })`)

      file.constant("refresh").requires("changes").call("changed").statement.after(`
        for (const item of stored.filter((item) => item.strategy && changes.removed.includes(item.directory))) {
          if (!(yield* WorktreePayload.gone(row.worktree, item.directory, changes.updated.length > 0))) continue
          const payload = yield* WorktreePayload.read(input.projectID, row.worktree, item.directory)
          yield* bus.publish(Event.Removed, { ...payload, reason: "pruned" })
        }`)
    },
  },
} satisfies Definition
