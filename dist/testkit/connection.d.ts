import type { Major } from "./executable.js";
import type { Sandbox } from "./sandbox.js";
export interface Request {
    /** The Location (on OpenCode 1, the instance) to ask. */
    readonly directory?: string;
    readonly body?: unknown;
    readonly signal?: AbortSignal;
}
/** An event from the server's own stream. */
export interface ServerEvent {
    readonly type: string;
    readonly data: Record<string, unknown>;
    /** The directory that it was published for. */
    readonly directory: string | undefined;
}
/** An answer with an error status. */
export declare class RequestError extends Error {
    readonly status: number;
    readonly body: unknown;
    readonly forceRequired: boolean | undefined;
    constructor(status: number, body: unknown);
}
/** What a project needs of its server. */
export interface Connection {
    readonly host: Major;
    readonly sandbox: Sandbox;
    readonly events: readonly ServerEvent[];
    request<A = unknown>(method: string, route: string, request?: Request): Promise<A>;
}
