import { load } from "./load.mjs"

export const { worktrees } = await load("packages/sdk/index.ts")
