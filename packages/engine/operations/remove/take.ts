export * as Take from "./take.js"

import { Effect } from "effect"
import { rm, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt } from "../../error.js"
import { Entry } from "../../git/entry.js"
import type { Repository } from "../../git/repository.js"
import { Host } from "../../host.js"
import { Eviction } from "../../process/eviction.js"
import { explain, logged } from "../../report.js"
import { Commits } from "../../snapshot/commits.js"
import { Folder } from "../../snapshot/folder.js"
import { Save } from "../../snapshot/save.js"
import { Snapshots } from "../../snapshot/snapshots.js"
import { Survey } from "../../snapshot/survey.js"
import { Sweep } from "../../snapshot/sweep.js"
import { Gone } from "../../store/gone.js"
import { Journal } from "../../store/journal.js"
import { Lock } from "../../store/lock.js"
import { Trash } from "../../store/trash.js"
import { Transfer } from "../../system/transfer.js"
import { Tree } from "../../system/tree.js"

// The three ways in which a worktree's directory goes. Each returns the intent that says that it has gone.

export interface Input extends Folder.Key {
  readonly begun: Omit<Journal.Remove, "step" | "snapshot">
  readonly entry: Entry.Info | undefined
}

/** Renames the directory into its snapshot's folder, and only then looks at what it holds. */
export const directory = Effect.fn("Worktree.take")(function* (input: Input): Host.Steps<Journal.Remove> {
  const { repository, id, record, entry } = input
  const take = Effect.gen(function* () {
    // `git worktree prune` would clear the entry, with its index and submodules, as soon as the directory has gone.
    if (entry) yield* attempt(() => writeFile(path.join(entry.gitdir, "locked"), lockReason(id), { flag: "wx" }))
    const root = yield* attempt(() => Folder.gather(input, (to) => Transfer.move({ from: record.directory, to })))
    const changed = yield* attempt(() => Tree.now(path.dirname(root)))
    const survey =
      entry &&
      (yield* save(input, entry, root).pipe(
        // A prune had passed the lock already. Without its entry the directory cannot go back, so all of it is kept.
        Effect.catch((error) => (Entry.read(entry.gitdir) ? Effect.fail(error) : Effect.undefined)),
      ))
    if (!survey) yield* Save.filesOnly(input, (yield* Host.Service).options.snapshotDays)
    yield* Sweep.plan(input, survey, { changed })
    const intent = yield* step(input, "taken", survey?.work ?? true)
    yield* clearEntry(repository, intent)
    return intent
  })
  yield* step(input, "sort")
  return yield* take.pipe(
    Eviction.nameHolders(record.directory),
    explain(
      (message) =>
        `Could not take ${record.directory} away, so it is left as it is: ${message}. The worktree is whole. ` +
        "Correct that, and try again.",
    ),
    Effect.tapError(() => undo(input)),
  )
})

/** Puts back what a removal has taken, and forgets that removal. */
export const undo = Effect.fnUntraced(function* (key: Folder.Key): Host.Steps {
  const { repository, id } = key
  yield* Snapshots.putBack(key)
  for (const gitdir of Entry.gitdirs(repository.common))
    if (Entry.lockReason(gitdir) === lockReason(id)) yield* attempt(() => rm(path.join(gitdir, "locked")))
  yield* Journal.store.remove(repository, id)
  yield* Snapshots.sweepLater(key)
})

/** Another plugin's strategy needs the directory in place. So each file gets a second name, which outlives its deleting. */
export const byStrategy = Effect.fnUntraced(function* (
  input: Input,
  strategy: Host.Strategy,
  force: boolean,
): Host.Steps<Journal.Remove> {
  const { repository, id, record, entry } = input
  const root = record.directory
  const intent = yield* inPlace(
    input,
    Effect.gen(function* () {
      yield* attempt(() => Folder.make(input))
      const written = yield* attempt(() => Tree.now(Folder.home(input)))
      const survey = yield* entry ? save(input, entry, root) : surveyClone(input)
      // Without git's entry, nothing could give back a tracked file.
      const disposable = { folders: survey.disposable.folders, files: entry ? survey.disposable.files : [] }
      const far =
        (yield* attempt(() => Tree.stat(root, "")))?.dev !==
        (yield* attempt(() => Tree.stat(repository.state, "")))?.dev
      const skipped = new Set([...disposable.folders, ...(far ? disposable.files : [])])
      const way = { from: root, to: Folder.home(input, "files"), skip: (name: string) => skipped.has(name) }
      if (entry || survey.work) yield* attempt(() => Transfer.mirror(way))
      if (!entry && survey.work) yield* Save.filesOnly(input, (yield* Host.Service).options.snapshotDays)
      yield* Sweep.plan(input, { ...survey, disposable }, { written })
      return survey.work
    }),
  )
  // If it fails it may have deleted some files, so the snapshot stays.
  const forget = Effect.andThen(Journal.store.remove(repository, id), Snapshots.sweepLater(input))
  yield* strategy.remove({ directory: root, force }).pipe(Effect.onError(() => Effect.ignore(forget)))
  return intent
})

