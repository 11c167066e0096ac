export * as Review from "./review.js"

import { Effect } from "effect"
import { mkdir, readFile, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import type { Repository } from "../git/repository.js"
import type { Status } from "../git/status.js"
import { Trees } from "../git/trees.js"
import { Disposable } from "../inventory/disposable.js"
import { logged } from "../report.js"
import type { Record } from "../store/record.js"
import { Writes } from "../store/writes.js"
import { Bytes } from "../system/bytes.js"
import { Tree } from "../system/tree.js"
import type { Transaction } from "../transaction/transaction.js"
import type { Start } from "./start.js"
import { Withheld } from "./withheld.js"

// Which new files may not leave a worktree until somebody has said so with `git add`.

const LARGE_BYTES = 5 * 1024 ** 2

const sample = /[._-](example|sample|template|tmpl|dist|defaults?|schema)(\.|$)|\.pub$/i
const secretNames = new RegExp(
  [
    String.raw`^\.env([._-].*)?$|\.env$|^\.dev\.vars$`,
    String.raw`^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$|\.(key|p12|pfx|ppk|jks|keystore|kdbx|tfstate)$`,
    String.raw`^[._](netrc|pgpass|pypirc|htpasswd|git-credentials)$`,
    String.raw`^\.?(secrets?|credentials?|creds|service[-_]?account.*|client_secret.*)(\.local)?(\.(json|ya?ml|toml|ini|txt))?$`,
  ].join("|"),
  "i",
)
const secretText = new RegExp(
  [
    String.raw`-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\r?\n|\\n)`,
    String.raw`\b(AKIA|ASIA)(?!\w*EXAMPLE)[A-Z0-9]{16}\b`,
    String.raw`\b(gh[pousr]_|npm_)[A-Za-z0-9]{36}\b|\bgithub_pat_\w{60}|\bglpat-[\w-]{20}`,
    String.raw`\bxox[abprs]-\d[\w-]{20}|\b[sr]k_live_[A-Za-z0-9]{20}|\bsk-(ant|proj)-[\w-]{40}|\bAIza[\w-]{35}`,
    String.raw`:_authToken=(?!\$)\S{16}`,
  ].join("|"),
)

const causes = {
  setup: "it changed while `setup` ran",
  check: "it was written while the check ran",
  prepare: "`setup` made it, and it changed while `prepare` ran",
  teardown: "it changed while `teardown` ran",
  ignored: "git ignored it until `.gitignore` changed",
  untracked: "this worktree stopped tracking it",
  forgotten: "git's reflog does not go back far enough to show whether it was kept out of git",
}

/** Why each file or folder needs a look, by its name in the form of `Bytes`. A folder has a slash at its end. */
export type Found = Map<string, string>

export interface Input {
  readonly checkout: Checkout
  readonly record: Record.Info & { readonly head: string }
  readonly place: Disposable.Place
  readonly status: Status.Info
  readonly start: Start.Info
  /** The tree of its HEAD, and the commit that the work is to go on. */
  readonly committed: string
  readonly tip: string
  /** The files that `setup` made, and that differ from that only as a formatter would make them. */
  readonly formatted: ReadonlySet<string>
}

/** Sorts some untracked files into those that need a look and the rest. */
export const sort = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  input: Input,
  names: readonly string[],
): Effect.fn.Return<{ readonly review: Found; readonly plain: string[] }, LifecycleError> {
  const { checkout, record, place, status } = input
  const review: Found = new Map()
  const made = Disposable.holding(place, names)
  const files = names.filter((name) => {
    const folder = made.get(name)
    if (folder) review.set(`${folder}/`, "tools make it again")
    else if (name.endsWith("/")) review.set(name, "it is a repository of its own")
    return !folder && !name.endsWith("/")
  })
  const { doubted = [] } = (yield* Writes.store.read(tx.repository, record.slug)) ?? {}
  const unstaged = new Set([...status.edited, ...status.deleted])
  const tracked = doubted.filter(({ name, object }) => object && unstaged.has(name))
  const index = tracked.length > 0 ? yield* IndexFile.byPath(checkout) : undefined
  for (const { name, cause, object } of tracked)
    if (index?.get(name)?.[0]?.object === object) review.set(name, `${causes[cause]}; \`git diff\` shows how`)
  if (files.length === 0) return { review, plain: [] }

  const withheld = yield* Withheld.read(tx.repository, checkout, record, input.start)
  const dropped = new Set([...withheld.untracked, ...status.staged.flatMap(({ name, to }) => (to ? [] : name))])
  const ignored = yield* ignoredElsewhere(tx, input, withheld, files)
  const marked = new Map(doubted.flatMap(({ name, cause, object }) => (object ? [] : [[name, causes[cause]]])))
  for (const name of input.formatted) marked.set(name, "`setup` made it, and only its formatting has changed")
  yield* attempt(() =>
    Tree.each(files, async (name) => {
      const why =
        (await content(place.root, name)) ??
        ignored.get(name) ??
        marked.get(name) ??
        (dropped.has(name) ? causes.untracked : await older(place.root, name, withheld.forgotten))
      if (why) review.set(name, why)
    }),
  )
  // An update, `git gc` or saving the file anew may wipe these signs. A preview has no claim, and so writes nothing.
  if (tx.journal.record?.slug === record.slug)
    for (const cause of ["ignored", "untracked", "forgotten"] as const) {
      const found = files.filter((name) => review.get(name) === causes[cause] && !marked.has(name))
      yield* mark(tx.repository, record.slug, checkout, found, cause).pipe(logged("Could not note what needs a look"))
    }
  return { review, plain: files.filter((name) => !review.has(name)) }
})

