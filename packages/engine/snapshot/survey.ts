export * as Survey from "./survey.js"

import { Effect } from "effect"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import type { DatedIndex } from "../git/dated-index.js"
import { IndexFile } from "../git/index-file.js"
import { Status } from "../git/status.js"
import { Submodule } from "../git/submodule.js"
import { Trees } from "../git/trees.js"
import { WorktreeInclude } from "../git/worktreeinclude.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Disposable } from "../inventory/disposable.js"
import type { Record } from "../store/record.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"
import type { Transaction } from "../transaction/transaction.js"
import { Commits } from "./commits.js"
import { Compare } from "./compare.js"
import { Listing } from "./listing.js"
import { Tracked } from "./tracked.js"
import { Untracked } from "./untracked.js"

// Finds what may be deleted from a worktree. It needs no list of what is valuable, since all else stays.

/** The worktree or one of its submodules. Names in `status` and `index` start at its own root, and all others at the worktree's. */
export interface Part {
  readonly checkout: Checkout
  /** "" for the worktree itself. */
  readonly folder: string
  readonly status: Status.Info
  readonly index: readonly IndexFile.Line[]
  /** Git could not say, so no file is known to be unchanged or ignored. */
  readonly unknown: boolean
  /** The tracked files that git can give back. */
  readonly clean: readonly string[]
  /** Those that git calls unchanged, but may not give back as they are. */
  readonly doubtful: readonly string[]
  readonly edited: readonly string[]
  readonly others: readonly Untracked.Item[]
  /** For a submodule: whether it is at another commit than its parent's index says. */
  readonly moved: boolean
}

export interface Info {
  /** Outermost first. */
  readonly parts: readonly Part[]
  /** The tips of the commits that nothing else keeps alive. */
  readonly commits: readonly string[]
  /** Whether anything here exists nowhere else, so that a snapshot is needed. */
  readonly work: boolean
  /** Whether some of that is commits, changes or untracked files. */
  readonly authored: boolean
  /** What may be deleted. */
  readonly folders: string[]
  readonly files: string[]
  /** What provisioning and `setup` wrote. It is kept for `undo`, and is no reason for a snapshot. */
  readonly spared: string[]
  /** The ignored folders that are kept. */
  readonly ignored: string[]
}

export interface Input {
  readonly record: Record.Info
  /** Where the files are now. Undefined if they are gone. */
  readonly root: string | undefined
  readonly gitdir: string | undefined
  readonly commits: Effect.Effect<Commits.Unheld, LifecycleError>
  /** A copy of the index that is older than a status which found no tracked file changed. */
  readonly verified?: DatedIndex.Info | undefined
  /** The files are those of a checkout that was cut short, so one that is missing is nobody's work. */
  readonly unfinished?: boolean | undefined
}

const nothing = { folders: [], files: [], spared: [], ignored: [] }

/** Looks at a worktree's files, and changes none. */
export const take = Effect.fn("Worktree.survey")(function* (tx: Transaction.Info, input: Input): Host.Steps<Info> {
  const { record, root, gitdir } = input
  const copy = input.verified?.current() ? input.verified.file : undefined
  const reading =
    root && gitdir ? read(record, gitdir, new Checkout(gitdir, root), { folder: "", copy }) : Effect.succeed([])
  const [parts, unheld] = yield* Effect.all([reading, input.commits], { concurrency: 2 })
  const commits = unheld.tips
  const modules = gitdir ? Submodule.repositories(path.join(gitdir, "modules")) : []
  const unpushed = (module: string): Effect.Effect<boolean> =>
    Effect.orElseSucceed(Commits.unpushed(module), () => true)
  const inGit = unheld.work || (yield* Effect.forEach(modules, unpushed)).includes(true)
  if (root === undefined) {
    const part = gitdir ? yield* readIndex(new Checkout(gitdir), record.head) : undefined
    const work = inGit || Boolean(part?.status.staged.length)
    return { ...nothing, parts: part ? [part] : [], commits, work, authored: work }
  }

  const { options } = yield* Host.Service
  const { directory, source } = record
  const place = { root, directory, source, disposable: Disposable.rule(options.disposable) }
  const all = (kind: "ignored" | "untracked" | "deleted"): string[] =>
    parts.flatMap(({ folder, status }) => status[kind].map((name) => Tree.under(folder, name)))
  const secret = yield* Untracked.ignoredInSource(source, parts[0]?.status.untracked ?? [])
  const written = yield* Changes.bySetup(tx.repository, record.slug, root)
  const ignored = [...all("ignored"), ...secret]
  const untracked = new Set(all("untracked")).difference(secret).difference(written)
  // A file that cannot be read must not stop the rollback that it causes.
  const included = WorktreeInclude.matcher(yield* Effect.orElseSucceed(WorktreeInclude.patterns(source), () => []))
  const others = parts.flatMap((part) => part.others)
  const sorted = yield* attempt(() =>
    Untracked.sort({ place, others, ignored: [...ignored, ...written], untracked: [...untracked], included }),
  )

  const edits = [...parts.flatMap((part) => part.edited), ...(input.unfinished ? [] : all("deleted"))]
  const changed =
    edits.some((name) => !written.has(name)) ||
    parts.some(({ status, unknown, moved }) => unknown || moved || status.staged.length + status.unmerged.length > 0)
  const provisioned = (names: readonly string[]): Effect.Effect<boolean, LifecycleError> =>
    attempt(() => Compare.every(names, async (name) => written.has(name) || Compare.provisioned(place, name)))
  const givenBack = Effect.gen(function* () {
    for (const { checkout, folder, doubtful } of parts) {
      const names = doubtful.map((name) => name.slice(folder ? folder.length + 1 : 0))
      if (names.length > 0 && !(yield* Tracked.givesBack(checkout, names, tx.temp()))) return false
    }
    return true
  })
  const { links = [], copies = [] } = Object.groupBy(sorted.copies, (name) =>
    untracked.has(name) ? "links" : "copies",
  )
  const authored = !gitdir || inGit || sorted.own || changed || !(yield* provisioned(links)) || !(yield* givenBack)
  const work = authored || !(yield* provisioned(copies))
  const folders = new Set(sorted.folders)
  return {
    parts,
    commits,
    work,
    authored,
    folders: sorted.folders,
    files: parts.flatMap(({ folder, clean, doubtful }) => [
      Tree.under(folder, ".git"),
      ...clean,
      ...(authored ? [] : doubtful),
    ]),
    spared: work ? [] : [...sorted.copies, ...written],
    ignored: ignored.flatMap((name) =>
      name.endsWith("/") && !folders.has(name.slice(0, -1)) ? name.slice(0, -1) : [],
    ),
  }
})

