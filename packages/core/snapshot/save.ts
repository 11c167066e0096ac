export * as Save from "./save.js"

import { Clock, Effect } from "effect"
import { chmod, link, lstat, mkdir } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import { Repository } from "../git/repository.js"
import { explain, logged } from "../report.js"
import type { Record } from "../state/record.js"
import { Bytes } from "../system/bytes.js"
import { Copy } from "../system/copy.js"
import { Manifest } from "./manifest.js"
import { Raw } from "./raw.js"
import { Snapshots } from "./snapshots.js"
import { Status } from "./status.js"
import { Work } from "./work.js"

export interface Input {
  readonly repository: Repository.Info
  readonly id: string
  readonly entry: Entry.Info
  readonly record: Record.Info
}

const COPIED_BYTES = 1024 * 1024

// The rest of a git directory is the checkout's own state: its index, its sparse patterns, a merge or rebase under way.
const notState = /^(gitdir|commondir|HEAD|locked|logs|modules|reftable|fsmonitor--daemon)$|\.lock$/

/** Saves whatever an operation would lose. Returns the snapshot's id, or null if there is nothing of the kind. */
export function ifNeeded(
  input: Input,
  operation: "remove" | "reset",
  needed: (work: Work.Info) => boolean = Work.any,
): Effect.Effect<string | null, LifecycleError> {
  return Work.find(input.entry, input.record, operation).pipe(
    Effect.flatMap((work) => (needed(work) ? Effect.as(save(input, work), input.id) : Effect.succeed(null))),
    explain((message) => `Could not save a snapshot of ${input.entry.directory}, so it is left as it is: ${message}`),
  )
}

const save = Effect.fn("Worktree.snapshot")(
  function* (input: Input, work: Work.Info): Effect.fn.Return<void, LifecycleError> {
    const { rejected, ...commits } = yield* commit(input, work).pipe(Effect.scoped)
    yield* Snapshots.updateRef(input.repository, [Manifest.ref(input.id), commits.commit])
    const files = yield* attempt(() => copyAside(input, { ...work, status: Status.setAside(work.status, rejected) }))
    yield* Manifest.store.write(input.repository, input.id, {
      id: input.id,
      created: yield* Clock.currentTimeMillis,
      record: input.record,
      gitdir: input.entry.gitdir,
      ...commits,
      ...files,
      hidden: [...work.status.hidden],
      folders: [...work.folders],
      modules: [...work.modules],
    })
    yield* Effect.logInfo(
      `Saved the work in ${input.entry.directory} as snapshot ${input.id}. ` +
        `To recover it with git alone: git worktree add --detach <new directory> ${Manifest.ref(input.id)}`,
      { ignoredFiles: Manifest.folder(input.repository, input.id, "files") },
    )
  },
  (effect, input) =>
    Effect.onError(effect, () =>
      Snapshots.discard(input.repository, input.id).pipe(logged("Could not discard an unfinished snapshot")),
    ),
)

/** The commits have the shape of a stash: the files, on top of HEAD and the index. The index also keeps the rest alive. */
const commit = Effect.fnUntraced(function* (input: Input, work: Work.Info) {
  const git = yield* Raw.open(input.repository, Entry.isLive(input.entry) ? input.entry.directory : undefined)
  const head = input.record.head ? [input.record.head] : []
  const commitIndex = Effect.fnUntraced(function* (message: string, parents: readonly string[]) {
    // A partial clone need not have every blob.
    const tree = (yield* git(["write-tree", "--missing-ok"])).trim()
    const flags = Array.from(new Set(parents)).flatMap((parent) => ["-p", parent])
    return (yield* git(["commit-tree", ...flags, tree], { input: `${message} of ${input.entry.directory}\n` })).trim()
  })
  const fill = Effect.fnUntraced(function* (
    items: readonly Status.Indexed[],
    prefix: (item: Status.Indexed) => string,
  ) {
    yield* git(["read-tree", "--empty"])
    const lines = items.map((item) => `${item.mode} ${item.object}\t${prefix(item)}${item.path}`)
    yield* git(["update-index", "-z", "--index-info"], Bytes.input(lines))
  })

  const kept = [...head, ...work.commits]
  const unmerged = work.status.index.filter((item) => item.stage !== "0")
  if (unmerged.length > 0) {
    yield* fill(unmerged, (item) => `stage-${item.stage}/`)
    kept.push(yield* commitIndex("Conflicts", []))
  }
  yield* fill(
    work.status.index.filter((item) => item.stage === "0"),
    () => "",
  )
  const index = yield* commitIndex("Index", kept)
  yield* git(["update-index", "--force-remove", "-z", "--stdin"], Bytes.input(work.status.deleted))
  yield* git(["update-index", "--add", "--replace", "-z", "--stdin"], Bytes.input(work.status.edited))
  // Git passes over a name that no index may hold, such as `.Git/x`, without failing.
  const taken = new Set(Git.split(yield* git(["ls-files", "-z"], { encoding: "latin1" })))
  const rejected = work.status.edited.filter((name) => !taken.has(name))
  return { index, rejected, commit: yield* commitIndex("Snapshot", [...head, index]) }
})

async function copyAside(input: Input, work: Work.Info): Promise<Pick<Manifest.Info, "edited" | "ignored">> {
  const { directory, gitdir } = input.entry
  const files = Manifest.folder(input.repository, input.id, "files")
  const state = Manifest.folder(input.repository, input.id, "git")
  Repository.makeFolder(input.repository, "snapshots")
  await mkdir(files, { recursive: true, mode: 0o700 })
  await Copy.folder(gitdir, state, (name) => notState.test(name))
  for (const name of work.modules) await Copy.folder(path.join(gitdir, name), path.join(state, name))
  for (const name of work.folders) await Copy.folder(path.join(directory, name), path.join(files, name))

  const edited: Manifest.Info["edited"] = []
  for (const name of work.status.edited) {
    const stats = await lstat(Bytes.file(directory, name))
    if (stats.isFile()) edited.push({ path: name, mode: stats.mode & 0o777 })
  }
  const ignored: Manifest.Info["ignored"] = []
  for (const name of work.status.ignored) {
    const [from, to] = [Bytes.file(directory, name), Bytes.file(files, name)]
    const stats = await lstat(from)
    if (!Copy.holdsData(stats)) continue
    ignored.push({ path: name, mode: stats.mode & 0o777 })
    await Copy.parent(to)
    // The original is about to be unlinked, so a second link keeps a large file without the time of a copy.
    const large = stats.size > COPIED_BYTES && stats.nlink === 1
    if (
      large &&
      (await link(from, to).then(
        () => true,
        () => false,
      ))
    )
      continue
    await Copy.file(from, to)
    if (stats.isFile()) await chmod(to, 0o600)
  }
  return { edited, ignored }
}
