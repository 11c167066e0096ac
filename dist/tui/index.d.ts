import type { Plugin } from "@opencode/plugin/tui";
/** The "Manage worktrees" command of OpenCode 2's terminal. The host loads it wherever the server has this plugin. */
declare const _default: {
    id: string;
    setup(context: Plugin.Context): () => void;
    tui: () => Promise<void>;
};
export default _default;
