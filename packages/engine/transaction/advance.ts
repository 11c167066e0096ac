export * as Advance from "./advance.js"

import { Effect, type Scope } from "effect"
import type { Stats } from "node:fs"
import { mkdir, readFile } from "node:fs/promises"
import { attempt, type LifecycleError, refuse, some } from "../error.js"
import type { Checkout, Head } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import { Trees } from "../git/trees.js"
import { Bytes } from "../system/bytes.js"
import { Print } from "../system/print.js"
import { Tree } from "../system/tree.js"
import { IndexStep } from "./index-step.js"
import { Swap } from "./swap.js"
import type { Transaction } from "./transaction.js"

// Takes a checkout's files and index from one tree to another, as `git checkout` would. A file is replaced only if its
// bytes are those of the old tree. Git's word that it is unchanged is not enough, since a filter may hide a part of it.

export interface Input {
  readonly checkout: Checkout
  /** What it must still have checked out. */
  readonly head: Head
  readonly files: readonly Trees.Change[]
  readonly index: readonly Trees.Change[]
  /** The checkout whose uncommitted work the new files are. */
  readonly source?: string
  /** Paths that are left in conflict, with their sides. */
  readonly conflicts?: Trees.Merged["conflicts"] | undefined
  /** What an earlier operation of ours left at some paths. That may be replaced too. */
  readonly ours?: ReadonlyMap<string, { readonly print: string; readonly to?: Trees.Item | undefined }> | undefined
}

interface Plan {
  readonly aside: Map<string, Stats | undefined>
  readonly placing: Trees.Change[]
  readonly index: IndexStep.Change[]
}

/** Refuses if something is in the way, and changes nothing. */
export function check(tx: Transaction.Info, input: Input): Effect.Effect<void, LifecycleError> {
  return Effect.asVoid(plan(tx, input))
}

/** The files to move aside so that some paths are free. It refuses if one is not as its `from` has it. */
export function clear(
  tx: Transaction.Info,
  checkout: Checkout,
  files: readonly Trees.Change[],
): Effect.Effect<Plan["aside"], LifecycleError> {
  return Effect.map(plan(tx, { checkout, files, index: [] }), ({ aside }) => aside)
}

/** Changes the files and the index, and runs `refs` before git may work there again. */
export const run = Effect.fn("Worktree.advance")(function* (
  tx: Transaction.Info,
  input: Input,
  refs: Effect.Effect<void, LifecycleError> = Effect.void,
): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  const { checkout, head } = input
  yield* IndexStep.lock(tx, checkout, head)
  const [now, { aside, placing, index }] = yield* Effect.all([checkout.head(), plan(tx, input)], { concurrency: 2 })
  if (now.head !== head.head || now.branch !== head.branch)
    return yield* refuse("busy", `Somebody has just committed or switched branches in ${checkout.root}. Try again.`)
  yield* place(tx, checkout, aside, placing, input.source)
  yield* IndexStep.run(tx, checkout, index)
  yield* refs
}, Effect.scoped)

/** Moves some files aside, each as it was judged, and has git write others. */
export const place = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  aside: ReadonlyMap<string, Stats | undefined>,
  placing: readonly Trees.Change[],
  source?: string,
): Effect.fn.Return<void, LifecycleError> {
  // Git reads the attributes from the checkout, so the new ones have to be there before it writes the other files.
  for (const first of [true, false]) {
    const due = (name: string): boolean => /(^|\/)\.gitattributes$/.test(name) === first
    const [judged, fresh] = [new Map([...aside].filter(([name]) => due(name))), placing.filter(({ name }) => due(name))]
    if (judged.size + fresh.length > 0)
      yield* Swap.run(tx, {
        root: checkout.root,
        aside: [...judged.keys()],
        judged,
        source,
        fill: (folder) => render(tx, checkout, fresh, folder),
      })
  }
})

