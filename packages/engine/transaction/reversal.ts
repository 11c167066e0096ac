export * as Reversal from "./reversal.js"

import { Effect, type Scope } from "effect"
import type { Stats } from "node:fs"
import { utimes } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse, some } from "../error.js"
import { Branch } from "../git/branch.js"
import { Checkout } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import { Objects } from "../git/objects.js"
import { Status } from "../git/status.js"
import { Journal } from "../store/journal.js"
import { Manifest } from "../store/manifest.js"
import { isCommit, type Steps } from "../store/steps.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Print } from "../system/print.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Facts } from "./facts.js"
import { IndexStep } from "./index-step.js"
import { RefStep } from "./ref-step.js"
import { Since } from "./since.js"
import { Swap } from "./swap.js"
import type { Transaction } from "./transaction.js"

// Takes back the steps of an operation that has ended. A rollback must succeed whatever it finds, but this can refuse:
// each file, index line and ref has to be as the operation left it. The old files are copied, so it can be done again.

type Step<A> = Effect.fn.Return<A, LifecycleError>

export interface Info {
  readonly journal: Journal.Info
  readonly steps: readonly Steps.Step[]
  /** The folders whose files, index or HEAD it changes. */
  readonly roots: readonly string[]
  /** Each ref's first and last value, the one that moved last first. */
  readonly refs: readonly RefStep.Move[]
  readonly followUp: FollowUp
}

/** Those of some files under `root` that only the operation's own follow-up has changed. They are moved aside too. */
export type FollowUp = (root: string, names: readonly string[]) => Effect.Effect<readonly string[], LifecycleError>

/** What changes in one folder. `placing` says under which folder each old file is. */
interface Plan {
  readonly root: string
  readonly aside: Map<string, Stats | undefined>
  readonly placing: Map<string, string>
  readonly index: IndexStep.Change[]
  /** The files that go aside though they have changed since, as the follow-up was running then. */
  readonly followed: readonly string[]
}

export function of(journal: Journal.Info, steps: readonly Steps.Step[], followUp: FollowUp): Info {
  const refs = new Map<string, RefStep.Move>()
  for (const step of steps) {
    if (step.type !== "ref" || step.to === undefined || step.name.startsWith(Manifest.NAMESPACE)) continue
    const key = step.name.startsWith("refs/") ? step.name : `${step.name} ${step.root}`
    const earlier = refs.get(key)
    if (earlier && step.from === step.to) continue
    refs.delete(key)
    refs.set(key, { ...step, to: step.to, from: earlier ? earlier.from : step.from })
  }
  const roots = new Set(steps.flatMap((step) => ("root" in step && step.root) || []))
  return { journal, steps, followUp, roots: [...roots], refs: [...refs.values()].toReversed() }
}

/** Refuses if something has changed since in the folders that pass a test, or in a branch that none has checked out. */
export const check = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  info: Info,
  test: (root: string) => boolean,
): Step<Plan[]> {
  for (const ref of info.refs) if (ref.root === null || test(ref.root)) yield* checkRef(tx, info, ref)
  return yield* Effect.forEach(info.roots.filter(test), (root) => plan(info, root))
})

/** Parts the branch that work lands on, with its checkout, from the rest. As in a land, it moves last. */
export function split(info: Info): [rest: Info, target: Info] {
  const branch = info.refs.find((ref) => ref.owes)
  const part = (wanted: boolean): Info => ({
    ...info,
    steps: info.steps.filter((step) => ("root" in step && step.root === branch?.root) === wanted),
    roots: info.roots.filter((root) => (root === branch?.root) === wanted),
    refs: info.refs.filter((ref) => (ref === branch) === wanted),
  })
  return [part(false), part(true)]
}

