export * as CutShort from "./cut-short.js"

import { Effect, type Scope } from "effect"
import { attempt, type LifecycleError } from "../error.js"
import type { Repository } from "../git/repository.js"
import { logged } from "../report.js"
import type { Journal } from "../store/journal.js"
import { Kept } from "../store/kept.js"
import { Lease } from "../store/lease.js"
import { Tree } from "../system/tree.js"
import { Copies } from "./copies.js"
import { Doubt } from "./doubt.js"
import { Exposed } from "./exposed.js"

// The runs of the user's commands that a kill has ended. The person may have gone on working, so nothing is put back.

/** Sees to each: what it wrote needs a look, and what it changed or discarded is kept. */
export const recover = Effect.fnUntraced(function* (repository: Repository.Info): Effect.fn.Return<void> {
  for (const id of Kept.store.keys(repository))
    if (!Kept.store.peek(repository, id)?.changed)
      yield* settle({ repository, id }).pipe(Effect.scoped, logged(`Could not look at the copies ${id}`))
})

/** What the person has yet to look at of those. */
export function problems(repository: Repository.Info): string[] {
  return Kept.store.keys(repository).flatMap((id) => {
    const key = { repository, id }
    const { directory, command, changed, rescued = [] } = Kept.store.peek(repository, id) ?? {}
    const running = !changed && Lease.held(repository, "turn", Copies.turn(key))
    if (!directory || running || !Kept.store.has(repository, id)) return []
    const what = changed ? `${Copies.listed(changed)} changed` : "files may have changed"
    const files =
      changed?.length === 0
        ? "."
        : `, and ${what} meanwhile. What was there before is in ${Kept.folder(key, "before")}.`
    return [
      `\`${command}\` was cut short in ${directory}${files}`,
      ...rescued,
      `To end this message, delete ${Kept.folder(key)}.`,
    ].join(" ")
  })
}

const settle = Effect.fnUntraced(function* (key: Journal.Key): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  const { repository, id } = key
  const run = (yield* Lease.take(repository, "turn", Copies.turn(key))) && (yield* Kept.store.read(repository, id))
  if (!run || run.changed) return
  const before = Kept.folder(key, "before")
  const names = yield* Copies.files(before, (yield* attempt(() => Tree.leaves(before, ""))).filter(Boolean))
  const copies = { ...key, run, before, names: new Set(names), modes: new Map() }
  yield* attempt(() => Copies.dropRepeats(copies))
  yield* Doubt.after(repository, run).pipe(logged(`Could not note what \`${run.command}\` wrote in ${run.directory}`))
  const rescued: string[] = []
  yield* Exposed.rescue(copies, (note) => rescued.push(note)).pipe(
    logged(`Could not save what \`${run.command}\` took from git in ${run.directory}`),
  )
  const changed = (yield* attempt(() => Copies.differing(copies, names))).toSorted()
  yield* Copies.keepOnly(copies, changed)
  yield* changed.length + rescued.length > 0
    ? Kept.store.write(repository, id, { ...run, changed, rescued })
    : Copies.close(key)
})
