import type { Definition } from "../series.js"

export default {
  edits: {
    "packages/core/src/worktree/removal.ts": (file) => {
      file.import(`import { WorktreeLeftover } from "./leftover.js"`)
      file.interface("Input").member("directory").before("readonly primary: AbsolutePath")
      file.constant("locks").before("const leftover = yield* WorktreeLeftover.make")
      file.constant("expected").constant("repository").before("if (yield* leftover.is(input)) return true")
      const run = file.constant("run")
      run.call("remove").chain(`.pipe(
        Effect.catch((error) =>
          Effect.gen(function* () {
            if (!(yield* leftover.is(input))) return yield* Effect.fail(error)
            yield* leftover.clear(input.directory)
          }),
        ),
      )`)
      run.after(`

        /** Deletes a leftover folder, and says whether it is gone. One that is in use stays for the next time. */
        const prune = Effect.fnUntraced(function* (input: Parameters<typeof leftover.is>[0]) {
          if (!(yield* leftover.is(input)) || locks.has(input.directory)) return false
          yield* lock(input.directory)
          if ((yield* eviction.sessions(input.directory)).length > 0) return false
          yield* eviction.evict(input.directory)
          return yield* Effect.isSuccess(leftover.clear(input.directory))
        }, Effect.scoped)`)
      run.next.first("object").append("prune")
    },
    "packages/core/src/worktree.ts": (file) => {
      file.constant("remove").requires("row").call("removal.run").first("object").append("primary: row.worktree")
      file.constant("refresh").requires("row", "checked", "discovered").constant("removed").before(`
        for (const item of checked)
          if (item.exists && !discovered.has(item.directory))
            item.exists = !(yield* removal.prune({ ...item, primary: row.worktree }))`)
    },
  },
} satisfies Definition
