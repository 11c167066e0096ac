/** Files by relative path. */
export type Files = Readonly<Record<string, string | Uint8Array>>;
/** Writes files under a directory, making the folders they need. */
export declare function write(directory: string, files: Files): void;
/** A temporary home directory, so that neither OpenCode nor git reads or changes the user's own. */
export declare class Sandbox {
    readonly root: string;
    readonly env: NodeJS.ProcessEnv;
    constructor();
    /** Makes a new, empty folder. */
    folder(prefix: string): string;
    /** Runs real git as a test user, and returns its output without the last newline. */
    git(directory: string, ...args: string[]): string;
    /** Writes files, commits everything, and returns the commit. */
    commit(directory: string, files: Files): string;
    /** Makes a repository with one commit on `main`. */
    repository(files: Files): string;
    /** Deletes it all. */
    remove(): void;
}
