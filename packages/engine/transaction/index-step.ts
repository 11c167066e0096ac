export * as IndexStep from "./index-step.js"

import { Effect, type Scope } from "effect"
import { mkdir, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Checkout, type Head } from "../git/checkout.js"
import { Entry } from "../git/entry.js"
import { IndexFile } from "../git/index-file.js"
import { Trees } from "../git/trees.js"
import { Journal } from "../store/journal.js"
import type { Index } from "../store/steps.js"
import { Trash } from "../store/trash.js"
import { Bytes } from "../system/bytes.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Holds } from "./holds.js"
import type { Since } from "./since.js"
import type { Transaction } from "./transaction.js"

// An index changes path by path, so that taking a step back leaves what has been staged elsewhere since. Git works on a
// copy, which takes the index's place in one rename.

export type Change = Index["changes"][number]

/** Git tries each named path on each entry, so for more than these it is quicker to look at all files. */
const FEW = 50
const named = ["--pathspec-from-file=-", "--pathspec-file-nul"]

/** A path's lines as a journal has them. */
export function lines(found: readonly Omit<IndexFile.Line, "path">[] = []): string[] {
  return found.map(({ flag, mode, object, stage }) => `${stage === "0" ? flag : "M"} ${mode} ${object} ${stage}`)
}

/** Whether some lines are the sides of a conflict. */
export function inConflict(found: readonly string[]): boolean {
  return found.some((line) => line.startsWith("M "))
}

/** The blobs that some lines name. */
export function objects(found: readonly string[]): string[] {
  return found
    .map((line) => line.split(" "))
    .flatMap(([flag, mode, object = ""]) => (flag === "N" || mode === Trees.GITLINK ? [] : object))
}

/** Keeps git from changing a checkout until the scope closes. `known` spares asking git for its HEAD. */
export const lock = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  known?: Head,
): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  const { head } = known ?? (yield* checkout.head())
  yield* tx.hold(path.join(checkout.gitdir, "index.lock"), { locked: { root: checkout.root, head } })
})

/** Changes an index that the caller has locked, and whose files are in place. */
export const run = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  all: readonly Change[],
  always?: "refresh",
): Effect.fn.Return<void, LifecycleError> {
  // What was only staged is nowhere else. A path that keeps its lines is written down too, for `undo` to compare.
  const changes = all.filter(([, from, to]) => from.join() !== to.join())
  const keep = Effect.gen(function* () {
    if (!changes.some(([, from]) => from.length > 0) || Entry.common(checkout.gitdir) !== tx.repository.common) return
    const { head } = yield* checkout.head()
    yield* tx.keep(objects(changes.flatMap(([, from]) => from)), head ? [`${head}^{tree}`] : [])
  })
  if (all.length === 0 && !always) return
  // A path that keeps its lines may have a new file, whose time git has to note.
  const touched = all.flatMap(([name, , to]) => (ordinary(to) ? name : []))
  const drafted = prepare(
    tx,
    checkout,
    changes.map(([name, , to]) => [name, to]),
    always || touched.length > FEW ? undefined : touched,
  )
  // Neither may interrupt the other, or it could still be writing during the rollback.
  const [kept, file] = yield* Effect.all([Effect.exit(keep), Effect.exit(drafted)], { concurrency: 2 })
  yield* Effect.andThen(kept, file)
  if (all.length > 0) yield* tx.step({ type: "index", root: checkout.root, changes: [...all] })
  yield* install(checkout, yield* file)
})

/** Takes back the paths that are as the step left them, and have not been committed. */
export const revert = Effect.fnUntraced(function* (
  journal: Journal.Info,
  { root, changes }: Index,
  since: Since.Info,
): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  const checkout = Checkout.at(root)
  if (!checkout) return yield* refuse("missing", `${root} is not there`)
  const now = yield* IndexFile.byPath(checkout)
  const ours = changes.filter(
    ([name, from, to]) =>
      from.join() !== to.join() && lines(now.get(name)).join() === to.join() && !since.committed(name),
  )
  if (ours.length === 0) return
  const file = path.join(checkout.gitdir, "index.lock")
  yield* Holds.take(journal, file, journal.holds.get(file) ?? "")
  const wanted = ours.map(([name, from]) => [name, from] as const)
  yield* install(checkout, yield* prepare(journal, checkout, wanted))
}, Effect.scoped)

