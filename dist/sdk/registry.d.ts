export * as Registry from "./registry.js";
import type { Events, Hook, Hooks } from "../schema/payload.js";
/** An event of the host's own, in the host's shape: its payload is `data` on OpenCode 2 and `properties` on 1. */
export type HostEvent = {
    readonly type: string;
    readonly data?: unknown;
    readonly properties?: unknown;
};
/** Reports a handler's failure to the host's log. */
export type Log = (message: string) => void;
/** One call of `worktrees()`: a plugin, as loaded for one directory. */
export interface Member {
    readonly id: string | undefined;
    readonly directory: string;
    /** An object that the host gives to all the plugins it loads together. */
    readonly instance: object;
    readonly hooks: readonly {
        readonly name: keyof Hooks;
        readonly run: Hook<never>["run"];
    }[];
    /** Queues the handlers of one topic, and returns when they have run. */
    readonly enqueue: (topic: Topic, payload: unknown, log: Log) => Promise<void>;
    readonly dispose: () => Promise<void>;
}
export type Topic = keyof Events | `own:${keyof Events}` | "host";
/** Adds a member, and returns the function that takes it out. */
export declare function join(member: Member): () => void;
/** Passes over an instance that the host has replaced, though it may take a while to unload. */
export declare function supersede(instance: object): void;
/** The members that pass a test, in the order their plugins loaded. */
export declare function members(test: (member: Member) => boolean): Member[];
/** The worktrees whose hooks are waiting for the code that is running now. */
export declare function calling(): readonly string[];
/** A member's registrations for one hook. */
export declare function hooksOf<Name extends keyof Hooks>(member: Member, name: Name): Hook<Hooks[Name]>[];
/** Makes a hook known to `calling` while it runs. */
export declare function tracked<Input extends Hooks[keyof Hooks]>(hook: Hook<Input>, chain: readonly string[]): Hook<Input>;
/** Hands an event to the primary checkout's handlers, and to the `own` handlers inside the worktree. Nobody need wait for them. */
export declare function deliver<Name extends keyof Events>(name: Name, payload: Events[Name], to: {
    readonly primary: string;
    readonly inside: (directory: string) => boolean;
    readonly log: Log;
}): Promise<unknown>;
/** Hands one of the host's own events to the plugins loaded for a directory. */
export declare function relay(directory: string, event: HostEvent, log: Log): void;
