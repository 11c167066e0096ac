import { z } from "../zod/index.js";
/** The fields of every event, and of every hook that is about an existing worktree. */
export declare const Worktree: z.ZodObject<{
    projectID: z.ZodString;
    name: z.ZodString;
    directory: z.ZodString;
    branch: z.ZodNullable<z.ZodString>;
    head: z.ZodNullable<z.ZodString>;
    slug: z.ZodString;
}, z.core.$strip>;
export type Worktree = Readonly<z.infer<typeof Worktree>>;
/** A worktree that has just been made. */
export declare const Made: z.ZodObject<{
    projectID: z.ZodString;
    name: z.ZodString;
    directory: z.ZodString;
    branch: z.ZodNullable<z.ZodString>;
    head: z.ZodNullable<z.ZodString>;
    slug: z.ZodString;
    notes: z.ZodOptional<z.ZodArray<z.ZodString>>;
    state: z.ZodOptional<z.ZodLiteral<"untrusted">>;
}, z.core.$strip>;
export type Made = Readonly<z.infer<typeof Made>>;
/** What `create.before` may change. The worktree goes to `parent/name`. */
export declare const Editable: z.ZodObject<{
    name: z.ZodString;
    parent: z.ZodString;
    branch: z.ZodNullable<z.ZodString>;
    base: z.ZodString;
}, z.core.$strip>;
/** What `create.before` receives. */
export type Draft = z.infer<typeof Editable> & {
    readonly projectID: string;
    /** The checkout that the worktree is made from. */
    readonly source: string;
};
/** Each event's payload. */
export declare const Events: {
    created: z.ZodObject<{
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
    removed: z.ZodObject<{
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
    reset: z.ZodObject<{
        projectID: z.ZodString;
        name: z.ZodString;
        directory: z.ZodString;
        branch: z.ZodNullable<z.ZodString>;
        head: z.ZodNullable<z.ZodString>;
        slug: z.ZodString;
        previousHead: z.ZodNullable<z.ZodString>;
        snapshot: z.ZodNullable<z.ZodString>;
    }, z.core.$strip>;
    landed: z.ZodObject<{
        projectID: z.ZodString;
        name: z.ZodString;
        directory: z.ZodString;
        branch: z.ZodNullable<z.ZodString>;
        head: z.ZodNullable<z.ZodString>;
        slug: z.ZodString;
        into: z.ZodString;
        commit: z.ZodString;
    }, z.core.$strip>;
    prepared: z.ZodObject<{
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
export type Events = {
    [Name in keyof typeof Events]: Readonly<z.infer<(typeof Events)[Name]>>;
};
/** What each hook receives. */
export type Hooks = {
    "create.before": Draft;
    "create.after": Worktree;
    "remove.before": Worktree & {
        readonly force: boolean;
    };
    "remove.evicted": Worktree & {
        readonly force: boolean;
    };
    "reset.before": Worktree;
    "reset.after": Worktree;
    "land.before": Worktree & {
        readonly into: string;
    };
};
/** One plugin's registration for a hook. */
export interface Hook<Input> {
    readonly plugin: string | undefined;
    readonly run: (input: Input, signal: AbortSignal) => Promise<unknown>;
}
/** A pull or merge request, as it was last seen. */
export declare const PullRequest: z.ZodObject<{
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
}, z.core.$strip>;
