import type { Plugin } from "@opencode/plugin"
import { worktrees } from "opencode-worktree-lifecycle"

// Every worktree gets a branch such as feat/login or fix/123-crash, and any other name is refused.

const kinds = ["feat", "fix", "docs", "chore"]

export default {
  id: "branch-policy",
  setup(context) {
    const tree = worktrees(context, { id: "branch-policy" })
    tree.hook("create.before", (draft) => {
      const asked = draft.branch ?? draft.name.toLowerCase().replaceAll(" ", "-")
      const branch = asked.includes("/") ? asked : `feat/${asked}`
      if (!kinds.some((kind) => branch.startsWith(`${kind}/`)))
        throw new Error(`A branch must start with one of: ${kinds.join(", ")}`)
      draft.branch = branch
    })
    return tree.dispose
  },
} satisfies Plugin.Plugin
