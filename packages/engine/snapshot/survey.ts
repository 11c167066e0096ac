export * as Survey from "./survey.js"

import { Effect } from "effect"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Submodule } from "../git/submodule.js"
import { WorktreeInclude } from "../git/worktreeinclude.js"
import { Host } from "../host.js"
import { Disposable } from "../inventory/disposable.js"
import type { Record } from "../store/record.js"
import { Bytes } from "../system/bytes.js"
import { Tree } from "../system/tree.js"
import { Commits } from "./commits.js"
import { Compare } from "./compare.js"
import { Folder } from "./folder.js"
import { Listing } from "./listing.js"
import { Status } from "./status.js"
import { Tracked } from "./tracked.js"
import { Untracked } from "./untracked.js"

// Finds what may be deleted from a worktree. It needs no list of what is valuable, since all else stays.

/** The worktree or one of its submodules. Names in `status` start at its own root, and all others at the worktree's. */
export interface Checkout extends Status.Checkout {
  /** "" for the worktree itself. */
  readonly folder: string
  readonly status: Status.Info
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
  readonly checkouts: readonly Checkout[]
  /** The tips of the commits that nothing else keeps alive. */
  readonly commits: readonly string[]
  /** Whether anything here exists nowhere else, so that a snapshot is needed. */
  readonly work: boolean
  /** The untracked files that may go into git's objects. */
  readonly untracked: readonly string[]
  /** What may be deleted. */
  readonly disposable: { readonly folders: readonly string[]; readonly files: readonly string[] }
  /** The ignored folders that are kept. */
  readonly ignored: readonly string[]
}

export interface Input {
  /** Where the files are now. Undefined if they are gone. */
  readonly root: string | undefined
  readonly gitdir: string | undefined
  /** Finds the commits that nothing else keeps alive. */
  readonly commits: Effect.Effect<readonly string[], LifecycleError>
  /** The files are those of a checkout that was cut short, so one that is missing is nobody's work. */
  readonly unfinished?: boolean | undefined
}

/** Looks at a worktree's files, and changes none. */
export const take = Effect.fn("Worktree.survey")(function* (key: Folder.Key, input: Input): Host.Steps<Info> {
  const { record } = key
  const { root, gitdir } = input
  const reading = root && gitdir ? read(record, gitdir, { root, gitdir }, "") : Effect.succeed([])
  const [checkouts, commits] = yield* Effect.all([reading, input.commits], { concurrency: 2 })
  const modules = gitdir ? Submodule.repositories(path.join(gitdir, "modules")) : []
  const inGit =
    commits.length > 0 ||
    (yield* Effect.forEach(modules, (module) => Effect.orElseSucceed(Commits.unpushed(module), () => true))).includes(
      true,
    )
  if (root === undefined) {
    const status = gitdir ? yield* Status.readIndex(gitdir) : Status.blank()
    const empty = { folder: "", clean: [], doubtful: [], edited: [], others: [], moved: false }
    const entry = gitdir ? [{ ...empty, root: gitdir, gitdir, status }] : []
    const work = inGit || status.staged.length > 0
    return { checkouts: entry, commits, work, untracked: [], disposable: { folders: [], files: [] }, ignored: [] }
  }

  const { options } = yield* Host.Service
  const { directory, source } = record
  const place = { root, directory, source, disposable: Disposable.rule(options.disposable) }
  const all = (kind: "ignored" | "untracked"): string[] =>
    checkouts.flatMap(({ folder, status }) => status[kind].map((name) => Tree.under(folder, name)))
  const secret = yield* Untracked.ignoredInSource(source, checkouts[0]?.status.untracked ?? [])
  const ignored = [...all("ignored"), ...secret]
  const untracked = all("untracked").filter((name) => !secret.has(name))
  // A file that cannot be read must not stop the rollback that it causes.
  const included = WorktreeInclude.matcher(yield* Effect.orElseSucceed(WorktreeInclude.patterns(source), () => []))
  const others = checkouts.flatMap((checkout) => checkout.others)
  const sorted = yield* attempt(() => Untracked.sort({ place, others, ignored, untracked, included }))

  const changed = ({ status, edited, moved }: Checkout): boolean =>
    Boolean(status.unknown) ||
    moved ||
    [status.staged, edited, input.unfinished ? [] : status.deleted].flat().length > 0
  // Copies and doubtful files are no reason for a snapshot if they prove to be the same, but go along if one is made.
  const nothingElse = Effect.gen(function* () {
    if (!(yield* attempt(() => Compare.every(sorted.copies, (name) => Compare.provisioned(place, name))))) return false
    for (const checkout of checkouts) {
      const names = checkout.doubtful.map((name) => name.slice(checkout.folder ? checkout.folder.length + 1 : 0))
      if (!(yield* Tracked.givesBack(checkout, names, Folder.home(key, "tmp")))) return false
    }
    return true
  })
  const work = !gitdir || inGit || sorted.own || checkouts.some(changed) || !(yield* nothingElse)
  const files = checkouts.flatMap(({ folder, clean, doubtful }) => [
    Tree.under(folder, ".git"),
    ...clean,
    ...(work ? [] : doubtful),
  ])
  const folders = new Set(sorted.folders)
  return {
    checkouts,
    commits,
    work,
    untracked: (checkouts[0]?.status.untracked ?? []).filter((name) => !secret.has(name) && !name.endsWith("/")),
    disposable: { folders: sorted.folders, files: work ? files : [...files, ...sorted.copies] },
    ignored: ignored.flatMap((name) =>
      name.endsWith("/") && !folders.has(name.slice(0, -1)) ? name.slice(0, -1) : [],
    ),
  }
})