/** The files have gone already, but git's entry may hold commits, staged changes and submodules. */
export const leftover = Effect.fnUntraced(function* (input: Input): Host.Steps<Journal.Remove> {
  const { record, entry } = input
  const empty = Effect.gen(function* () {
    const work = entry !== undefined && (yield* save(input, entry, undefined)).work
    if (work) yield* Sweep.plan(input, undefined, {})
    yield* Eviction.clear(record.directory)
    return work
  })
  return yield* inPlace(input, empty)
})

/** Takes git's entry away, unless it has come to be another worktree's. */
export const clearEntry = Effect.fnUntraced(function* (
  repository: Repository.Info,
  intent: Journal.Remove,
): Host.Steps {
  const identity = intent.record.entry
  const entry =
    identity === null ? undefined : Entry.read(path.join(repository.common, "worktrees", Entry.nameOf(identity)))
  if (entry?.identity !== identity || Entry.isLive(entry)) return
  const clear =
    intent.reason === "pruned"
      ? Gone.keepEntry(repository, intent, entry.gitdir, (yield* Host.Service).options.snapshotDays)
      : attempt(() => Trash.put(repository, intent.id, entry.gitdir))
  yield* clear.pipe(Lock.exclusive(repository, "entries"))
})

/** Makes a snapshot while the worktree stays where it is. `saving` says whether there was any work. */
const inPlace = Effect.fnUntraced(function* (input: Input, saving: Host.Step<boolean>): Host.Steps<Journal.Remove> {
  const { repository, id, record } = input
  const abandon = Snapshots.drop(input).pipe(
    Effect.andThen(Journal.store.remove(repository, id)),
    Effect.andThen(Snapshots.sweepLater(input)),
  )
  yield* step(input, "snapshot")
  return yield* Effect.flatMap(saving, (work) => step(input, "take", work)).pipe(
    Effect.onError(() => abandon.pipe(logged("Could not tidy up after a failed removal"))),
    explain((message) => `${record.directory} is left as it is. ${message}`),
  )
})

const save = Effect.fnUntraced(function* (
  input: Input,
  { gitdir }: Entry.Info,
  root: string | undefined,
): Host.Steps<Survey.Info> {
  const { head, branch } = input.record
  const leaving = input.begun.superseded && head ? [head] : []
  const commits = Effect.map(Commits.atRisk(gitdir, input.record, "remove"), (found) => [...found, ...leaving])
  const survey = yield* Survey.take(input, { root, gitdir, commits, unfinished: input.begun.reason === "rollback" })
  if (survey.work) yield* Save.run(input, { survey, root, leaving: leaving.length > 0 ? branch : null })
  return survey
})

/** A strategy may have made a copy or a clone, or a folder that git knows nothing of. */
function surveyClone(input: Input): Host.Step<Survey.Info> {
  const root = input.record.directory
  const gitdir = Entry.gitdir(root)
  const commits = gitdir ? Commits.notIn(input.repository, gitdir) : Effect.succeed([])
  return Survey.take(input, { root, gitdir, commits })
}

function step({ repository, id, begun }: Input, name: Journal.Remove["step"], work = false): Host.Step<Journal.Remove> {
  const intent = { ...begun, step: name, snapshot: work ? id : null }
  return Effect.as(Journal.store.write(repository, id, intent, name === "sort" || work ? "synced" : undefined), intent)
}

function lockReason(id: string): string {
  return `OpenCode is removing this worktree (${id})`
}
