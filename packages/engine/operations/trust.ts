export * as Trust from "./trust.js"

import { Effect } from "effect"
import { type LifecycleError, refuse } from "../error.js"
import type { Host } from "../host.js"
import { Target } from "../inventory/target.js"
import { Facts } from "../transaction/facts.js"
import { Hook } from "../transaction/hook.js"
import { Transaction } from "../transaction/transaction.js"
import { Setup } from "../work/setup.js"

// A stranger's pull request is checked out, and nothing more, until the person has said that its code may run.

/** Refuses an operation that could run an untrusted worktree's code, if only through git's hooks. */
export function required(target: Target.Info): Effect.Effect<void, LifecycleError> {
  return Target.origin(target)?.untrusted
    ? refuse(
        "untrusted",
        "It is a fork's pull request, and this could run its code. Read its changes, and prepare it to trust it.",
      )
    : Effect.void
}

/** Trusts a worktree that the caller has claimed, and runs the `create.after` that was left out. */
export function grant(target: Target.Info): Host.Step {
  return Effect.asVoid(
    Transaction.run(
      { kind: "trust", repository: target.repository },
      Effect.fnUntraced(function* (tx) {
        tx.about(target.directory, target.record)
        yield* Facts.set(tx, target.slug, "record", { untrusted: null })
        const hooks = Hook.run("create.after", yield* Target.payload(yield* Target.describe(target)))
        yield* Setup.watch(tx, target, "used", tx.wait(hooks))
        yield* tx.commit()
      }),
    ),
  )
}
