import type { Plugin as PluginV1 } from "@opencode-ai/plugin";
import type { Plugin } from "@opencode/plugin/effect";
/** The plugin. OpenCode 2 calls `effect`, and OpenCode 1 calls `server`. */
declare const plugin: Plugin.Plugin & {
    readonly server: PluginV1;
};
export default plugin;
