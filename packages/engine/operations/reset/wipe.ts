export * as Wipe from "./wipe.js"

import { Effect, type Scope } from "effect"
import type { Stats } from "node:fs"
import path from "node:path"
import { attempt, refuse } from "../../error.js"
import { type Checkout, type Head, unfinished } from "../../git/checkout.js"
import { IndexFile } from "../../git/index-file.js"
import { Submodule } from "../../git/submodule.js"
import { Trees } from "../../git/trees.js"
import { Host } from "../../host.js"
import { Commits } from "../../snapshot/commits.js"
import { Save } from "../../snapshot/save.js"
import { Survey } from "../../snapshot/survey.js"
import type { Record } from "../../store/record.js"
import { Bytes } from "../../system/bytes.js"
import { Paths } from "../../system/paths.js"
import { Tree } from "../../system/tree.js"
import { Advance } from "../../transaction/advance.js"
import { IndexStep } from "../../transaction/index-step.js"
import { RefStep } from "../../transaction/ref-step.js"
import { Swap } from "../../transaction/swap.js"
import type { Transaction } from "../../transaction/transaction.js"

// A reset leaves the directory in place, for the terminals and watchers in it. It moves aside every file that is not
// already as the target has it, and puts the missing ones there.

const leftBehind = [
  ...unfinished,
  "MERGE_MSG",
  "MERGE_MODE",
  "MERGE_AUTOSTASH",
  "SQUASH_MSG",
  "AUTO_MERGE",
  "REBASE_HEAD",
]

/** What changes in the worktree, or in one of its submodules. `aside` and `vacated` start at the worktree's root. */
interface Plan {
  readonly checkout: Checkout
  readonly folder: string
  readonly commit: string
  readonly aside: string[]
  readonly vacated: string[]
  readonly placing: Trees.Change[]
  readonly index: IndexStep.Change[]
}

/** Makes a worktree a clean checkout of a commit. Returns the snapshot's id, if there was work. */
export const run = Effect.fn("Worktree.wipe")(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  record: Record.Info,
  to: Head & { readonly head: string },
): Host.Steps<string | null, Scope.Scope> {
  const { root, gitdir } = checkout
  yield* IndexStep.lock(tx, checkout, record)
  const side = yield* tx.side(root)
  const began = yield* attempt(() => Tree.now(side))
  const survey = yield* Survey.take(tx, { record, root, gitdir, commits: Commits.atRisk(gitdir, record, "reset") })
  const plans = yield* plan(tx, survey, "", to.head)

  const all = new Set(plans.flatMap((item) => item.aside))
  const aside = new Set([...all].filter((name) => Tree.parents([name]).isDisjointFrom(all)))
  const judged = new Map<string, Stats | undefined>()
  const clean = new Set(survey.files)
  yield* attempt(() =>
    Tree.each([...aside.intersection(clean)], async (name) => judged.set(name, await Tree.stat(root, name))),
  )
  const late = [...judged.values()].some((stats) => stats && stats.ctimeMs >= began)
  const sweep = { files: [] }
  const snapshot = yield* Save.run(tx, {
    record,
    survey: late ? { ...survey, work: true, authored: true } : survey,
    gitdir,
    sweep,
  })
  if (snapshot) yield* Save.state(tx, gitdir)

  for (const { checkout: part, folder, commit, placing, index, ...moves } of plans) {
    const inner = (name: string): string => name.slice(folder ? folder.length + 1 : 0)
    const going = [...new Set(moves.aside).intersection(aside)]
    yield* Swap.run(tx, {
      root: part.root,
      aside: going.map(inner),
      judged: new Map(going.map((name) => [inner(name), judged.get(name)])),
      old: Tree.under("files", Bytes.text(folder)),
      vacated: moves.vacated.map(inner),
    })
    yield* Advance.place(tx, part, new Map(), placing)
    yield* IndexStep.run(tx, part, index)
    const names = leftBehind.filter((name) => Paths.exists(path.join(part.gitdir, name)))
    if (names.length > 0) yield* Swap.run(tx, { root: part.gitdir, aside: names })
    for (const name of yield* part.underWay())
      yield* RefStep.move(
        tx,
        { root: part.root, name, from: yield* RefStep.read(tx.repository, { root: part.root, name }), to: null },
        "reset",
      )
    const own = part.root === root
    yield* RefStep.moveHead(
      tx,
      part.root,
      own ? record : yield* part.head(),
      own ? to : { branch: null, head: commit },
      `reset: moving to ${commit}`,
    )
  }
  return snapshot
}, Effect.scoped)

/** Outermost first. */
const plan = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  survey: Survey.Info,
  folder: string,
  commit: string,
): Host.Steps<Plan[], Scope.Scope> {
  const part = survey.parts.find((item) => item.folder === folder)
  if (!part) return []
  const { checkout } = part
  if (folder !== "") {
    yield* IndexStep.lock(tx, checkout)
    yield* tx.wait(Submodule.obtain(checkout.root, commit, (yield* Host.Service).options.hookTimeout))
  }
  const [lines, target] = yield* Effect.all([IndexFile.byPath(checkout), Trees.files(checkout, commit)], {
    concurrency: 2,
  })
  // The plan rests on the survey, which knows no tracked file or submodule if git failed it.
  if (part.unknown && part.index.length === 0 && lines.size > 0)
    return yield* refuse("git", `Git failed to list the files in ${checkout.root}. Try again.`)
  const outside = yield* IndexFile.outside(
    checkout,
    tx.temp(),
    Array.from(target, ([name, to]) => ({ name, to })),
  )
  const clean = new Set(part.clean)
  const aside = [...part.others.map((item) => item.name), ...part.edited, ...part.doubtful]
  const [folders, tracked] = [Tree.parents(target.keys()), Tree.parents(lines.keys())]
  const vacated = [...tracked.difference(folders)].map((name) => Tree.under(folder, name))
  const own: Plan = { checkout, folder, commit, aside, vacated, placing: [], index: [] }
  const inner: Plan[] = []
  for (const name of new Set([...lines.keys(), ...target.keys()])) {
    const [full, now = [], to] = [Tree.under(folder, name), lines.get(name), target.get(name)]
    const file = Bytes.file(checkout.root, name)
    const [wasLink, isLink] = [now.some(({ mode }) => mode === Trees.GITLINK), to?.mode === Trees.GITLINK]
    const stays = wasLink
      ? isLink && Paths.isDirectory(file)
      : clean.has(full) && Trees.same(now[0], to) && !outside.has(name)
    if (to && stays && isLink) inner.push(...(yield* plan(tx, survey, full, to.object)))
    else if (wasLink) (survey.parts.some((other) => other.folder === full) ? aside : vacated).push(full)
    else if (clean.has(full) && !stays) aside.push(full)
    // A folder, a socket, or a file made since the survey may be where the target has a new file.
    else if (
      now.length === 0 &&
      (name.includes("/") ? tracked.has(path.posix.dirname(name)) : true) &&
      Paths.exists(file)
    )
      aside.push(full)
    if (to && !stays && !outside.has(name)) own.placing.push({ name, to })
    const change: IndexStep.Change = [
      name,
      IndexStep.lines(now),
      IndexStep.lines(to && [{ ...to, flag: outside.has(name) ? "S" : "H", stage: "0" }]),
    ]
    if (!stays || change[1].join() !== change[2].join()) own.index.push(change)
  }
  return [own, ...inner]
})