/** Whether a file says what git ignores. */
export function isRules(name: string): boolean {
  return path.posix.basename(name) === ".gitignore"
}

/** Has some files need a look until they are staged. */
export const mark = Effect.fnUntraced(function* (
  repository: Repository.Info,
  slug: string,
  checkout: Checkout,
  names: readonly string[],
  cause: keyof typeof causes,
): Effect.fn.Return<void, LifecycleError> {
  if (names.length === 0) return
  const writes = yield* Writes.store.read(repository, slug)
  const index = yield* IndexFile.byPath(checkout)
  const all = [
    ...(writes?.doubted ?? []),
    ...names.map((name) => ({ name, cause, object: index.get(name)?.[0]?.object })),
  ]
  const doubted = [...new Map(all.map((item) => [`${item.object} ${item.name}`, item])).values()]
  yield* Writes.store.write(repository, slug, { ...writes, doubted }, "synced")
})

/** Has some files go on needing a look, now that an update has changed what the index has for them. */
export const renew = Effect.fnUntraced(function* (
  repository: Repository.Info,
  slug: string,
  checkout: Checkout,
  names: readonly string[],
): Effect.fn.Return<void, LifecycleError> {
  const { doubted = [] } = (names.length > 0 && (yield* Writes.store.read(repository, slug))) || {}
  for (const [cause, items] of Map.groupBy(doubted, (item) => item.cause))
    yield* mark(
      repository,
      slug,
      checkout,
      items.map(({ name }) => name).filter((name) => names.includes(name)),
      cause,
    )
})

/** Refuses if anything needs a look. */
export function refuseAny(found: Found): Effect.Effect<void, LifecycleError> {
  if (found.size === 0) return Effect.void
  const names = [...found.keys()].toSorted()
  const lines = names.slice(0, 20).map((name) => `\n  ${Bytes.text(name).replaceAll("\n", "\\n")}: ${found.get(name)}`)
  const more = names.length > 20 ? `\n  and ${names.length - 20} more` : ""
  const advice = "Run `git add` on those that should land. Delete or revert the others, or have git ignore them."
  return refuse("review", `Some files need a look:${lines.join("")}${more}\n${advice}`, names.map(Bytes.text))
}

async function content(root: string, name: string): Promise<string | undefined> {
  const [stats, base] = [await Tree.stat(root, name), path.posix.basename(name)]
  if (secretNames.test(base) && !sample.test(base)) return "its name is that of a secret"
  if (!stats?.isFile()) return undefined
  if (stats.size > LARGE_BYTES) return "it is over 5 MiB"
  const bytes = await readFile(Bytes.file(root, name))
  // Windows PowerShell writes UTF-16, with a zero byte beside each letter.
  return secretText.test(bytes.toString("latin1").replaceAll("\0", "")) ? "it holds a key or a token" : undefined
}

async function older(root: string, name: string, forgotten: number): Promise<string | undefined> {
  const stats = forgotten > 0 ? await Tree.stat(root, name) : undefined
  // A file system without birth times gives 0.
  const old = stats && Math.min(stats.mtimeMs, stats.birthtimeMs || Infinity) < forgotten
  return old ? causes.forgotten : undefined
}

/** Those of some files that other rules than the worktree's own would ignore. */
const ignoredElsewhere = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { checkout, place, status, start, committed, tip }: Input,
  { ignoring }: Withheld.Info,
  names: readonly string[],
): Effect.fn.Return<Found, LifecycleError> {
  const found: Found = new Map()
  const rules = new Set(["", ...Tree.parents(names)].map((folder) => Tree.under(folder, ".gitignore")))
  const ask = Effect.fnUntraced(function* (
    why: string,
    fill: (folder: string) => Effect.Effect<unknown, LifecycleError>,
  ) {
    const stand = new Checkout(checkout.gitdir, tx.temp())
    yield* Effect.andThen(
      attempt(() => mkdir(stand.root)),
      fill(stand.root),
    )
    for (const name of yield* stand.ignored(names)) found.set(name, why)
  })

  const read = (root: string, name: string): Promise<string> =>
    readFile(Bytes.file(root, name), "latin1").catch(() => "")
  const [own, source] = yield* attempt(() =>
    Promise.all([place.root, place.source].map((root) => Promise.all(Array.from(rules, (name) => read(root, name))))),
  )
  if (own?.join("\0") !== source?.join("\0"))
    yield* ask("the source checkout ignores it", (folder) =>
      attempt(() =>
        Tree.each([...[...rules].entries()], async ([at, name]) => {
          await mkdir(Bytes.file(folder, path.posix.dirname(name)), { recursive: true })
          await writeFile(Bytes.file(folder, name), source?.[at] ?? "", "latin1")
        }),
      ),
    )
  const edited = [
    ...status.edited,
    ...status.deleted,
    ...status.untracked,
    ...status.staged.map(({ name }) => name),
  ].some((name) => rules.has(name))
  for (const [tree, why] of [
    ...ignoring.map((commit) => [commit, causes.ignored] as const),
    [start.tree, "it was ignored when the work began"],
    [tip, "the target branch ignores it"],
  ] as const) {
    if (!edited && !(yield* Trees.diff(checkout, committed, tree)).some(({ name }) => rules.has(name))) continue
    const files = [...(yield* Trees.files(checkout, tree))].flatMap(([name, to]) =>
      rules.has(name) ? { name, to } : [],
    )
    yield* ask(why, (folder) => IndexFile.render(checkout, tx.temp(), files, folder))
  }
  return found
})