/** `owed` is what the operation owes once the branch that work lands on has moved. Returns notes. */
export const run = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  info: Info,
  owed: Steps.Owed[] = [],
): Effect.fn.Return<string[], LifecycleError, Scope.Scope> {
  const notes: string[] = []
  for (const checkout of info.roots.map(Checkout.at)) if (checkout) yield* IndexStep.lock(tx, checkout)
  for (const { root, aside, placing, index, followed } of yield* check(tx, info, () => true)) {
    const fill = async (to: string): Promise<void> => {
      const [made, now] = [new Set<string>(), new Date()]
      for (const [name, from] of placing) await Transfer.parents({ from, to }, name, made)
      await Tree.each([...placing], async ([name, from]) => {
        await Transfer.copy({ from, to }, name)
        // A build tool has seen the newer file, and goes by its time.
        if (aside.has(name) && (await Tree.stat(to, name))?.isFile()) await utimes(Bytes.file(to, name), now, now)
      })
    }
    // The next undo has to know the files that are right already, too. It would else leave a later change in one, which
    // may stand for a revert of what it commits again, or not give back one that git has discarded.
    const staying = index.flatMap(([name]) => (aside.has(name) || placing.has(name) ? [] : name))
    if (staying.length > 0 && !comesOrGoes(tx, info, root))
      yield* Swap.note(tx, root, staying, `seen-${tx.journal.steps.length}`)
    const old = `old-${tx.journal.steps.length}`
    if (aside.size + placing.size > 0)
      yield* Swap.run(tx, { root, aside: [...aside.keys()], judged: aside, old, fill: (to) => attempt(() => fill(to)) })
    // A person may have saved one of those at the same time.
    if (followed.length > 0)
      notes.push(
        `${some(followed.map(Bytes.text), 20)} changed while \`prepare\` ran, which is undone too. What was there is in ${path.join(yield* tx.side(root), old)}.`,
      )
    const checkout = Checkout.at(root)
    if (checkout) yield* IndexStep.run(tx, checkout, index, "refresh")
  }
  for (const { root, name, from, to, owes } of info.refs)
    yield* from === to
      ? tx.step({ type: "ref", root, name, from, to })
      : RefStep.move(tx, { root, name, from: to, to: from, owes: owes && owed }, RefStep.UNDO)
  for (const step of info.steps.toReversed()) {
    if (step.type === "config") yield* RefStep.configure(tx, step.branch, step.from)
    if (step.type === "fact") yield* Facts.set(tx, step.slug, step.file, step.from)
  }
  return notes
}, Effect.scoped)

/** A worktree that an undo brings back, or removes again, is compared as a whole. */
function comesOrGoes(tx: Transaction.Info, { steps }: Info, root: string): boolean {
  return [...tx.journal.steps, ...steps].some((step) => step.type === "add" && Paths.same(step.record.directory, root))
}

const checkRef = Effect.fnUntraced(function* (
  { repository }: Transaction.Info,
  { journal, refs }: Info,
  ref: RefStep.Move,
): Step<void> {
  const { root, name, from, to } = ref
  const label = name.startsWith("refs/") ? `The branch ${name.slice("refs/heads/".length)}` : `${name} in ${root}`
  const now = yield* RefStep.read(repository, ref)
  const was = isCommit(to) ? to.slice(0, 12) : undefined
  // Somebody has taken a land off the branch by hand, and may want its worktree back.
  const advice =
    now === from
      ? ` Run \`git merge --ff-only ${was}\` on it, and undo again.`
      : ` \`git log ${was}\` shows the commits that landed, which you can revert or cherry-pick.`
  const landed = ref.owes && (now === from || journal.kind === "land")
  if (now !== to)
    return yield* refuse(
      "conflict",
      `${label} has moved since.${was ? ` It was at ${was}.` : ""}${landed ? advice : ""}`,
    )
  if (!name.startsWith("refs/heads/")) return
  // The files of a checkout go with its branch, so the same one has to have it.
  const head = refs.find((other) => other.name === "HEAD" && [other.from, other.to].includes(`ref: ${name}`))
  const expected = head ? (head.to === `ref: ${name}` ? head.root : null) : from === to ? undefined : root
  const { checkedOutAt = null } = yield* Branch.find(repository, name.slice("refs/heads/".length))
  const own = root === null || Checkout.at(root)?.gitdir.includes(`${path.sep}modules${path.sep}`) !== true
  if (own && expected !== undefined && (checkedOutAt && Paths.key(checkedOutAt)) !== (expected && Paths.key(expected)))
    return yield* refuse(
      "conflict",
      `${label} is ${checkedOutAt ? `checked out in ${checkedOutAt} by now` : `no longer checked out in ${expected}`}. Switch back first.`,
    )
})

