import { z } from "../zod/index.js";
import type { Reason } from "../schema/reason.js";
export type { Reason };
/** Every method takes the variables of whoever asks, for git and the commands that it runs. */
declare const Environment: z.ZodRecord<z.ZodString, z.ZodString>;
type Input<Shape extends z.ZodRawShape> = Pick<z.ZodObject<Shape & {
    environment: z.ZodOptional<typeof Environment>;
}, z.core.$strict>, "~standard">;
declare const Status: z.ZodObject<{
    version: z.ZodString;
    plugin: z.ZodString;
    patches: z.ZodRecord<z.ZodString, z.ZodObject<{
        applied: z.ZodBoolean;
        reason: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    problems: z.ZodArray<z.ZodString>;
    options: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodUnknown>>;
    sources: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>;
    log: z.ZodOptional<z.ZodString>;
}, z.core.$strip>;
/** What `status` answers. */
export type Status = z.infer<typeof Status>;
declare const Snapshot: z.ZodObject<{
    name: z.ZodString;
    directory: z.ZodString;
    branch: z.ZodNullable<z.ZodString>;
    head: z.ZodNullable<z.ZodString>;
    id: z.ZodString;
    created: z.ZodNumber;
    expires: z.ZodNullable<z.ZodNumber>;
    bytes: z.ZodNumber;
    files: z.ZodString;
    large: z.ZodOptional<z.ZodArray<z.ZodObject<{
        path: z.ZodString;
        bytes: z.ZodNumber;
        expires: z.ZodNumber;
    }, z.core.$strip>>>;
}, z.core.$strip>;
/** One item of what `snapshots` answers. */
export type Snapshot = z.infer<typeof Snapshot>;
declare const Protection: z.ZodEnum<{
    caller: "caller";
    creating: "creating";
    locked: "locked";
    pinned: "pinned";
    session: "session";
    terminal: "terminal";
    unknown: "unknown";
    unmanaged: "unmanaged";
}>;
/** A reason that retention leaves a worktree alone. */
export type Protection = z.infer<typeof Protection>;
declare const Running: z.ZodObject<{
    id: z.ZodString;
    kind: z.ZodString;
    at: z.ZodNumber;
    step: z.ZodString;
    output: z.ZodString;
}, z.core.$strip>;
/** An operation that is under way. */
export type Running = z.infer<typeof Running>;
declare const WorkSummary: z.ZodObject<{
    commits: z.ZodNumber;
    behind: z.ZodNumber;
    files: z.ZodNumber;
    added: z.ZodNumber;
    deleted: z.ZodNumber;
    conflicts: z.ZodArray<z.ZodString>;
}, z.core.$strip>;
/** The size of a worktree's work. */
export type WorkSummary = z.infer<typeof WorkSummary>;
declare const Listed: z.ZodObject<{
    projectID: z.ZodString;
    name: z.ZodString;
    directory: z.ZodString;
    branch: z.ZodNullable<z.ZodString>;
    head: z.ZodNullable<z.ZodString>;
    slug: z.ZodString;
    managed: z.ZodBoolean;
    baseBranch: z.ZodNullable<z.ZodString>;
    dirty: z.ZodNullable<z.ZodBoolean>;
    ahead: z.ZodNullable<z.ZodNumber>;
    behind: z.ZodNullable<z.ZodNumber>;
    activity: z.ZodEnum<{
        idle: "idle";
        terminal: "terminal";
        unknown: "unknown";
        waiting: "waiting";
        working: "working";
    }>;
    parent: z.ZodOptional<z.ZodString>;
    title: z.ZodOptional<z.ZodString>;
    pushed: z.ZodBoolean;
    request: z.ZodOptional<z.ZodObject<{
        number: z.ZodNumber;
        url: z.ZodString;
        state: z.ZodEnum<{
            closed: "closed";
            draft: "draft";
            merged: "merged";
            open: "open";
        }>;
        checks: z.ZodNullable<z.ZodEnum<{
            failing: "failing";
            passing: "passing";
            pending: "pending";
        }>>;
    }, z.core.$strip>>;
    work: z.ZodOptional<z.ZodObject<{
        commits: z.ZodNumber;
        behind: z.ZodNumber;
        files: z.ZodNumber;
        added: z.ZodNumber;
        deleted: z.ZodNumber;
        conflicts: z.ZodArray<z.ZodString>;
    }, z.core.$strip>>;
    port: z.ZodNullable<z.ZodNumber>;
    merged: z.ZodBoolean;
    lastUsed: z.ZodNumber;
    state: z.ZodEnum<{
        failed: "failed";
        preparing: "preparing";
        ready: "ready";
        untrusted: "untrusted";
    }>;
    error: z.ZodOptional<z.ZodString>;
    server: z.ZodNullable<z.ZodEnum<{
        running: "running";
        stopped: "stopped";
    }>>;
    protectedBy: z.ZodArray<z.ZodEnum<{
        caller: "caller";
        creating: "creating";
        locked: "locked";
        pinned: "pinned";
        session: "session";
        terminal: "terminal";
        unknown: "unknown";
        unmanaged: "unmanaged";
    }>>;
    diagnostic: z.ZodOptional<z.ZodString>;
    operation: z.ZodOptional<z.ZodObject<{
        id: z.ZodString;
        kind: z.ZodString;
        at: z.ZodNumber;
        step: z.ZodString;
        output: z.ZodString;
    }, z.core.$strip>>;
}, z.core.$strip>;
/** One item of what `list` answers. */
export type Listed = z.infer<typeof Listed>;
declare const Cleanup: z.ZodObject<{
    removed: z.ZodArray<z.ZodString>;
    notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
    kept: z.ZodArray<z.ZodObject<{
        directory: z.ZodString;
        protectedBy: z.ZodArray<z.ZodEnum<{
            caller: "caller";
            creating: "creating";
            locked: "locked";
            pinned: "pinned";
            session: "session";
            terminal: "terminal";
            unknown: "unknown";
            unmanaged: "unmanaged";
        }>>;
        error: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
}, z.core.$strip>;
/** What `cleanup` answers. */
export type Cleanup = z.infer<typeof Cleanup>;
declare const Landed: z.ZodObject<{
    projectID: z.ZodString;
    name: z.ZodString;
    directory: z.ZodString;
    branch: z.ZodNullable<z.ZodString>;
    head: z.ZodNullable<z.ZodString>;
    slug: z.ZodString;
    into: z.ZodString;
    commit: z.ZodNullable<z.ZodString>;
    operation: z.ZodOptional<z.ZodString>;
    commits: z.ZodArray<z.ZodObject<{
        commit: z.ZodString;
        subject: z.ZodString;
    }, z.core.$strip>>;
    files: z.ZodArray<z.ZodObject<{
        path: z.ZodString;
        status: z.ZodEnum<{
            added: "added";
            deleted: "deleted";
            modified: "modified";
        }>;
    }, z.core.$strip>>;
    left: z.ZodArray<z.ZodString>;
    message: z.ZodString;
    conflicts: z.ZodOptional<z.ZodArray<z.ZodString>>;
    notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
}, z.core.$strip>;
/** What `land` answers. */
export type Landed = z.infer<typeof Landed>;
declare const Difference: z.ZodObject<{
    files: z.ZodArray<z.ZodObject<{
        path: z.ZodString;
        status: z.ZodEnum<{
            added: "added";
            deleted: "deleted";
            modified: "modified";
        }>;
    }, z.core.$strip>>;
    left: z.ZodArray<z.ZodString>;
    from: z.ZodString;
    to: z.ZodString;
    review: z.ZodArray<z.ZodString>;
}, z.core.$strip>;
/** What `diff` answers. */
export type Difference = z.infer<typeof Difference>;
declare const Publication: z.ZodObject<{
    projectID: z.ZodString;
    name: z.ZodString;
    directory: z.ZodString;
    head: z.ZodNullable<z.ZodString>;
    slug: z.ZodString;
    notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
    state: z.ZodOptional<z.ZodLiteral<"untrusted">>;
    branch: z.ZodString;
    remote: z.ZodString;
    url: z.ZodNullable<z.ZodString>;
    request: z.ZodNullable<z.ZodEnum<{
        opened: "opened";
        updated: "updated";
    }>>;
}, z.core.$strip>;
/** What `publish` answers. */
export type Publication = z.infer<typeof Publication>;
declare const Starts: z.ZodObject<{
    branches: z.ZodArray<z.ZodObject<{
        name: z.ZodString;
        remote: z.ZodBoolean;
        at: z.ZodNullable<z.ZodNumber>;
        directory: z.ZodNullable<z.ZodString>;
    }, z.core.$strip>>;
    requests: z.ZodArray<z.ZodObject<{
        number: z.ZodNumber;
        title: z.ZodString;
    }, z.core.$strip>>;
    notes: z.ZodArray<z.ZodString>;
}, z.core.$strip>;
/** What `branches` answers. */
export type Starts = z.infer<typeof Starts>;
declare const Initialised: z.ZodObject<{
    path: z.ZodString;
    options: z.ZodRecord<z.ZodString, z.ZodUnknown>;
    notes: z.ZodArray<z.ZodString>;
}, z.core.$strip>;
/** What `init` answers. */
export type Initialised = z.infer<typeof Initialised>;
declare const Operation: z.ZodObject<{
    name: z.ZodString;
    directory: z.ZodString;
    id: z.ZodString;
    kind: z.ZodString;
    at: z.ZodNumber;
    undoable: z.ZodBoolean;
    undid: z.ZodOptional<z.ZodString>;
}, z.core.$strip>;
/** One item of what `history` answers. */
export type Operation = z.infer<typeof Operation>;
declare const Undone: z.ZodObject<{
    name: z.ZodString;
    directory: z.ZodString;
    id: z.ZodString;
    kind: z.ZodString;
    at: z.ZodNumber;
    undoable: z.ZodBoolean;
    undid: z.ZodOptional<z.ZodString>;
    operation: z.ZodString;
    restored: z.ZodOptional<z.ZodLiteral<true>>;
    notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
}, z.core.$strip>;
/** What `undo` answers: the operation that it took back, and in `operation` its own id. */
export type Undone = z.infer<typeof Undone>;
declare const Refusal: z.ZodObject<{
    reason: z.ZodType<Reason | (string & {})>;
    forceRequired: z.ZodBoolean;
    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
    operation: z.ZodOptional<z.ZodString>;
}, z.core.$strip>;
/** The `data` of a refusal. */
export type Refusal = z.infer<typeof Refusal>;
/** The RPC definition, for `client.rpc(WorktreeRpc)` and `ctx.rpc(WorktreeRpc)`. docs/rpc.md describes each method. */
export declare const WorktreeRpc: {
    readonly id: "worktree";
    readonly methods: {
        readonly status: {
            readonly input: Input<{}>;
            readonly output: z.ZodObject<{
                version: z.ZodString;
                plugin: z.ZodString;
                patches: z.ZodRecord<z.ZodString, z.ZodObject<{
                    applied: z.ZodBoolean;
                    reason: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>>;
                problems: z.ZodArray<z.ZodString>;
                options: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodUnknown>>;
                sources: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>;
                log: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>;
        };
        readonly create: {
            readonly input: Input<{
                name: z.ZodOptional<z.ZodString>;
                branch: z.ZodOptional<z.ZodNullable<z.ZodString>>;
                base: z.ZodOptional<z.ZodString>;
                pr: z.ZodOptional<z.ZodInt>;
                from: z.ZodOptional<z.ZodString>;
                source: z.ZodOptional<z.ZodString>;
                changes: z.ZodOptional<z.ZodEnum<{
                    copy: "copy";
                    leave: "leave";
                    move: "move";
                }>>;
            }>;
            readonly output: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
                state: z.ZodOptional<z.ZodLiteral<"untrusted">>;
                port: z.ZodOptional<z.ZodNullable<z.ZodNumber>>;
                remote: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly reset: {
            readonly input: Input<{
                directory: z.ZodString;
                ref: z.ZodOptional<z.ZodString>;
                force: z.ZodOptional<z.ZodBoolean>;
            }>;
            readonly output: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                previousHead: z.ZodNullable<z.ZodString>;
                snapshot: z.ZodNullable<z.ZodString>;
                operation: z.ZodString;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly remove: {
            readonly input: Input<{
                directory: z.ZodString;
                force: z.ZodOptional<z.ZodBoolean>;
                save: z.ZodOptional<z.ZodBoolean>;
            }>;
            readonly output: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                reason: z.ZodEnum<{
                    pruned: "pruned";
                    removed: "removed";
                    retention: "retention";
                }>;
                snapshot: z.ZodNullable<z.ZodString>;
                keptBranch: z.ZodOptional<z.ZodString>;
                operation: z.ZodString;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly prepare: {
            readonly input: Input<{
                directory: z.ZodString;
                cancel: z.ZodOptional<z.ZodBoolean>;
            }>;
            readonly output: z.ZodObject<{}, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly serve: {
            readonly input: Input<{
                directory: z.ZodString;
                stop: z.ZodOptional<z.ZodBoolean>;
            }>;
            readonly output: z.ZodObject<{}, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly log: {
            readonly input: Input<{
                directory: z.ZodString;
            }>;
            readonly output: z.ZodObject<{
                path: z.ZodString;
                text: z.ZodString;
                operation: z.ZodOptional<z.ZodObject<{
                    id: z.ZodString;
                    kind: z.ZodString;
                    at: z.ZodNumber;
                    step: z.ZodString;
                    output: z.ZodString;
                }, z.core.$strip>>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly init: {
            readonly input: Input<{}>;
            readonly output: z.ZodObject<{
                path: z.ZodString;
                options: z.ZodRecord<z.ZodString, z.ZodUnknown>;
                notes: z.ZodArray<z.ZodString>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly diff: {
            readonly input: Input<{
                directory: z.ZodString;
            }>;
            readonly output: z.ZodObject<{
                files: z.ZodArray<z.ZodObject<{
                    path: z.ZodString;
                    status: z.ZodEnum<{
                        added: "added";
                        deleted: "deleted";
                        modified: "modified";
                    }>;
                }, z.core.$strip>>;
                left: z.ZodArray<z.ZodString>;
                from: z.ZodString;
                to: z.ZodString;
                review: z.ZodArray<z.ZodString>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly switch: {
            readonly input: Input<{
                directory: z.ZodString;
                branch: z.ZodString;
            }>;
            readonly output: z.ZodObject<{
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                operation: z.ZodString;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly update: {
            readonly input: Input<{
                directory: z.ZodString;
                onto: z.ZodOptional<z.ZodString>;
                resolve: z.ZodOptional<z.ZodBoolean>;
            }>;
            readonly output: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
                state: z.ZodOptional<z.ZodLiteral<"untrusted">>;
                operation: z.ZodString;
                updated: z.ZodBoolean;
                conflicts: z.ZodOptional<z.ZodArray<z.ZodString>>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly land: {
            readonly input: Input<{
                directory: z.ZodString;
                into: z.ZodOptional<z.ZodString>;
                mode: z.ZodOptional<z.ZodEnum<{
                    merge: "merge";
                    rebase: "rebase";
                    squash: "squash";
                }>>;
                message: z.ZodOptional<z.ZodString>;
                remove: z.ZodOptional<z.ZodBoolean>;
                check: z.ZodOptional<z.ZodBoolean>;
                dryRun: z.ZodOptional<z.ZodBoolean>;
            }>;
            readonly output: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                into: z.ZodString;
                commit: z.ZodNullable<z.ZodString>;
                operation: z.ZodOptional<z.ZodString>;
                commits: z.ZodArray<z.ZodObject<{
                    commit: z.ZodString;
                    subject: z.ZodString;
                }, z.core.$strip>>;
                files: z.ZodArray<z.ZodObject<{
                    path: z.ZodString;
                    status: z.ZodEnum<{
                        added: "added";
                        deleted: "deleted";
                        modified: "modified";
                    }>;
                }, z.core.$strip>>;
                left: z.ZodArray<z.ZodString>;
                message: z.ZodString;
                conflicts: z.ZodOptional<z.ZodArray<z.ZodString>>;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly handoff: {
            readonly input: Input<{
                directory: z.ZodString;
            }>;
            readonly output: z.ZodObject<{
                files: z.ZodArray<z.ZodString>;
                left: z.ZodArray<z.ZodString>;
                operation: z.ZodString;
                unchanged: z.ZodOptional<z.ZodBoolean>;
                to: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly publish: {
            readonly input: Input<{
                directory: z.ZodString;
                message: z.ZodOptional<z.ZodString>;
                branch: z.ZodOptional<z.ZodString>;
                draft: z.ZodOptional<z.ZodBoolean>;
            }>;
            readonly output: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
                state: z.ZodOptional<z.ZodLiteral<"untrusted">>;
                branch: z.ZodString;
                remote: z.ZodString;
                url: z.ZodNullable<z.ZodString>;
                request: z.ZodNullable<z.ZodEnum<{
                    opened: "opened";
                    updated: "updated";
                }>>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly carry: {
            readonly input: Input<{
                directory: z.ZodString;
                changes: z.ZodOptional<z.ZodEnum<{
                    copy: "copy";
                    move: "move";
                }>>;
            }>;
            readonly output: z.ZodObject<{
                files: z.ZodArray<z.ZodString>;
                left: z.ZodArray<z.ZodString>;
                operation: z.ZodString;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly rename: {
            readonly input: Input<{
                directory: z.ZodString;
                branch: z.ZodString;
            }>;
            readonly output: z.ZodObject<{
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                operation: z.ZodString;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly branches: {
            readonly input: Input<{
                online: z.ZodOptional<z.ZodBoolean>;
            }>;
            readonly output: z.ZodObject<{
                branches: z.ZodArray<z.ZodObject<{
                    name: z.ZodString;
                    remote: z.ZodBoolean;
                    at: z.ZodNullable<z.ZodNumber>;
                    directory: z.ZodNullable<z.ZodString>;
                }, z.core.$strip>>;
                requests: z.ZodArray<z.ZodObject<{
                    number: z.ZodNumber;
                    title: z.ZodString;
                }, z.core.$strip>>;
                notes: z.ZodArray<z.ZodString>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly history: {
            readonly input: Input<{}>;
            readonly output: z.ZodObject<{
                operations: z.ZodArray<z.ZodObject<{
                    name: z.ZodString;
                    directory: z.ZodString;
                    id: z.ZodString;
                    kind: z.ZodString;
                    at: z.ZodNumber;
                    undoable: z.ZodBoolean;
                    undid: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly undo: {
            readonly input: Input<{
                id: z.ZodOptional<z.ZodString>;
            }>;
            readonly output: z.ZodObject<{
                name: z.ZodString;
                directory: z.ZodString;
                id: z.ZodString;
                kind: z.ZodString;
                at: z.ZodNumber;
                undoable: z.ZodBoolean;
                undid: z.ZodOptional<z.ZodString>;
                operation: z.ZodString;
                restored: z.ZodOptional<z.ZodLiteral<true>>;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly cancel: {
            readonly input: Input<{
                directory: z.ZodString;
            }>;
            readonly output: z.ZodObject<{}, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly snapshots: {
            readonly input: Input<{}>;
            readonly output: z.ZodObject<{
                snapshots: z.ZodArray<z.ZodObject<{
                    name: z.ZodString;
                    directory: z.ZodString;
                    branch: z.ZodNullable<z.ZodString>;
                    head: z.ZodNullable<z.ZodString>;
                    id: z.ZodString;
                    created: z.ZodNumber;
                    expires: z.ZodNullable<z.ZodNumber>;
                    bytes: z.ZodNumber;
                    files: z.ZodString;
                    large: z.ZodOptional<z.ZodArray<z.ZodObject<{
                        path: z.ZodString;
                        bytes: z.ZodNumber;
                        expires: z.ZodNumber;
                    }, z.core.$strip>>>;
                }, z.core.$strip>>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly restore: {
            readonly input: Input<{
                id: z.ZodString;
            }>;
            readonly output: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
                state: z.ZodOptional<z.ZodLiteral<"untrusted">>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly discard: {
            readonly input: Input<{
                id: z.ZodString;
            }>;
            readonly output: z.ZodObject<{}, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly reconnect: {
            readonly input: Input<{
                directory: z.ZodString;
            }>;
            readonly output: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
                state: z.ZodOptional<z.ZodLiteral<"untrusted">>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly list: {
            readonly input: Input<{
                work: z.ZodOptional<z.ZodBoolean>;
                online: z.ZodOptional<z.ZodBoolean>;
                only: z.ZodOptional<z.ZodArray<z.ZodString>>;
                quick: z.ZodOptional<z.ZodBoolean>;
            }>;
            readonly output: z.ZodObject<{
                worktrees: z.ZodArray<z.ZodObject<{
                    projectID: z.ZodString;
                    name: z.ZodString;
                    directory: z.ZodString;
                    branch: z.ZodNullable<z.ZodString>;
                    head: z.ZodNullable<z.ZodString>;
                    slug: z.ZodString;
                    managed: z.ZodBoolean;
                    baseBranch: z.ZodNullable<z.ZodString>;
                    dirty: z.ZodNullable<z.ZodBoolean>;
                    ahead: z.ZodNullable<z.ZodNumber>;
                    behind: z.ZodNullable<z.ZodNumber>;
                    activity: z.ZodEnum<{
                        idle: "idle";
                        terminal: "terminal";
                        unknown: "unknown";
                        waiting: "waiting";
                        working: "working";
                    }>;
                    parent: z.ZodOptional<z.ZodString>;
                    title: z.ZodOptional<z.ZodString>;
                    pushed: z.ZodBoolean;
                    request: z.ZodOptional<z.ZodObject<{
                        number: z.ZodNumber;
                        url: z.ZodString;
                        state: z.ZodEnum<{
                            closed: "closed";
                            draft: "draft";
                            merged: "merged";
                            open: "open";
                        }>;
                        checks: z.ZodNullable<z.ZodEnum<{
                            failing: "failing";
                            passing: "passing";
                            pending: "pending";
                        }>>;
                    }, z.core.$strip>>;
                    work: z.ZodOptional<z.ZodObject<{
                        commits: z.ZodNumber;
                        behind: z.ZodNumber;
                        files: z.ZodNumber;
                        added: z.ZodNumber;
                        deleted: z.ZodNumber;
                        conflicts: z.ZodArray<z.ZodString>;
                    }, z.core.$strip>>;
                    port: z.ZodNullable<z.ZodNumber>;
                    merged: z.ZodBoolean;
                    lastUsed: z.ZodNumber;
                    state: z.ZodEnum<{
                        failed: "failed";
                        preparing: "preparing";
                        ready: "ready";
                        untrusted: "untrusted";
                    }>;
                    error: z.ZodOptional<z.ZodString>;
                    server: z.ZodNullable<z.ZodEnum<{
                        running: "running";
                        stopped: "stopped";
                    }>>;
                    protectedBy: z.ZodArray<z.ZodEnum<{
                        caller: "caller";
                        creating: "creating";
                        locked: "locked";
                        pinned: "pinned";
                        session: "session";
                        terminal: "terminal";
                        unknown: "unknown";
                        unmanaged: "unmanaged";
                    }>>;
                    diagnostic: z.ZodOptional<z.ZodString>;
                    operation: z.ZodOptional<z.ZodObject<{
                        id: z.ZodString;
                        kind: z.ZodString;
                        at: z.ZodNumber;
                        step: z.ZodString;
                        output: z.ZodString;
                    }, z.core.$strip>>;
                }, z.core.$strip>>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly pin: {
            readonly input: Input<{
                directory: z.ZodString;
                pinned: z.ZodBoolean;
            }>;
            readonly output: z.ZodObject<{}, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
        readonly cleanup: {
            readonly input: Input<{
                dryRun: z.ZodOptional<z.ZodBoolean>;
                only: z.ZodOptional<z.ZodArray<z.ZodString>>;
                keep: z.ZodOptional<z.ZodInt>;
                merged: z.ZodOptional<z.ZodBoolean>;
                empty: z.ZodOptional<z.ZodBoolean>;
            }>;
            readonly output: z.ZodObject<{
                removed: z.ZodArray<z.ZodString>;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
                kept: z.ZodArray<z.ZodObject<{
                    directory: z.ZodString;
                    protectedBy: z.ZodArray<z.ZodEnum<{
                        caller: "caller";
                        creating: "creating";
                        locked: "locked";
                        pinned: "pinned";
                        session: "session";
                        terminal: "terminal";
                        unknown: "unknown";
                        unmanaged: "unmanaged";
                    }>>;
                    error: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>>;
            }, z.core.$strip>;
            readonly errors: {
                WorktreeError: z.ZodObject<{
                    reason: z.ZodType<Reason | (string & {})>;
                    forceRequired: z.ZodBoolean;
                    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
                    operation: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>;
            };
        };
    };
    readonly events: {
        readonly created: {
            readonly schema: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
                state: z.ZodOptional<z.ZodLiteral<"untrusted">>;
                info: z.ZodObject<{
                    name: z.ZodString;
                    directory: z.ZodString;
                    branch: z.ZodNullable<z.ZodString>;
                }, z.core.$strip>;
                restored: z.ZodOptional<z.ZodObject<{
                    snapshot: z.ZodString;
                    directory: z.ZodString;
                }, z.core.$strip>>;
            }, z.core.$strip>;
        };
        readonly removed: {
            readonly schema: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                reason: z.ZodEnum<{
                    pruned: "pruned";
                    removed: "removed";
                    retention: "retention";
                }>;
                snapshot: z.ZodNullable<z.ZodString>;
                keptBranch: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>;
        };
        readonly reset: {
            readonly schema: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                previousHead: z.ZodNullable<z.ZodString>;
                snapshot: z.ZodNullable<z.ZodString>;
            }, z.core.$strip>;
        };
        readonly prepared: {
            readonly schema: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                ok: z.ZodBoolean;
                error: z.ZodOptional<z.ZodString>;
                cancelled: z.ZodOptional<z.ZodLiteral<true>>;
                notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
            }, z.core.$strip>;
        };
        readonly landed: {
            readonly schema: z.ZodObject<{
                projectID: z.ZodString;
                name: z.ZodString;
                directory: z.ZodString;
                branch: z.ZodNullable<z.ZodString>;
                head: z.ZodNullable<z.ZodString>;
                slug: z.ZodString;
                into: z.ZodString;
                commit: z.ZodString;
            }, z.core.$strip>;
        };
    };
};
export default WorktreeRpc;