/** Has git note the files' new times, which it would otherwise take for changes until somebody ran `git status`. */
export const refresh = Effect.fnUntraced(function* (
  journal: Journal.Info,
  root: string,
): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  const checkout = Checkout.at(root)
  const file = path.join(checkout?.gitdir ?? "", "index.lock")
  const text = journal.holds.get(file)
  if (!checkout || !text) return
  yield* Holds.take(journal, file, text)
  yield* install(checkout, yield* prepare(journal, checkout, []))
}, Effect.scoped)

function ordinary(found: readonly string[]): boolean {
  return found.length === 1 && /^H .* 0$/.test(found.join())
}

function install(checkout: Checkout, file: string): Effect.Effect<void, LifecycleError> {
  return attempt(() => Transfer.renameHeld(file, path.join(checkout.gitdir, "index")))
}

/** Makes the new index beside the real one. Git notes the times of the `touched` files, or else of all. */
const prepare = Effect.fnUntraced(function* (
  { repository, id }: Journal.Key,
  checkout: Checkout,
  wanted: readonly (readonly [name: string, lines: readonly string[]])[],
  touched?: readonly string[],
): Effect.fn.Return<string, LifecycleError> {
  const file = Trash.place(repository, id)
  const copy = yield* IndexFile.copy(checkout, file)
  const quiet = [...(yield* checkout.withoutHooks()), "-c", "core.fsmonitor=false"]
  const draft: IndexFile.Draft = (args, options) => copy([...quiet, ...args], options)
  const all = wanted.flatMap(([name, found]) =>
    found.map((line) => ({ name, flag: line.charAt(0), rest: line.slice(2) })),
  )
  const flagged = (pattern: RegExp): string[] => all.flatMap(({ name, flag }) => (pattern.test(flag) ? name : []))
  const added = all.flatMap(({ name, flag, rest }) => (flag === "N" ? [] : `${rest}\t${name}`))
  // One ordinary line replaces all that its path had.
  const going = wanted.flatMap(([name, found]) => (ordinary(found) ? [] : name))
  yield* IndexFile.each(draft, ["--force-remove", "--stdin"], going)
  yield* IndexFile.each(draft, ["--index-info"], added)
  yield* IndexFile.each(draft, ["--skip-worktree", "--stdin"], flagged(/s/i))
  yield* IndexFile.each(draft, ["--assume-unchanged", "--stdin"], flagged(/[a-z]/))
  const announced = all.filter(({ flag }) => flag === "N")
  if (announced.length > 0) {
    // Git announces only a file that is there, and in a rollback the real ones come back later.
    const stand = new Checkout(checkout.gitdir, `${file}.files`)
    yield* attempt(async () => {
      for (const { name, rest } of announced) {
        await mkdir(Bytes.file(stand.root, path.posix.dirname(name)), { recursive: true })
        await writeFile(Bytes.file(stand.root, name), "", { mode: rest.startsWith("100755") ? 0o700 : 0o600 })
      }
    })
    const add = ["--literal-pathspecs", "add", "-N", "--force", "--sparse", ...named]
    yield* stand.git([...quiet, ...add], { ...Bytes.input(flagged(/N/)), env: { GIT_INDEX_FILE: file } })
  }
  const noting = touched?.length
    ? draft(["--literal-pathspecs", "add", "--refresh", "--sparse", ...named], { ...Bytes.input(touched), group: true })
    : draft(["update-index", "-q", "--unmerged", "--ignore-missing", "--ignore-submodules", "--refresh"], {
        group: true,
      })
  // A filter that fails here only leaves git to look at that file again.
  yield* Effect.ignore(noting)
  yield* attempt(() => Tree.sync(file))
  return file
})
