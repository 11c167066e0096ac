import { type Connection, type Request, type ServerEvent } from "./connection.js";
import { type Major } from "./executable.js";
import { ProjectOn, type ProjectOptions } from "./project.js";
import { Sandbox } from "./sandbox.js";
export interface ServerOptions {
    /** Which OpenCode to run. The default is 2. */
    readonly host?: Major;
    /** The program to start, in place of the installed one. */
    readonly executable?: string;
    /** Global configuration. A project's own goes to `project()`. */
    readonly config?: object;
    readonly env?: NodeJS.ProcessEnv;
    /** A home to share with other servers. Its owner removes it. */
    readonly sandbox?: Sandbox;
}
/** A repository on a test server. */
export declare const Project: {
    new (server: Server, directory: string, id: string): ProjectOn<Server>;
    make<Server extends Connection>(server: Server, options: ProjectOptions): Promise<ProjectOn<Server>>;
    open<Server extends Connection>(server: Server, directory: string): Promise<ProjectOn<Server>>;
};
export type Project = ProjectOn<Server>;
/** A real `opencode serve` on loopback, with a home directory of its own. */
export declare class Server implements Connection {
    #private;
    readonly host: Major;
    readonly sandbox: Sandbox;
    readonly password: string;
    /** Every event since the first start. */
    readonly events: ServerEvent[];
    /** Everything it has logged since the first start. */
    log: string;
    url: string;
    constructor(options: ServerOptions);
    get pid(): number | undefined;
    /** Starts the process, or starts it again after `kill`. No project is loaded until a request names one. */
    start(): Promise<void>;
    /** Makes a git repository with the plugin configured, and opens it as a project. */
    project(options?: ProjectOptions): Promise<Project>;
    /** Sends a request and returns its JSON. An error status throws a `RequestError`. */
    request<A = unknown>(method: string, route: string, request?: Request): Promise<A>;
    /** Ends the server and its process group, by default as a crash would. Its files stay. */
    kill(signal?: NodeJS.Signals): Promise<void>;
    /** Shuts the server down and deletes its home and its projects. */
    stop(): Promise<void>;
    [Symbol.asyncDispose](): Promise<void>;
}
/** Starts a server. Stop it with `stop()`, or declare it with `await using`. */
export declare function startServer(options?: ServerOptions): Promise<Server>;
/** A loopback port that nothing is listening on. */
export declare function freePort(): Promise<number>;
