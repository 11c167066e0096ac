export * as Operation from "./operation.js"

import { Effect } from "effect"
import { rename, rm, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt } from "../error.js"
import { Entry } from "../git/entry.js"
import { Repository } from "../git/repository.js"
import type { Host } from "../host.js"
import { Journal } from "../store/journal.js"
import { Manifest } from "../store/manifest.js"
import { Store } from "../store/store.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Sweep } from "../transaction/sweep.js"
import { Interrupted } from "./interrupted.js"
import { Old } from "./old.js"
import { Snapshot } from "./snapshot.js"

// All that was stored under one id becomes an operation's folder. The engine passes over a folder that has no journal,
// so that is written last. Until then the old files and the ref are untouched, and a later try starts from them again.

/** The ids that something is stored under, each with one of its files. */
export function list(repository: Repository.Info): Map<string, string> {
  const found = ["broken", "sessions", "sweeps", "pruned", "snapshots", "intents"].flatMap((folder) =>
    Paths.list(Old.at(repository, folder))
      .toSorted()
      .map((name) => [name.replace(/\.json$/, ""), Old.at(repository, folder, name)] as const),
  )
  return new Map(found.filter(([id]) => Journal.ID.safeParse(id).success))
}

export const run = Effect.fnUntraced(function* (key: Journal.Key): Host.Steps {
  const { repository, id } = key
  const unreadable = (files: Pick<Store.Files<unknown>, "has" | "peek">): boolean =>
    files.has(repository, id) && !files.peek(repository, id)
  // A snapshot is whole without its sweep, which only deletes.
  const needed = [Old.snapshots, Old.intents, Old.pruned, ...(Old.snapshots.has(repository, id) ? [] : [Old.sweeps])]
  // In a shared repository, a snapshot waits for its own user.
  const closed = [Old.at(repository, "snapshots", id, "files"), Journal.folder(key, "files")].some(Paths.closed)
  if (closed || needed.some(unreadable)) return

  if (![Journal.pendingFile(key), Journal.folder(key, "journal")].some(Paths.exists)) yield* convert(key)
  if (Old.snapshots.has(repository, id) || Old.intents.has(repository, id)) yield* Snapshot.release(key)
  yield* attempt(async () => {
    const sessions = Old.at(repository, "sessions", `${id}.json`)
    if (Paths.exists(sessions) && Manifest.store.has(repository, id))
      await rename(sessions, Journal.folder(key, "sessions.json"))
    for (const file of [sessions, Old.at(repository, "broken", `${id}.json`)].filter(Paths.exists)) await rm(file)
  })
  for (const files of [Old.sweeps, Old.pruned, Old.snapshots, Old.intents]) yield* files.remove(repository, id)
})

const convert = Effect.fnUntraced(function* (key: Journal.Key): Host.Steps {
  const { repository, id } = key
  const [snapshot, intent] = [Old.snapshots.peek(repository, id), Old.intents.peek(repository, id)]
  const [sweep, pruned] = [Old.sweeps.peek(repository, id), Old.pruned.peek(repository, id)]
  const [home, entry] = [Old.at(repository, "snapshots", id), Old.at(repository, "pruned", id)]
  if (Paths.exists(home))
    yield* attempt(() => {
      Repository.makeFolder(repository, "operations")
      return Transfer.move({ from: home, to: Journal.folder(key) })
    })
  const record = (snapshot ?? pruned ?? sweep ?? intent)?.record
  // Nothing says whose files these are. `status` names such a folder.
  if (!record) return
  yield* attempt(() => Journal.makeFolder(key))
  yield* destroy(Journal.folder(key, "tmp"))
  if (Paths.exists(entry)) yield* Interrupted.keepEntry(key, entry)

  const at = snapshot?.created ?? pruned?.at ?? Old.timeOf(key)
  const outcome = intent ? yield* Interrupted.convert(key, intent) : { lines: [], committed: [] }
  const { committed } = outcome
  const side = Old.beside(record.directory, "snapshot", id)
  // While its disk is not mounted, nothing shows whether the folder is there.
  const sides = Paths.exists(side) || Old.sweeps.has(repository, id) || intent?.step === "sort" ? [{ side }] : []
  if (committed && (snapshot || pruned || sweep || intent?.operation === "remove")) {
    const none = {
      id,
      created: at,
      record,
      work: false,
      authored: false,
      gitdir: null,
      checkouts: [],
      refs: {},
      tips: [],
    }
    const manifest: Manifest.Info = snapshot ? yield* Snapshot.convert(key, snapshot) : none
    // With either value, the removal cannot be undone.
    const reconnects = Paths.exists(Journal.folder(key, "git", "HEAD"))
    yield* Manifest.store.write(repository, id, { ...manifest, pruned: reconnects }, "synced")
    // The sweep measures the folder, too.
    const { record: _, ...note } = sweep ?? {
      record,
      folders: [],
      files: [],
      ignored: manifest.large?.map((item) => item.path) ?? [],
    }
    yield* Sweep.store.write(repository, id, note, "synced")
  }

  // A snapshot does not say what made it, but only a reset leaves its worktree.
  const stays = snapshot && Entry.list(repository.common).some(({ identity }) => identity === record.entry)
  const header = {
    id,
    kind: intent?.operation ?? (stays ? "reset" : "remove"),
    at,
    directory: record.directory,
    record,
  }
  const lines = [...sides, ...outcome.lines, ...(committed ? [{ committed }] : [])]
  yield* attempt(() => write(key, header, lines, committed?.length === 0 ? "settled" : "pending"))
})

/** In one rename, since recovery would take a journal that was cut short for one to roll back. */
async function write(
  key: Journal.Key,
  header: Journal.Header,
  lines: readonly Journal.Line[],
  state: "settled" | "pending",
): Promise<void> {
  const { repository } = key
  const draft = Journal.folder(key, "journal.new")
  const to = state === "settled" ? Journal.folder(key, "journal") : Journal.pendingFile(key)
  const all = [{ version: Store.VERSION, common: repository.common, ...header }, ...lines]
  await writeFile(draft, all.map((line) => JSON.stringify(line)).join("\n"))
  Repository.share(repository, draft)
  await Tree.sync(draft)
  if (state === "pending") Repository.makeFolder(repository, "pending")
  await rename(draft, to)
  for (const folder of [to, Journal.folder(key)]) await Tree.sync(path.dirname(folder))
}
