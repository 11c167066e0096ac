export * as Lookup from "./lookup.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Host } from "../host.js"
import { Name } from "../name.js"
import { Asker } from "../process/asker.js"
import { Claims } from "../store/claims.js"
import { Paths } from "../system/paths.js"
import { Target } from "./target.js"

// Turns the name or path that a caller gives into a worktree, or into a refusal that says why not.

/** The real path of a directory that a caller names. */
export function absolute(input: string): Effect.Effect<string, LifecycleError> {
  return path.isAbsolute(input) && !input.includes("\0")
    ? attempt(() => Paths.real(input))
    : refuse("invalid", `Invalid directory: ${JSON.stringify(input)} is not an absolute path. Nothing was changed.`)
}

/** The worktree, or the leftover of one, that a caller names. Never the primary checkout, a plain folder or another clone. */
export const resolve = Effect.fnUntraced(function* (input: string): Host.Steps<Target.Info> {
  const host = yield* Host.Service
  const directory = yield* absolute(input)
  if (Paths.same(directory, Paths.real(host.primary)))
    return yield* refuse("primary", `${directory} is the primary checkout, not a worktree. Nothing was changed.`)
  const found = yield* Target.find(directory)
  return found ?? (yield* refuse("unknown", `${directory} is not a worktree of this project. Nothing was changed.`))
})

/** Claims a worktree for the scope, and looks at it again. Undefined if the operation before this one removed it. */
export const claim = Effect.fnUntraced(function* (
  before: Target.Info,
): Host.Steps<Target.Info | undefined, Scope.Scope> {
  yield* Claims.wait(before.repository, before.directory)
  Asker.note(before.directory, (yield* Host.Service).caller.environment)
  return yield* Target.find(before.directory)
})

/** The same for a worktree that has to be there. */
export const claimLive = Effect.fnUntraced(function* (before: Target.Info): Host.Steps<Target.Info, Scope.Scope> {
  const found = yield* claim(before)
  if (found && Target.state(found) === "live") return found
  return yield* refuse("missing", `${before.directory} is no longer there. Nothing was changed.`)
})

/** The path of the worktree that a caller names by its path, its name or its branch. */
export const locate = Effect.fnUntraced(function* (input: string): Host.Steps<string> {
  if (path.isAbsolute(input)) return input
  const { primary } = yield* Host.Service
  const wanted = Name.folder(input).normalize()
  const has = (directory: string): boolean => !Name.problem(input) && path.basename(directory).normalize() === wanted
  const all = yield* Target.scan()
  const byBranch = all.find(({ record }) => record?.branch === input)?.directory
  const [one = has(primary) ? primary : byBranch, ...others] = all.map((target) => target.directory).filter(has)
  if (one && others.length === 0) return one
  const name = JSON.stringify(input.slice(0, 200))
  return yield* one
    ? refuse("invalid", `${[one, ...others].join(" and ")} share the name ${name}. Nothing was changed. Give the path.`)
    : refuse(
        "unknown",
        `${name} is not an absolute path, nor the name of a worktree of this project. Nothing was changed.`,
      )
})