/** Reads a checkout and its submodules. A damaged index or a filter that fails only means that more is kept. */
const read = Effect.fnUntraced(function* (
  record: Record.Info,
  entry: string,
  checkout: Checkout,
  {
    folder,
    moved = false,
    copy,
  }: { readonly folder: string; readonly moved?: boolean; readonly copy?: string | undefined },
): Effect.fn.Return<Part[], LifecycleError> {
  const indexed = yield* Effect.cached(doubt(IndexFile.read(checkout)))
  const place = { root: checkout.root, folder, directory: record.directory, entry }
  // Git's status takes the longest, so all that needs only the index goes on beside it.
  const [said, { present, others, submodules }, rules] = yield* Effect.all(
    [
      doubt(Status.read(checkout, "everything", { index: copy })),
      Effect.flatMap(indexed, (index = []) => Listing.read(place, index)),
      Effect.flatMap(indexed, (index = []) => Effect.exit(Tracked.rules(checkout, index))),
    ],
    { concurrency: 3 },
  )
  const index = yield* indexed
  const status = (index && said) ?? Status.blank()
  const unknown = status !== said

  // A restore writes every missing file that is not listed as deleted. So where git's status failed, or was told to
  // assume a file unchanged, the listing says what is missing.
  const there = new Set(present.map((item) => item.path))
  const missing = (item: IndexFile.Line): boolean =>
    item.mode === Trees.GITLINK
      ? unknown && !Paths.isDirectory(Bytes.file(checkout.root, item.path))
      : !there.has(item.path)
  for (const item of index ?? [])
    if ((unknown ? !IndexFile.skipped(item) : item.flag === "h") && missing(item)) status.deleted.push(item.path)
  const differing = new Set(status.edited)
  const { edited = [], unchanged = [] } = Object.groupBy(present, (item) =>
    unknown || item.stage !== "0" || differing.has(item.path) ? "edited" : "unchanged",
  )
  const doubtful = new Set(
    unchanged.length > 0 ? yield* Tracked.doubtful(checkout, status, yield* rules, unchanged, record.checkedOut) : [],
  )
  const full = (items: readonly IndexFile.Line[]): string[] => items.map((item) => Tree.under(folder, item.path))
  const found: Part[] = [
    {
      checkout,
      folder,
      status,
      index: index ?? [],
      unknown,
      moved,
      others,
      edited: full(edited),
      doubtful: full(unchanged.filter((item) => doubtful.has(item.path))),
      clean: full(unchanged.filter((item) => !doubtful.has(item.path))),
    },
  ]
  for (const { item, gitdir, head } of submodules) {
    const inner = new Checkout(gitdir, path.join(checkout.root, Bytes.text(item.path)))
    found.push(
      ...(yield* read(record, entry, inner, { folder: Tree.under(folder, item.path), moved: head !== item.object })),
    )
  }
  return found
})

/** What is left to read when the files are gone: the index. */
const readIndex = Effect.fnUntraced(function* (
  checkout: Checkout,
  head: string | null,
): Effect.fn.Return<Part, LifecycleError> {
  const index = yield* IndexFile.read(checkout)
  const base = head ?? Trees.empty("tree", index[0]?.object ?? "")
  const staged =
    index.length > 0 ? Trees.parse(yield* checkout.list(["diff-index", "--cached", ...Trees.RAW, base, "--"])) : []
  const files = { clean: [], doubtful: [], edited: [], others: [] }
  return { checkout, folder: "", status: { ...Status.blank(), staged }, index, unknown: false, moved: false, ...files }
})

function doubt<A>(question: Effect.Effect<A, LifecycleError>): Effect.Effect<A | undefined> {
  return Effect.catch(question, (error) =>
    Effect.as(Effect.logWarning(`Every file is kept. ${error.message}`), undefined),
  )
}
