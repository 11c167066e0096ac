/** The major version of OpenCode. */
export type Major = 1 | 2;
/**
 * The real executable: the one that `OPENCODE_TEST_V1` or `OPENCODE_TEST_V2` names, else the one installed for the
 * project under test. Both hosts call their command `opencode`, so it is taken from the platform's package.
 */
export declare function executable(host: Major): string;
