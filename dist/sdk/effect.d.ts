import { Effect, type Scope } from "effect";
import type { Events, Hooks } from "../schema/payload.js";
import { type HandlerOptions, type HostEvent, type Options, type PluginContext } from "./index.js";
export type { Draft, Events, HandlerOptions, Hooks, HostEvent, Options, PluginContext, Worktree } from "./index.js";
/** One plugin's hooks and subscriptions, as Effects. They last as long as the scope that `worktrees` ran in. */
export interface Worktrees {
    /** Adds a hook. It refuses by failing, and is interrupted when it times out. */
    readonly hook: <Name extends keyof Hooks>(name: Name, run: (input: Hooks[Name]) => Effect.Effect<unknown, unknown>) => Effect.Effect<void>;
    /** Adds an event handler. A plugin's handlers run in event order, one at a time. */
    readonly on: <Name extends keyof Events>(name: Name, handler: (event: Events[Name]) => Effect.Effect<unknown, unknown>, options?: HandlerOptions) => Effect.Effect<void>;
    /** Adds a handler for the host's own events in this instance, in the same queue as the others. */
    readonly onEvent: (handler: (event: HostEvent) => Effect.Effect<unknown, unknown>) => Effect.Effect<void>;
    /** Drops what arrives from now on, and waits for the handlers that are running or queued. Closing the scope does too. */
    readonly dispose: Effect.Effect<void>;
}
/**
 * Connects an Effect plugin to the worktree lifecycle. A finalizer that was added before this call runs after the
 * last handler has ended.
 */
export declare const worktrees: (context: PluginContext, options?: Options | undefined) => Effect.Effect<Worktrees, never, Scope.Scope>;