/** Reads a checkout and its submodules. */
const read = Effect.fnUntraced(function* (
  record: Record.Info,
  entry: string,
  checkout: Status.Checkout,
  folder: string,
  moved = false,
): Effect.fn.Return<Checkout[], LifecycleError> {
  const indexed = yield* Effect.cached(Status.index(checkout))
  const place = { root: checkout.root, folder, directory: record.directory, entry }
  // Git's status takes the longest, so all that needs only the index goes on beside it.
  const [status, { present, others, submodules }, rules] = yield* Effect.all(
    [
      Status.read(checkout, indexed),
      Effect.flatMap(indexed, (index = []) => Listing.read(place, index)),
      Effect.flatMap(indexed, (index = []) => Effect.exit(Tracked.rules(checkout, index))),
    ],
    { concurrency: 3 },
  )

  // Git does not miss a file that it was told to assume unchanged.
  const there = new Set(present)
  status.deleted.push(
    ...status.index.flatMap((item) =>
      item.flag === "h" && item.mode !== Status.GITLINK && !there.has(item) ? item.path : [],
    ),
  )
  const differing = new Set(status.edited)
  const { edited = [], unchanged = [] } = Object.groupBy(present, (item) =>
    status.unknown || item.stage !== "0" || differing.has(item.path) ? "edited" : "unchanged",
  )
  const doubtful = new Set(
    unchanged.length > 0 ? yield* Tracked.doubtful(checkout, status, yield* rules, unchanged, record.checkedOut) : [],
  )
  const full = (items: readonly Status.Indexed[]): string[] => items.map((item) => Tree.under(folder, item.path))
  const found: Checkout[] = [
    {
      ...checkout,
      folder,
      status,
      moved,
      others,
      edited: full(edited),
      doubtful: full(unchanged.filter((item) => doubtful.has(item.path))),
      clean: full(unchanged.filter((item) => !doubtful.has(item.path))),
    },
  ]
  for (const { item, gitdir, head } of submodules) {
    const inner = { root: path.join(checkout.root, Bytes.text(item.path)), gitdir }
    found.push(...(yield* read(record, entry, inner, Tree.under(folder, item.path), head !== item.object)))
  }
  return found
})
