export * as Claims from "./claims.js"

import { Context, Effect, Exit, Scope } from "effect"
import { refuse } from "../error.js"
import type { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Paths } from "../system/paths.js"
import { Journal } from "./journal.js"
import { Lease } from "./lease.js"

// One operation at a time has a checkout: from when it takes the lease until its journal is settled.

// A hook that reaches its own worktree over HTTP cannot be told from another caller, so no wait may be endless.
const WAIT_SECONDS = 20

/** The operations that the running code is a part of. They do not stand in its way. */
export const Within = Context.Reference<readonly string[]>("opencode-worktree-lifecycle/Within", {
  defaultValue: () => [],
})

/** The operations that are not settled, by `Paths.key` of each checkout that they are about or have changed. */
export function unsettled(repository: Repository.Info): ReadonlyMap<string, Journal.Info> {
  return new Map(
    Journal.all(repository, "pending").flatMap((journal) =>
      Journal.roots(journal).map((root) => [Paths.key(root), journal] as const),
    ),
  )
}

/** Takes a checkout until the scope closes, if it is free. */
export const take = Effect.fnUntraced(function* (
  repository: Repository.Info,
  directory: string,
): Host.Steps<"taken" | "running" | "stuck", Scope.Scope> {
  const scope = yield* Scope.fork(yield* Effect.scope)
  if (!(yield* Scope.provide(Lease.take(repository, "checkout", Paths.key(directory)), scope))) return "running"
  const own = yield* Within
  const other = Journal.ids(repository, "pending").some((id) => !own.includes(id))
    ? unsettled(repository).get(Paths.key(directory))
    : undefined
  if (!other || own.includes(other.id)) return "taken"
  yield* Scope.close(scope, Exit.void)
  const ended = !Lease.held(repository, "operation", other.id) && Paths.exists(Journal.pendingFile(other))
  return ended ? "stuck" : "running"
})

/** Waits for a checkout. */
export const wait = Effect.fnUntraced(function* (
  repository: Repository.Info,
  directory: string,
): Host.Steps<"immediately" | "afterAnother", Scope.Scope> {
  if ((yield* Host.Service).caller.hooks.some((held) => Paths.same(held, directory)))
    return yield* refuse(
      "busy",
      `A hook of ${directory} asked for another operation on it, which would wait for that hook forever. ` +
        "The inner call changed nothing. Make it from an event handler instead.",
    )
  if ((yield* take(repository, directory)) === "taken") return "immediately"
  const found = yield* take(repository, directory).pipe(
    Effect.delay(15),
    Effect.repeat({ while: (state) => state === "running" }),
    Effect.timeoutOrElse({ duration: WAIT_SECONDS * 1000, orElse: () => Effect.succeed("running") }),
  )
  if (found === "taken") return "afterAnother"
  return yield* refuse(
    "busy",
    found === "stuck"
      ? `An interrupted operation on ${directory} has not been settled yet; \`status\` says why. This one changed nothing.`
      : `Another operation on ${directory} is still running after ${WAIT_SECONDS} seconds. ` +
          "This one changed nothing. Try again when it has ended, or cancel it.",
  )
})
