import type { PluginModule } from "@opencode-ai/plugin"
import type { Plugin } from "@opencode/plugin/effect"
import { Effect } from "effect"

// Each host's code is loaded only by that host, as each imports modules that the other does not have.

/** The plugin. OpenCode 2 calls `effect`, and OpenCode 1 calls `server`. */
export default {
  id: "worktree-lifecycle",
  effect: (context) =>
    Effect.flatMap(
      Effect.promise(() => import("./packages/host-v2/plugin.js")),
      (host) => host.effect(context),
    ),
  server: async (input, options) => (await import("./packages/host-v1/plugin.js")).server(input, options),
} satisfies Plugin.Plugin & PluginModule
