export * as Temporary from "./temporary.js"

import { Effect, type Scope } from "effect"
import { mkdtemp } from "node:fs/promises"
import { tmpdir } from "node:os"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { logged } from "../report.js"
import { destroy } from "./destroy.js"

/** A temporary folder that is deleted when the scope closes. */
export const folder: Effect.Effect<string, LifecycleError, Scope.Scope> = Effect.acquireRelease(
  attempt(() => mkdtemp(path.join(tmpdir(), "opencode-worktree-"))),
  (directory) => destroy(directory).pipe(logged("Could not delete a temporary folder")),
)
