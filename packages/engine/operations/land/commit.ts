export * as Commit from "./commit.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import { attempt, refuse } from "../../error.js"
import type { Checkout, Head } from "../../git/checkout.js"
import { IndexFile } from "../../git/index-file.js"
import { Log } from "../../git/log.js"
import { Trees } from "../../git/trees.js"
import { Host } from "../../host.js"
import { Transfer } from "../../system/transfer.js"
import { Advance } from "../../transaction/advance.js"
import { IndexStep } from "../../transaction/index-step.js"
import { RefStep } from "../../transaction/ref-step.js"
import { Swap } from "../../transaction/swap.js"
import type { Transaction } from "../../transaction/transaction.js"
import { Review } from "../../work/review.js"
import type { Work } from "../../work/work.js"
import { Written } from "../../work/written.js"

// `git commit` itself makes the commit, in the worktree and on its branch, so the user's hooks and signing work as they
// always do. It gets a copy of the index, so the real one changes only by steps that can be taken back.

/** A checkout's HEAD, and the tree of its index. */
export interface State extends Head {
  readonly head: string
  readonly index: string
}

export interface Input {
  readonly tree: string
  /** A second one makes it a merge. */
  readonly parents: readonly [string, string?]
  readonly message: string
}

/** Commits a tree. The tree that comes back differs from it if a hook has changed something. */
export const run = Effect.fn("Worktree.commit")(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  from: State,
  { tree, parents: [parent, other], message }: Input,
): Host.Steps<State> {
  const { root, gitdir } = checkout
  const ready = yield* stage(tx, checkout, from, { branch: from.branch, head: parent, index: tree })
  const hooked = yield* checkout.hooked("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit")
  // A hook may format the files that it is given.
  const names = hooked
    ? (yield* Trees.diff(checkout, parent, tree)).flatMap(({ name, to }) =>
        to && to.mode !== Trees.GITLINK ? name : [],
      )
    : []
  const copy = (to: string): Promise<void> => Transfer.copyAll({ from: root, to }, names)
  const seen = hooked ? yield* Swap.watch(tx, root, (folder) => attempt(() => copy(folder))) : undefined
  if (hooked) tx.ran.add("git's hooks")

  const head = yield* Effect.gen(function* (): Host.Steps<string, Scope.Scope> {
    yield* IndexStep.lock(tx, checkout, ready)
    for (const [file = "", text = ""] of other
      ? [
          ["MERGE_HEAD", other],
          ["MERGE_MODE", "no-ff"],
        ]
      : [])
      yield* tx.hold(path.join(gitdir, file), { text })
    const index = tx.temp()
    const draft = yield* IndexFile.copy(checkout, index)
    // Somebody may have staged more since the check.
    yield* IndexFile.set(draft, yield* Trees.diff(checkout, yield* draft(["write-tree"]), tree))
    const step = { root, name: RefStep.nameOf(from.branch), from: parent }
    const at = yield* RefStep.begin(tx, step)
    const settings = [...Log.utf8, "-c", "maintenance.auto=false", "-c", "core.fsync=committed,reference"]
    const env = { GIT_INDEX_FILE: index, GIT_REFLOG_ACTION: `commit (${tx.journal.kind} ${tx.id})` }
    const seconds = (yield* Host.Service).options.hookTimeout
    const { code, stdout, stderr } = yield* tx
      .wait(
        checkout.asUser([...settings, "commit", "--quiet", "--cleanup=whitespace", "--file=-"], {
          input: message,
          env,
          seconds,
        }),
      )
      .pipe(Effect.ensuring(Effect.ignore(seen?.(names) ?? Effect.void)))
    const now = yield* checkout.head()
    const reported = (stdout + stderr).trim().slice(-4000)
    if (code !== 0 || !now.head || now.head === parent || now.branch !== from.branch)
      return yield* refuse(
        "git",
        reported
          ? `Git did not make the commit. Correct what it reports, and try again: ${reported}`
          : "Git did not make the commit, and gave no reason. One of its hooks may have refused.",
      )
    yield* tx.write({ step: { type: "ref", ...step, to: now.head }, at })
    return now.head
  }).pipe(Effect.scoped)
  const [index = tree] = hooked ? yield* Trees.of(checkout, head) : []
  return yield* stage(tx, checkout, { ...ready, head }, { ...ready, head, index })
})

/** Moves HEAD along its branch, and the index, and leaves the files as they are. */
export const stage = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  from: State,
  to: State,
): Host.Steps<State> {
  if (from.head === to.head && from.index === to.index) return to
  const index = yield* Trees.diff(checkout, from.index, to.index)
  const step = {
    root: checkout.root,
    name: RefStep.nameOf(from.branch),
    from: from.head,
    to: to.head,
    staged: to.index,
  }
  yield* Advance.run(tx, { checkout, head: from, files: [], index }, RefStep.move(tx, step, tx.journal.kind))
  return to
})

/** Refuses a commit to which one of git's hooks has added what is not work. `planned` was to go on `parent`. */
export const refuseAdded = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { checkout, record, left }: Work.Info,
  parent: string,
  planned: string,
  made: string,
): Host.Steps {
  if (planned === made) return
  const meant = new Set((yield* Trees.diff(checkout, parent, planned)).map(({ name }) => name))
  const whole = (yield* Trees.diff(checkout, planned, made)).filter(
    ({ name }) => left.includes(name) && !meant.has(name),
  )
  // A hook that formats a file adds all of it again, with the lines that `setup` wrote.
  const { tree } = yield* Written.without(tx, checkout, record.slug, { start: planned, files: made })
  const added = [...whole, ...(yield* Trees.diff(checkout, tree, made))]
  yield* Review.refuseAny(new Map(added.map(({ name }) => [name, "one of git's hooks added what is not work there"])))
})
