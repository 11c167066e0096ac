import type { Plugin as PluginV1 } from "@opencode-ai/plugin"
import type { Plugin } from "@opencode/plugin/effect"
import { createRequire } from "node:module"

// Each host's code is loaded only by that host, as each imports modules that the other does not have.

/** The plugin. OpenCode 2 calls `effect`, and OpenCode 1 calls `server`. */
const plugin: Plugin.Plugin & { readonly server: PluginV1 } = {
  id: "worktree-lifecycle",
  effect: (context) => {
    // This must be the host's own Effect, and at once. An import would fail on OpenCode 1, which supplies none.
    const { Effect }: typeof import("effect") = createRequire(import.meta.url)("effect")
    return Effect.flatMap(
      Effect.promise(() => import("./host-v2/plugin.js")),
      (host) => host.effect(context),
    )
  },
  server: async (input, options) => (await import("./host-v1/plugin.js")).server(input, options),
}

export default plugin
