import type { Plugin } from "@opencode/plugin/tui"
import { open } from "./menu.js"
import { Notices } from "./notices.js"
import { Pager } from "./pager.js"
import { Progress } from "./progress.js"
import { Words } from "./words.js"

/** The "Manage worktrees" command of OpenCode 2's terminal. The host loads it wherever the server has this plugin. */
export default {
  id: "worktree-lifecycle",
  setup(context) {
    context.keymap.layer(() => ({
      mode: "global",
      commands: [
        {
          id: "worktree-lifecycle.open",
          title: Words.TITLE,
          description: "Open, create, land and restore",
          group: "Session",
          palette: true,
          // The host has `/worktrees`, for moving a session.
          slash: { name: "manage-worktrees" },
          run: () => open(context),
        },
      ],
    }))
    Pager.bind(context)
    Progress.bind(context)
    return Notices.watch(context)
  },
  // OpenCode 1's installer adds any package that has this export to its terminal too. It has no RPC to build on.
  tui: async () => {},
} satisfies Plugin.Definition & { readonly tui: () => Promise<void> }