const plan = Effect.fnUntraced(function* (info: Info, root: string): Step<Plan> {
  const checkout = Checkout.at(root)
  if (checkout && !info.roots.includes(checkout.gitdir)) yield* checkout.atRest()
  for (const step of info.steps) if (step.type === "swap" && step.root === root) yield* checkCopies(info.journal, step)
  const { aside, placing, changed, blocking } = yield* attempt(() => files(info, root))
  const followed = (changed.size > 0 ? yield* info.followUp(root, [...changed]) : []).filter((name) => aside.has(name))
  for (const name of followed) changed.delete(name)
  const net = new Map<string, IndexStep.Change>()
  for (const step of info.steps)
    if (step.type === "index" && step.root === root)
      for (const [name, from, to] of step.changes) net.set(name, [name, to, net.get(name)?.[2] ?? from])
  const lines = checkout && net.size > 0 ? yield* IndexFile.byPath(checkout) : undefined
  const index = Array.from(net.values(), ([name, after, before]): IndexStep.Change => {
    const now = IndexStep.lines(lines?.get(name))
    if (![after.join(), before.join()].includes(now.join())) changed.add(name)
    return [name, now, before]
  })
  // Git backs out of a conflict to how HEAD has a path, and that is nobody's later work.
  if (checkout && changed.size > 0 && Array.from(net.values()).some(([, after]) => IndexStep.inConflict(after))) {
    const edited = new Set(Status.changed(yield* Status.read(checkout, "work")))
    for (const name of net.keys()) if (!edited.has(name) && !blocking.has(name)) changed.delete(name)
  }
  const restaged = index.filter(([, now, before]) => now.join() !== before.join())
  // A commit leaves the index as it is, but the old lines would then stand for a revert. A ref that moved is checked.
  const lock = info.journal.locks.findLast((item) => item.root === root)
  if (checkout && lock && restaged.length > 0 && !info.refs.some((ref) => ref.root === root)) {
    const committed = yield* Since.committed(checkout, lock)
    for (const [name] of restaged) if (committed(name)) changed.add(name)
  }
  const needed = IndexStep.objects(restaged.flatMap(([, , before]) => before))
  if (
    checkout &&
    !(yield* checkout.settings()).has("extensions.partialclone") &&
    (yield* Objects.present(checkout, needed)).length < needed.length
  )
    return yield* refuse("git", `Git no longer has all that was staged in ${root}.`)
  yield* refuseChanged(root, changed)
  return { root, aside, placing, index, followed }
})

/** An old file that has been taken away would pass for one that never was, and the file in its place would go. */
const checkCopies = Effect.fnUntraced(function* (journal: Journal.Info, step: Steps.Swap): Step<void> {
  const places = oldFolders(journal, step)
  const lost: string[] = []
  yield* attempt(() =>
    Tree.each(step.needed, async ({ name, print }) => {
      for (const old of places) if (print ? (await Print.at(old, name)) === print : await Tree.stat(old, name)) return
      lost.push(Bytes.text(name))
    }),
  )
  if (lost.length === 0) return
  const where = places[0] ?? Journal.folder(journal, step.old)
  const files = lost.toSorted()
  return yield* refuse(
    "conflict",
    `It needs what was kept of ${some(files, 20)} in ${where}, and that has been moved, edited or deleted. Put it back as it was, and undo again.`,
    files,
  )
})

/** Refuses if there are any such paths. */
export function refuseChanged(root: string, changed: ReadonlySet<string>): Effect.Effect<void, LifecycleError> {
  const names = [...changed].map(Bytes.text).toSorted()
  if (names.length === 0) return Effect.void
  const what = `In ${root}, ${some(names, 20)} ${names.length > 1 ? "have" : "has"} changed since.`
  return refuse("conflict", `${what} Keep a copy, take that change back, and undo again.`, names)
}

/** A step's old files may have moved from another disk to the operation's own folder. */
function oldFolders(journal: Journal.Info, { side, old }: Steps.Swap): string[] {
  return [side, Journal.folder(journal)].map((folder) => path.join(folder, old)).filter(Paths.exists)
}

async function files(
  { journal, steps }: Info,
  root: string,
): Promise<Pick<Plan, "aside" | "placing"> & { changed: Set<string>; blocking: Set<string> }> {
  // For each path: where the first old file is, if there was one, and the print that it had at the end.
  const net = new Map<string, { readonly old?: string | undefined; after: string }>()
  for (const step of steps) {
    if (step.type !== "swap" || step.root !== root) continue
    for (const old of oldFolders(journal, step))
      for (const name of step.aside)
        for (const leaf of await Tree.leaves(old, name))
          net.set(leaf, { old: net.has(leaf) ? net.get(leaf)?.old : old, after: Print.NONE })
    for (const [name, after] of step.placed) net.set(name, { old: net.get(name)?.old, after })
  }
  const result = {
    aside: new Map<string, Stats | undefined>(),
    placing: new Map<string, string>(),
    changed: new Set<string>(),
  }
  const real = new Set(await Swap.inside(root, [...net.keys()]))
  await Tree.each([...net], async ([name, { old, after }]) => {
    const stats = real.has(name) ? await Tree.stat(root, name) : undefined
    const [now, before] = [await Print.of(root, name, stats), old ? await Print.at(old, name) : Print.NONE]
    if (now === before) return
    // What a folder holds is judged file by file.
    const plain = (print: string): string => (print === Print.FOLDER ? Print.NONE : print)
    if (plain(now) !== plain(after)) result.changed.add(name)
    if (plain(now) || (after === Print.FOLDER && stats && (await Tree.children(root, name)).length === 0))
      result.aside.set(name, stats)
    if (old) result.placing.set(name, old)
  })
  const blocking = new Set(await Swap.obstacles(root, [...result.placing.keys()], new Set(result.aside.keys())))
  return { ...result, changed: result.changed.union(blocking), blocking }
}
