export * as History from "./history.js"

import { Clock, Effect } from "effect"
import path from "node:path"
import { z } from "zod"
import type { Operation, Running } from "../../sdk/rpc.js"
import { attempt, refuse } from "../error.js"
import { Repository } from "../git/repository.js"
import type { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import type { Target } from "../inventory/target.js"
import { Expiry } from "../snapshot/expiry.js"
import { Journal } from "../store/journal.js"
import { Lease } from "../store/lease.js"
import { Logs } from "../store/logs.js"
import { Manifest } from "../store/manifest.js"
import { Paths } from "../system/paths.js"

// What the journals say of the operations that have ended, and the leases of those that are running.

const UNDOABLE = new Set([
  "land",
  "update",
  "handoff",
  "switch",
  "reset",
  "remove",
  "undo",
  "carry",
  "rename",
  "publish",
])

export interface Item {
  readonly journal: Journal.Info
  /** The removal that it was, or that it ended with. */
  readonly removal: Journal.Info | undefined
  /** Why it cannot be undone. */
  readonly obstacle: string | undefined
}

/** The project's operations, newest first. With `since`, only those that have ended since then. */
export const read = Effect.fnUntraced(function* (since = 0): Host.Steps<Item[]> {
  const now = yield* Clock.currentTimeMillis
  const items: Item[] = []
  for (const repository of yield* Repository.all()) {
    const all = (yield* attempt(() => Journal.recent(repository, since))).filter(({ committed }) => committed)
    const [children, undos] = [Map.groupBy(all, ({ parent }) => parent), Map.groupBy(all, ({ undoes }) => undoes)]
    const undone = (id: string): boolean => undos.get(id)?.some((undo) => !undone(undo.id)) ?? false
    for (const journal of children.get(undefined) ?? []) {
      const removal = [journal, ...(children.get(journal.id) ?? [])].find(({ committed }) =>
        committed?.some((owed) => owed.type === "event" && owed.name === "removed"),
      )
      const kept = removal && Manifest.store.peek(repository, removal.id)
      const obstacles = {
        [`A ${journal.kind} cannot be undone.`]: !UNDOABLE.has(journal.kind),
        "The worktree had gone already, or an earlier release removed it. `restore` brings back what was saved.":
          journal.kind === "remove" && (!removal || kept?.pruned !== undefined),
        "It has been pushed.": journal.kind === "publish" && journal.ended !== undefined,
        "It has been undone already.": undone(journal.id),
        "It is more than 30 days old.": journal.at + Expiry.UNDO_MILLIS < now,
        "What it had kept has been deleted.": journal.emptied || (removal && !kept),
        "It had nothing to do.": !removal && Journal.standing(journal).length === 0,
      }
      items.push({ journal, removal, obstacle: Object.entries(obstacles).find(([, applies]) => applies)?.[0] })
    }
  }
  // A land may wait a long time for its turn, so the order is that of their ends.
  const end = ({ journal }: Item): number => journal.ended ?? journal.at
  return items.filter((item) => end(item) >= since).toSorted((left, right) => end(right) - end(left))
})

/** The latest operation that passes a test. A history may have thousands, so the recent ones are tried first. */
export const latest = Effect.fnUntraced(function* (test: (item: Item) => boolean): Host.Steps<Item | undefined> {
  const now = yield* Clock.currentTimeMillis
  for (const since of [now - 5000, now - 600_000, now - Journal.DAY_MILLIS, 0]) {
    const found = (yield* read(since)).find(test)
    if (found) return found
  }
  return undefined
})

export function describe({ journal, obstacle }: Item): Operation {
  const { id, kind, directory, at } = journal
  const { first, undone } = origin(journal)
  const undoable = obstacle === undefined
  return { id, kind, name: path.basename(directory), directory, at, undoable, ...(undone && { undid: first.kind }) }
}

/** The operation that a row of undos began with, and whether this one has left it undone. */
export function origin(journal: Journal.Info): { readonly first: Journal.Info; readonly undone: boolean } {
  const earlier = journal.undoes && Journal.peek({ ...journal, id: journal.undoes })
  if (!earlier) return { first: journal, undone: false }
  const { first, undone } = origin(earlier)
  return { first, undone: !undone }
}

/** The latest removal of the worktree that had a slug. What was stored of it is in that operation's folder. */
export const lastRemoval = Effect.fnUntraced(function* (slug: string): Host.Steps<Journal.Key | undefined> {
  const keys = (yield* Repository.all()).flatMap((repository) =>
    Journal.ids(repository, "operations").map((id) => ({ repository, id })),
  )
  // It has only just happened, and an id begins with its time.
  const newest = keys.toSorted((left, right) => right.id.localeCompare(left.id)).slice(0, 200)
  const time = (key: Journal.Key): number => {
    const journal = Paths.exists(Journal.folder(key, "worktree")) ? Journal.peek(key) : undefined
    return journal?.record?.slug === slug && journal.kind !== "reset" ? journal.at : 0
  }
  const first = newest.find(time)
  const rivals = newest.filter(({ id }) => id.slice(0, 15) === first?.id.slice(0, 15))
  return rivals.toSorted((left, right) => time(right) - time(left))[0]
})

const Said = z.object({ id: Journal.ID, kind: z.string(), directory: z.string(), at: z.number(), step: z.string() })
type Said = z.infer<typeof Said>

/** The operations that are under way in a repository, on any server, oldest first. */
export function running(repository: Repository.Info): Said[] {
  return Lease.all(repository, "operation", Said).toSorted((left, right) => left.at - right.at)
}

/** What the one among them that is about a worktree is doing, with the end of the output if it is running a command. */
export function progress(all: readonly Said[], { repository, directory, slug }: Target.Info): { operation?: Running } {
  const found = all.find((other) => Paths.same(other.directory, directory))
  if (!found) return {}
  const { id, kind, step, at } = found
  return {
    operation: { id, kind, step, at, output: /^running|prepare$/.test(step) ? Logs.latest(repository, slug) : "" },
  }
}

/** Stops the operation that is under way in a checkout, and waits until it has been rolled back. */
export const cancel = Effect.fn("Worktree.cancel")(function* (input: string): Host.Steps {
  const directory = yield* Lookup.absolute(input)
  const keys = (yield* Repository.all()).flatMap((repository) =>
    running(repository).flatMap(({ id, directory: other }) => (Paths.same(other, directory) ? { repository, id } : [])),
  )
  const [key] = keys
  if (!key) return yield* refuse("unknown", `No operation is under way in ${directory}. Nothing was changed.`)
  yield* Lease.ask(key.repository, "operation", key.id)
  const held = (): boolean => Lease.held(key.repository, "operation", key.id)
  yield* Effect.repeat(Effect.sleep(25), { while: held }).pipe(Effect.timeoutOption("30 seconds"))
  if (held()) return yield* refuse("busy", `The operation in ${directory} has been asked to stop, and has yet to.`)
  const journal = yield* attempt(() => Journal.read(key))
  if (journal?.committed)
    return yield* refuse(
      "busy",
      `The ${Journal.noun(journal)} of ${directory} had gone too far to be cancelled. \`undo\` takes it back.`,
    )
})