/** Has git write the `to` of some paths under a folder. */
export function render(
  tx: Transaction.Info,
  checkout: Checkout,
  changes: readonly Trees.Change[],
  folder: string,
): Effect.Effect<void, LifecycleError> {
  const { links = [], files = [] } = Object.groupBy(changes, ({ to }) =>
    to?.mode === Trees.GITLINK ? "links" : "files",
  )
  const empty = attempt(() => Tree.each(links, ({ name }) => mkdir(Bytes.file(folder, name), { recursive: true })))
  // A filter may go to the network.
  return Effect.andThen(tx.wait(IndexFile.render(checkout, tx.temp(), files, folder)), empty)
}

const plan = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  input: Omit<Input, "head">,
): Effect.fn.Return<Plan, LifecycleError> {
  const { checkout, ours } = input
  const { root } = checkout
  const lines = yield* IndexFile.byPath(checkout, [
    ...new Set([...input.files, ...input.index].map(({ name }) => name)),
    ...(input.conflicts?.keys() ?? []),
  ])
  const added = new Map(
    [...input.files, ...input.index].flatMap((change) =>
      change.to && !lines.has(change.name) ? [[change.name, change]] : [],
    ),
  )
  const outside = yield* IndexFile.outside(checkout, tx.temp(), [...added.values()])
  const hidden = (name: string): boolean => outside.has(name) || IndexFile.skipped(lines.get(name)?.[0])
  const indexed = new Set(input.index.map(({ name }) => name))
  const blocked = new Set<string>()

  const index = input.index.map(({ name, from, to }): IndexStep.Change => {
    const [line, ...more] = lines.get(name) ?? []
    const staged = line?.flag === "N" ? undefined : line
    const known = [from, to, ...(ours?.has(name) ? [ours.get(name)?.to] : [])]
    if (more.length > 0 || !known.some((item) => Trees.same(item, staged))) blocked.add(name)
    const flag = outside.has(name) ? "S" : (staged?.flag ?? "H")
    return [name, IndexStep.lines(lines.get(name)), IndexStep.lines(to && [{ ...to, flag, stage: "0" }])]
  })
  const sides = Array.from(input.conflicts ?? [], ([name, stages]): IndexStep.Change => [
    name,
    IndexStep.lines(lines.get(name)),
    stages.map((stage) => `M ${stage}`),
  ])

  const real = new Set(
    yield* attempt(() =>
      Swap.inside(
        root,
        input.files.map(({ name }) => name),
      ),
    ),
  )
  const stats = new Map<string, Stats | undefined>()
  yield* attempt(() => Tree.each([...real], async (name) => stats.set(name, await Tree.stat(root, name))))
  const isFile = (name: string): boolean => stats.get(name)?.isDirectory() === false
  // Where case is ignored, the two names of a rename lead to one file, which is judged under the old name.
  const key = (name: string): string => `${stats.get(name)?.ino} ${Bytes.text(name).normalize().toLowerCase()}`
  const going = new Set(input.files.flatMap(({ name, to }) => (!to && isFile(name) ? key(name) : [])))
  for (const { name, from } of input.files) if (!from && isFile(name) && going.has(key(name))) stats.delete(name)

  const states = yield* judge(
    tx,
    input,
    input.files.filter(({ name }) => isFile(name)),
    stats,
  )
  const result: Plan = {
    aside: new Map(),
    placing: [],
    index: [...index.filter(([name]) => !input.conflicts?.has(name)), ...sides],
  }
  for (const change of input.files) {
    const { name, from, to } = change
    const state = states.get(name)
    if (state === "done" || (!state && hidden(name) && indexed.has(name) && !input.conflicts?.has(name))) continue
    const deleted =
      !state && !hidden(name) && from && from.mode !== Trees.GITLINK && to && ours?.get(name)?.print !== Print.NONE
    if (state === "theirs" || deleted) blocked.add(name)
    if (!indexed.has(name) && !hidden(name) && !input.conflicts?.has(name))
      result.index.push([name, IndexStep.lines(lines.get(name)), IndexStep.lines(lines.get(name))])
    if (state) result.aside.set(name, stats.get(name))
    if (to && !(to.mode === Trees.GITLINK && stats.get(name)?.isDirectory())) result.placing.push(change)
    // Like git, it leaves a submodule that has files.
    if (
      !to &&
      from?.mode === Trees.GITLINK &&
      stats.get(name)?.isDirectory() &&
      (yield* attempt(() => Tree.children(root, name))).length === 0
    )
      result.aside.set(name, undefined)
  }
  const placing = result.placing.map(({ name }) => name)
  for (const name of yield* attempt(() => Swap.obstacles(root, placing, new Set(result.aside.keys()))))
    blocked.add(name)
  if (blocked.size === 0) return result
  const files = [...blocked].map(Bytes.text).toSorted()
  return yield* refuse(
    "dirty",
    `It would overwrite changes to ${some(files, 20)} in ${root}. Move them away, or commit those that belong in git.`,
    files,
  )
})

