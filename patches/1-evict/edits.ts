import type { Definition } from "../series.js"

export default {
  edits: {
    "packages/core/src/worktree.ts": (file) => {
      file.import(`import { WorktreeRemoval } from "./worktree/removal.js"`)
      file.requires("locations")
      const remove = file.constant("remove").requires("row", "stored", "worktreeDirectory")
      const byStrategy = remove.call("strategy.remove").statement
      byStrategy.replace(`
        const leftover = yield* WorktreeRemoval.clearLeftover(locations, row.worktree, stored)
        if (!leftover) {
          const refusal = yield* WorktreeRemoval.refusal(stored, input.force, current?.directory)
          if (refusal) return yield* new Git.WorktreeError({ operation: "remove", directory: worktreeDirectory, ...refusal })
          yield* WorktreeRemoval.evict(locations, worktreeDirectory)
          ${byStrategy.text}
        }`)
      file.constant("refresh").requires("row").constant("stored").after(`
        // Once a leftover's directory is gone, its row is dropped below like any other missing one.
        yield* Effect.forEach(stored, (item) => WorktreeRemoval.clearLeftover(locations, row.worktree, item))`)
    },
    "packages/core/test/worktree.test.ts": (file) => {
      file.importBeside("Layer", "LayerMap")
      file.import(`import { WorktreeRemoval } from "@opencode/core/worktree/removal"`)
    },
  },
} satisfies Definition
