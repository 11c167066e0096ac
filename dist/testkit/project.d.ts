import type { Events } from "../schema/payload.js";
import type { Connection } from "./connection.js";
import type { Major } from "./executable.js";
import type { Files } from "./sandbox.js";
/** This package's folder, which OpenCode can load as a plugin. */
export declare const lifecycle: string;
/** A plugin's absolute path or package spec, with its options if it has any. */
export type PluginEntry = string | {
    readonly package: string;
    readonly options?: object;
};
export interface ProjectOptions {
    /** The options of worktree-lifecycle, or false to leave it out. */
    readonly options?: object | false;
    /** Plugins to load after it. */
    readonly plugins?: readonly PluginEntry[];
    /** More of the project's `opencode.json`. */
    readonly config?: object;
    /** The files of the first commit. */
    readonly files?: Files;
}
/** The text of an `opencode.json` for either host. */
export declare function configuration(host: Major, options: ProjectOptions): string;
/** A repository on a server. Its methods call the host's own routes, and are the same for both hosts. */
export declare class ProjectOn<Server extends Connection> {
    #private;
    readonly server: Server;
    /** The primary checkout. */
    readonly directory: string;
    readonly id: string;
    constructor(server: Server, 
    /** The primary checkout. */
    directory: string, id: string);
    static make<Server extends Connection>(server: Server, options: ProjectOptions): Promise<ProjectOn<Server>>;
    /** Opens a repository that exists, and waits for its plugins. */
    static open<Server extends Connection>(server: Server, directory: string): Promise<ProjectOn<Server>>;
    /** Runs git in the primary checkout. */
    git(...args: string[]): string;
    /** Loads a directory's Location or instance, with its plugins. */
    load(directory: string): Promise<void>;
    /** Creates a worktree and returns its directory once it is ready. `body` is more of the host's request. */
    create(name?: string, body?: object): Promise<string>;
    /** Removes a worktree. On OpenCode 1 that is always with force. */
    remove(directory: string, options?: {
        readonly force?: boolean;
    }): Promise<void>;
    /** Resets a worktree to the default branch. */
    reset(directory: string): Promise<void>;
    /** Refreshes the inventory. Only OpenCode 2 has this. */
    refresh(): Promise<void>;
    /** The worktrees in the host's inventory. */
    rows(): Promise<string[]>;
    /** Calls one of the plugin's RPC methods. Only OpenCode 2 has these. */
    rpc<A = unknown>(method: string, input?: object, directory?: string): Promise<A>;
    /** The lifecycle events of one kind that have reached the event stream, for this project or one worktree. */
    events<Name extends keyof Events>(name: Name, directory?: string): Events[Name][];
    /** Waits for a worktree's event; `count` is which one, if it has several of that kind. */
    event<Name extends keyof Events>(name: Name, directory: string, count?: number): Promise<Events[Name]>;
}