/** Whether each file is as the old tree has it, as the new one has it, or holds something of somebody's own. */
const judge = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { checkout, ours }: Pick<Input, "checkout" | "ours">,
  changes: readonly Trees.Change[],
  stats: ReadonlyMap<string, Stats | undefined>,
): Effect.fn.Return<Map<string, "old" | "done" | "theirs">, LifecycleError> {
  const { root } = checkout
  const modes = (yield* checkout.enabled("core.filemode", true)) && process.platform !== "win32"
  const equal = (left = "", right = ""): boolean => (modes ? left === right : left.slice(7) === right.slice(7))
  const prints = yield* attempt(() =>
    Print.all(
      root,
      changes.map(({ name }) => name),
    ),
  )
  const states = new Map<string, "old" | "done" | "theirs">()
  for (const { name, from, to } of changes) {
    const algorithm = Trees.algorithm((from ?? to)?.object ?? "")
    const raw =
      algorithm === "sha1" ? prints.get(name) : yield* attempt(() => Print.of(root, name, stats.get(name), algorithm))
    const is = (item?: Trees.Item): boolean => !!item && equal(raw, `${item.mode} ${item.object}`)
    states.set(name, is(to) ? "done" : is(from) || ours?.get(name)?.print === prints.get(name) ? "old" : "theirs")
  }
  // The others may only differ as git converts them.
  for (const [side, state] of [
    ["from", "old"],
    ["to", "done"],
  ] as const) {
    const doubtful = changes.flatMap((change) =>
      states.get(change.name) === "theirs" && change[side] ? { name: change.name, to: change[side] } : [],
    )
    if (doubtful.length === 0) continue
    const folder = tx.temp()
    yield* render(tx, checkout, doubtful, folder)
    const written = yield* attempt(() =>
      Print.all(
        folder,
        doubtful.map(({ name }) => name),
      ),
    )
    for (const { name, to } of doubtful) {
      const [now, then] = [prints.get(name) ?? "", written.get(name) ?? ""]
      if (
        equal(now, then) ||
        (side === "from" &&
          equal(now.slice(0, 6), then.slice(0, 6)) &&
          (yield* onlyLineEnds(checkout, folder, name, to)))
      )
        states.set(name, state)
    }
  }
  return states
})

/** Whether a file differs from git's own copy only in line endings that git was told to disregard. */
const onlyLineEnds = Effect.fnUntraced(function* (
  checkout: Checkout,
  folder: string,
  name: string,
  item: Trees.Item,
): Effect.fn.Return<boolean, LifecycleError> {
  if (!item.mode.startsWith("100") || !(yield* attempt(() => Tree.stat(checkout.root, name)))?.isFile()) return false
  const text = async (root: string): Promise<string> =>
    (await readFile(Bytes.file(root, name), "latin1")).replaceAll("\r\n", "\n")
  if (yield* attempt(async () => (await text(checkout.root)) !== (await text(folder)))) return false
  return (yield* checkout.git(["hash-object", "--", Bytes.text(name)])) === item.object
})
