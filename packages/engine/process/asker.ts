export * as Asker from "./asker.js"

import { Paths } from "../system/paths.js"
import { shared } from "../system/shared.js"

// One server serves many terminals, each with its own tokens and PATH. A worktree's commands run in hooks and in the
// background, after the call has gone, so the environment of whoever last asked is kept. It is never written to disk.

const LIMIT = 1000
const environments = shared("askers/v1", () => new Map<string, NodeJS.ProcessEnv>())

/** Notes who has asked for something in a worktree, if their environment is known. */
export function note(directory: string, environment: NodeJS.ProcessEnv | undefined): void {
  if (!environment) return
  environments.delete(Paths.key(directory))
  environments.set(Paths.key(directory), environment)
  for (const key of environments.keys().take(Math.max(0, environments.size - LIMIT))) environments.delete(key)
}

export function of(directory: string): NodeJS.ProcessEnv | undefined {
  return environments.get(Paths.key(directory))
}
