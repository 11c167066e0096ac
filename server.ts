import type { Plugin } from "@opencode/plugin/effect"
import { Effect } from "effect"

// Each host's code is loaded only by that host, as each imports modules that the other does not have.

/** The plugin. OpenCode 2 calls `effect`. */
export default {
  id: "worktree-lifecycle",
  effect: (context) =>
    Effect.flatMap(
      Effect.promise(() => import("./packages/host-v2/plugin.js")),
      (host) => host.effect(context),
    ),
} satisfies Plugin.Plugin
