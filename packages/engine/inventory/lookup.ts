export * as Lookup from "./lookup.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Host } from "../host.js"
import { Name } from "../name.js"
import { Lock } from "../store/lock.js"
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

/** `removedMeanwhile` says that the worktree was there when the call came, and that the operation before it removed it. */
export type Claim = { readonly kind: "claimed"; readonly target: Target.Info } | { readonly kind: "removedMeanwhile" }

/** Takes a worktree's lock for the scope and resolves it. */
export const claim = Effect.fnUntraced(function* (input: string): Host.Steps<Claim, Scope.Scope> {
  const before = yield* resolve(input)
  const { directory } = before
  const acquired = yield* Lock.worktree(before.repository, directory)
  if ((yield* Target.busy(before.repository)).has(Paths.key(directory)))
    return yield* refuse(
      "busy",
      `An interrupted operation on ${directory} has not been settled yet; the log says why. Nothing was changed. Try again.`,
    )
  const target = acquired === "afterAnother" ? yield* Target.find(directory) : before
  return target ? { kind: "claimed", target } : { kind: "removedMeanwhile" }
})

/** The same for a worktree that has to be there. */
export const claimLive = Effect.fnUntraced(function* (input: string): Host.Steps<Target.Info, Scope.Scope> {
  const found = yield* claim(input)
  if (found.kind === "claimed" && Target.state(found.target) === "live") return found.target
  return yield* refuse("missing", `${input} is no longer there. Nothing was changed.`)
})

/** The path of the worktree that a caller names by its path or by its name. */
export const locate = Effect.fnUntraced(function* (input: string): Host.Steps<string> {
  if (path.isAbsolute(input)) return input
  const { primary } = yield* Host.Service
  const wanted = Name.folder(input).normalize()
  const has = (directory: string): boolean => !Name.problem(input) && path.basename(directory).normalize() === wanted
  const [one = has(primary) ? primary : undefined, ...others] = (yield* Target.scan())
    .map((target) => target.directory)
    .filter(has)
  if (one && others.length === 0) return one
  const name = JSON.stringify(input.slice(0, 200))
  return yield* one
    ? refuse("invalid", `${[one, ...others].join(" and ")} share the name ${name}. Nothing was changed. Give the path.`)
    : refuse(
        "unknown",
        `${name} is not an absolute path, nor the name of a worktree of this project. Nothing was changed.`,
      )
})
