/** Waits until `look` returns something truthy, and returns that. Fails after `seconds`, naming what it waited for. */
export declare function until<A>(look: () => A | Promise<A>, options?: {
    readonly seconds?: number;
    readonly what?: string;
}): Promise<NonNullable<Exclude<A, false>>>;
