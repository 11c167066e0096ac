import type { Events, Hooks } from "../schema/payload.js";
import { type HostEvent } from "./registry.js";
export type { Draft, Events, Hooks, Worktree } from "../schema/payload.js";
export type { HostEvent } from "./registry.js";
/** What the host passes to a plugin: the context on OpenCode 2, or the input on OpenCode 1. */
export type PluginContext = {
    readonly location: {
        readonly directory: string;
    };
    readonly event?: unknown;
} | {
    readonly directory: string;
    readonly project: object;
};
export interface Options {
    /** The plugin's name, for error messages and the log. */
    readonly id?: string;
}
export interface HandlerOptions {
    /** Run in the instances loaded at or under the worktree, in place of the primary checkout's. */
    readonly own?: boolean;
}
/** One plugin's hooks and subscriptions. Each method returns a function that undoes it. */
export interface Worktrees {
    /** Adds a hook. It is awaited, and refuses by throwing. `signal` aborts when it has timed out. */
    readonly hook: <Name extends keyof Hooks>(name: Name, run: (input: Hooks[Name], signal: AbortSignal) => unknown) => () => void;
    /** Adds an event handler. A plugin's handlers run in event order, one at a time. */
    readonly on: <Name extends keyof Events>(name: Name, handler: (event: Events[Name]) => unknown, options?: HandlerOptions) => () => void;
    /** Adds a handler for the host's own events in this instance, in the same queue as the others. */
    readonly onEvent: (handler: (event: HostEvent) => unknown) => () => void;
    /** Drops what arrives from now on, and waits for the handlers that are running or queued. */
    readonly dispose: () => Promise<void>;
}
/**
 * Connects a plugin to the worktree lifecycle. It works whether `opencode-worktree-lifecycle` loads before or after it.
 *
 * @example
 * const tree = worktrees(ctx, { id: "branch-database" })
 * tree.on("removed", ({ slug }) => dropDatabase(slug))
 * return tree.dispose
 */
export declare function worktrees(context: PluginContext, options?: Options): Worktrees;
