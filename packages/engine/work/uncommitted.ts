export * as Uncommitted from "./uncommitted.js"

import { Effect, type Scope } from "effect"
import type { Stats } from "node:fs"
import { utimes } from "node:fs/promises"
import { attempt, type LifecycleError, refuse, some } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import { Status } from "../git/status.js"
import { Trees } from "../git/trees.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Disposable } from "../inventory/disposable.js"
import { Here } from "../inventory/here.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Advance } from "../transaction/advance.js"
import { IndexStep } from "../transaction/index-step.js"
import { Swap } from "../transaction/swap.js"
import type { Transaction } from "../transaction/transaction.js"

// Takes one checkout's uncommitted changes to another. The files are copied as they are, since a filter may hide a part
// of one from git.

/** A checkout's changes, less what `setup` wrote. Names are in the form of `Bytes`. */
export interface Info {
  readonly checkout: Checkout
  /** Undefined for a checkout that is no worktree of ours. */
  readonly slug: string | undefined
  readonly status: Status.Info
  readonly names: readonly string[]
  /** Submodules and other repositories inside, and folders that tools make. Those stay where they are. */
  readonly left: readonly string[]
}

export const read = Effect.fnUntraced(function* (tx: Transaction.Info, root: string): Host.Steps<Info> {
  const checkout = yield* Checkout.open(root)
  const status = yield* Status.read(checkout, "work")
  if (status.unmerged.length > 0) return yield* checkout.refuseUnfinished(status.unmerged.map(Bytes.text))
  const here = yield* Here.find(root)
  const slug = here?.entry.directory === root ? here.record?.slug : undefined
  const written = slug ? yield* Changes.bySetup(tx.repository, slug, root) : new Set()
  const disposable = Disposable.rule((yield* Host.Service).options.disposable)
  const made = Disposable.holding({ root, disposable }, status.untracked)
  const links = status.staged.flatMap(({ name, from, to }) =>
    [from?.mode, to?.mode].includes(Trees.GITLINK) ? name : [],
  )
  const apart = new Set([...status.submodules, ...links, ...status.untracked.filter((name) => name.endsWith("/"))])
  const names = Status.changed(status).filter((name) => !written.has(name) && !apart.has(name) && !made.has(name))
  return { checkout, slug, status, names, left: [...apart] }
})

/** The tree of a checkout's files as they are now. */
export const tree = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { checkout, status, names }: Info,
): Effect.fn.Return<string, LifecycleError> {
  const draft = yield* IndexFile.copy(checkout, tx.temp())
  const fresh = new Set(status.untracked).intersection(new Set(names))
  return yield* IndexFile.add(draft, [...status.edited, ...fresh], status.deleted)
})

/** Copies or moves them. As with `git switch`, each of those files has to be the same in both checkouts' commits. */
export const carry = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  from: Info,
  to: Checkout,
  how: "copy" | "move",
): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  const { checkout: source, names } = from
  if (names.length === 0) return
  if (how === "move") yield* Effect.andThen(source.atRest(), IndexStep.lock(tx, source))
  yield* IndexStep.lock(tx, to)
  const [{ head: ours }, { head: theirs }] = [yield* source.head(), yield* to.head()]
  if (!ours || !theirs) return yield* refuse("invalid", "There is no commit yet.")
  const wanted = new Set(names)
  const apart = (yield* Trees.diff(to, ours, theirs)).flatMap(({ name }) => (wanted.has(name) ? Bytes.text(name) : []))
  if (apart.length > 0)
    return yield* refuse(
      "conflict",
      `The changes to ${some(apart, 20)} cannot go along, as the two checkouts are at commits that differ there.`,
      apart,
    )

  const committed = yield* Trees.files(to, theirs)
  const tracked = names.filter((name) => committed.has(name))
  const [lines, own] = [yield* IndexFile.byPath(source), yield* IndexFile.byPath(to)]
  const stats = new Map<string, Stats | undefined>()
  yield* attempt(async () =>
    Tree.each(await Swap.inside(source.root, names), async (name) =>
      stats.set(name, await Tree.stat(source.root, name)),
    ),
  )
  const present = names.filter((name) => stats.get(name)?.isDirectory() === false)
  const aside = yield* Advance.clear(
    tx,
    to,
    tracked.map((name) => ({ name, from: committed.get(name) })),
  )
  const fresh = yield* attempt(() =>
    Swap.inside(
      to.root,
      present.filter((name) => !committed.has(name)),
    ),
  )
  const blocked = [
    ...fresh.filter((name) => Paths.exists(Bytes.file(to.root, name)) && !Paths.isDirectory(Bytes.file(to.root, name))),
    ...names.filter((name) => !Trees.same(own.get(name)?.[0], committed.get(name))),
    ...(yield* attempt(() => Swap.obstacles(to.root, present, new Set(aside.keys())))),
  ].map(Bytes.text)
  if (blocked.length > 0)
    return yield* refuse("dirty", `It would overwrite changes to ${some(blocked, 20)} in ${to.root}.`, blocked)

  const copy = async (folder: string): Promise<void> => {
    const now = new Date()
    await Transfer.copyAll({ from: source.root, to: folder }, present)
    await Tree.each(present, async (name) => {
      // A build tool may have seen the file that this replaces, and goes by its time.
      if (stats.get(name)?.isFile()) await utimes(Bytes.file(folder, name), now, now)
    })
  }
  yield* Swap.run(tx, {
    root: to.root,
    aside: [...aside.keys()],
    judged: aside,
    source: how === "move" ? source.root : undefined,
    fill: (folder) => attempt(() => copy(folder)),
  })
  const change = (a: typeof lines, b: typeof lines): IndexStep.Change[] =>
    names.map((name) => [name, IndexStep.lines(a.get(name)), IndexStep.lines(b.get(name))])
  yield* IndexStep.run(tx, to, change(own, lines))
  if (how === "copy") return
  yield* refuseLoss(from, to, { present, tracked })
  // A file that has been saved again since it was copied fails this step.
  const copied = new Map(present.map((name) => [name, stats.get(name)]))
  yield* Advance.place(
    tx,
    source,
    copied,
    tracked.map((name) => ({ name, to: committed.get(name) })),
  )
  yield* IndexStep.run(tx, source, change(lines, own))
}, Effect.scoped)

/** Refuses a move that would cost an ignored file, once `to` has the files and so the rules that came with them. */
const refuseLoss = Effect.fnUntraced(function* (
  { checkout: { root }, status }: Info,
  to: Checkout,
  { present, tracked }: Record<"present" | "tracked", readonly string[]>,
): Effect.fn.Return<void, LifecycleError> {
  const moved = new Set(present)
  const blocked = (yield* attempt(() => Swap.obstacles(root, tracked, moved))).map(Bytes.text)
  if (blocked.length > 0)
    return yield* refuse(
      "dirty",
      `In ${root}, ${some(blocked, 20)} would be in the way of a committed file. Move that first.`,
      blocked,
    )
  const fresh = status.untracked.filter((name) => moved.has(name))
  const ignored = (fresh.length > 0 ? yield* to.ignored(fresh) : []).map(Bytes.text)
  if (ignored.length > 0)
    return yield* refuse(
      "review",
      `The worktree ignores ${some(ignored, 20)}, which would never land and would be removed with it. In ${root}, ignore that too, or \`git add\` it.`,
      ignored,
    )
})
