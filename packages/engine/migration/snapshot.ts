export * as Snapshot from "./snapshot.js"

import { Effect } from "effect"
import { chmod, mkdir, rm, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Git } from "../git/git.js"
import { Objects } from "../git/objects.js"
import { Journal } from "../store/journal.js"
import { Manifest } from "../store/manifest.js"
import { Bytes } from "../system/bytes.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"
import { Extract } from "./extract.js"
import type { Old } from "./old.js"

// An old snapshot kept the index and the edits under a ref, which `git push --mirror` would publish. They go into the
// operation's folder, and only then does the ref let go of them.

/** 0.2.0 noted this in each snapshot if the option was not set. */
const DEFAULT_DAYS = 30
const MARK = "OpenCode snapshot "

/** Puts in the operation's folder all that only the ref has, and returns the manifest. */
export const convert = Effect.fnUntraced(function* (
  key: Journal.Key,
  old: Old.Snapshot,
): Effect.fn.Return<Manifest.Info, LifecycleError> {
  const { repository, id } = key
  const { record, commit, created, gitdir } = old
  const git = new Checkout(repository.common)
  const whole = Effect.fnUntraced(function* (tip: string): Effect.fn.Return<boolean, LifecycleError> {
    if (yield* Objects.sound(repository, [tip])) return true
    // If git cannot read the repository's own refs either, nothing is known of the snapshot.
    return yield* Effect.as(git.git(["rev-list", "--no-walk", "--quiet", "--branches", "--tags", "--remotes"]), false)
  })
  const readable = commit !== null && (yield* Objects.present(git, [commit])).length > 0
  const index = readable && Git.split(yield* git.git(["rev-parse", `${commit}^@`]), "\n").at(-1)
  // Format 2 has its edits as files too, so it needs only the index.
  const needed = commit === null ? [] : ["days" in old && index ? index : commit]
  const head = record.entry && record.head ? [record.head] : []
  const sound = yield* Effect.filter([...needed, ...head], whole)
  const broken = sound.length < needed.length + head.length
  const tips = !broken && index ? [index] : needed

  // An earlier try may have left half a file.
  yield* destroy(Journal.folder(key, "objects"))
  const held = [...(record.branch === null ? [] : [`--exclude=${record.branch}`]), "--branches", "--tags", "--remotes"]
  yield* Objects.keep(repository, Journal.folder(key), broken ? sound : [...tips, ...head], held)
  if (!broken && index) yield* reflog(key, old, index)
  const common = { id, created, gitdir, tips, work: true, authored: true, ...(broken && { broken }) }
  // No reflog was kept, so a restored worktree's would begin after its commits. Its work begins where it left its base.
  const known = { ...common, record: { ...record, start: { outside: [] } } }
  if ("days" in old) {
    const { checkouts, refs, large, days } = old
    return { ...known, checkouts, refs, large, ...(days !== DEFAULT_DAYS && { days }) }
  }
  const deleted = yield* Effect.catch(edits(key, old), (error) => (broken ? Effect.succeed([]) : error))
  yield* attempt(() =>
    Tree.each([...old.edited, ...old.ignored], async ({ path: name, mode }) => {
      const files = Journal.folder(key, "files")
      if ((await Tree.stat(files, name))?.isFile()) await chmod(Bytes.file(files, name), mode)
    }),
  )
  return { ...known, checkouts: [{ folder: "", gitdir: "", deleted }], refs: {} }
})

/** Takes an operation's ref back to its snapshot's HEAD, or deletes it, and leaves its pack to `git gc`. */
export const release = Effect.fnUntraced(function* (key: Journal.Key): Effect.fn.Return<void, LifecycleError> {
  const { repository, id } = key
  const git = new Checkout(repository.common)
  const manifest = yield* Manifest.store.read(repository, id)
  const head = manifest?.work && !manifest.broken && manifest.record.entry && manifest.record.head
  // Git will not change a ref whose own file is damaged.
  const file = path.join(repository.common, Manifest.ref(id))
  if (!/^[0-9a-f]{40,}$/.test(Paths.read(file) ?? "") && Paths.exists(file)) yield* attempt(() => rm(file))
  // A git that was killed in an earlier try leaves this, and nothing else writes the ref.
  if (Paths.exists(`${file}.lock`)) yield* attempt(() => rm(`${file}.lock`))
  const args = head ? [Manifest.ref(id), head] : ["-d", Manifest.ref(id)]
  yield* git.git([...(yield* git.withoutHooks()), "update-ref", ...args])
  const packs = path.join(repository.common, "objects", "pack")
  for (const name of Paths.list(packs).filter((item) => item.endsWith(".keep")))
    if (Paths.read(path.join(packs, name)) === MARK + id) yield* attempt(() => rm(path.join(packs, name)))
})

/** Makes plain files of a format 1 snapshot's edits. Returns the tracked files that it lacked. */
const edits = Effect.fnUntraced(function* (
  key: Journal.Key,
  { index, commit, edited, hidden }: Old.Format1,
): Effect.fn.Return<string[], LifecycleError> {
  const [changed, deleted] = yield* Extract.changes(key, index, commit)
  const written = new Set([...changed, ...edited.map((item) => item.path)])
  const files = Journal.folder(key, "files")
  yield* Extract.files(key, commit, [...written], files, "raw")
  // Git would not write these on a restore.
  yield* Extract.files(key, index, [...new Set(hidden).difference(written)], files, "converted")
  return deleted
})

/** The ref led to the commits that the worktree had left behind. From now on, the restored worktree's reflog does. */
const reflog = Effect.fnUntraced(function* (
  key: Journal.Key,
  { record, created }: Old.Snapshot,
  index: string,
): Effect.fn.Return<void, LifecycleError> {
  const file = Journal.folder(key, "git", "logs", "HEAD")
  // A pruned worktree's entry has the real one.
  if (Paths.exists(Journal.folder(key, "git", "HEAD"))) return
  const args = ["rev-list", "--no-walk", "--no-commit-header", "--format=%H %ce", `${index}^@`, "--"]
  const parents = Git.split(yield* new Checkout(key.repository.common).git(args), "\n").map((line) => line.split(" "))
  // The sides of a conflict were kept in a commit of our own.
  const lines = parents.flatMap(([tip = "", committer]) =>
    tip === record.head || committer === "opencode@localhost"
      ? []
      : `${tip.replace(/./g, "0")} ${tip} OpenCode <opencode@localhost> ${Math.floor(created / 1000)} +0000\tsnapshot: kept\n`,
  )
  if (lines.length === 0) return
  yield* attempt(async () => {
    await mkdir(path.dirname(file), { recursive: true })
    await writeFile(file, lines.join(""))
    await Tree.sync(file)
  })
})
