export * as Finish from "./finish.js"

import { Effect } from "effect"
import type { Landed, Undone } from "../../../sdk/rpc.js"
import { Host } from "../../host.js"
import { Lookup } from "../../inventory/lookup.js"
import { Target } from "../../inventory/target.js"
import { Land } from "../../operations/land.js"
import { Undo } from "../../operations/undo.js"
import { Update } from "../../operations/update.js"
import { logged } from "../../report.js"
import { homeFor, type Instance } from "../instance.js"
import { Commands } from "./commands.js"
import { Dependencies } from "./dependencies.js"
import { Preparation } from "./preparation.js"
import { Prepare } from "./prepare.js"

// Where land, update and undo meet the options `check` and `prepare`.

/** Lands a worktree. */
export const land = Effect.fnUntraced(function* (
  input: Land.Input & { readonly check?: boolean | undefined },
): Host.Steps<Landed> {
  const { options } = yield* Host.Service
  return yield* Land.run(input, {
    ready: ({ repository, slug }) => Effect.asVoid(Preparation.ended(repository, slug)),
    prepare: Effect.fnUntraced(function* (tx, target, changed) {
      if (options.prepare.length === 0 || !(yield* Dependencies.stale(target, changed))) return
      tx.say("running prepare")
      tx.ran.add("`prepare`")
      yield* Prepare.within(target, (note) => tx.notes.push(note))
    }),
    check: options.check.length > 0 && input.check !== false ? check : undefined,
  })
})

/** Updates a worktree, and prepares it again in the background if its dependencies have changed. */
export const update = Effect.fnUntraced(function* (
  input: Update.Input,
  run: Instance["run"],
): Host.Steps<Omit<Update.Done, "changed">> {
  const { changed, ...done } = yield* Update.run(input)
  if ((yield* Host.Service).options.prepare.length === 0 || done.conflicts) return done
  if (yield* stale(done.directory, changed)) yield* again(done.directory, run)
  return done
})

/** Undoes an operation. A reset has deleted the dependencies, and an update may have changed them. */
export const undo = Effect.fnUntraced(function* (id: string | undefined, run: Instance["run"]): Host.Steps<Undone> {
  const undone = yield* Undo.run(id, Dependencies.written)
  if ((yield* Host.Service).options.prepare.length === 0) return undone
  if (undone.kind === "reset" || (undone.kind === "update" && (yield* stale(undone.directory, []))))
    yield* again(undone.directory, run)
  return undone
})

function stale(directory: string, changed: readonly string[]): Host.Step<boolean> {
  const asked = Effect.flatMap(Lookup.resolve(directory), (target) => Dependencies.stale(target, changed))
  return Effect.orElseSucceed(asked, () => true)
}

function again(directory: string, run: Instance["run"]): Host.Step {
  return Prepare.request(directory, false, run).pipe(logged(`Could not prepare ${directory} again`))
}

const check = Effect.fnUntraced(function* (target: Target.Info): Host.Steps {
  const { options } = yield* Host.Service
  const worktree = yield* Target.payload(yield* Target.describe(target))
  yield* Commands.run(
    yield* homeFor(target),
    worktree,
    { label: "check", ...Commands.within(options), leaves: "nothing" },
    options.check,
  )
})
