export * as Land from "./land.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import type { Landed } from "../../sdk/rpc.js"
import { attempt, type LifecycleError, refuse, some } from "../error.js"
import { Branch } from "../git/branch.js"
import { Checkout } from "../git/checkout.js"
import { Log } from "../git/log.js"
import { Refs } from "../git/refs.js"
import { Trees } from "../git/trees.js"
import { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Merged } from "../inventory/merged.js"
import { Target } from "../inventory/target.js"
import { logged } from "../report.js"
import { Journal } from "../store/journal.js"
import { Record } from "../store/record.js"
import type { Steps } from "../store/steps.js"
import { Bytes } from "../system/bytes.js"
import { Advance } from "../transaction/advance.js"
import { Facts } from "../transaction/facts.js"
import { Hook } from "../transaction/hook.js"
import { Transaction } from "../transaction/transaction.js"
import { Behind } from "../work/behind.js"
import { Bring } from "../work/bring.js"
import { Consent } from "../work/consent.js"
import { Dropped } from "../work/dropped.js"
import { Message } from "../work/message.js"
import { Move } from "../work/move.js"
import { Review } from "../work/review.js"
import { Setup } from "../work/setup.js"
import { Shield } from "../work/shield.js"
import { Start } from "../work/start.js"
import { Versions } from "../work/versions.js"
import { Work } from "../work/work.js"
import { Written } from "../work/written.js"
import { Guard } from "./guard.js"
import { helpers } from "./helpers.js"
import { Commit } from "./land/commit.js"
import { Into } from "./land/into.js"
import { Trust } from "./trust.js"

// A land works out the result first, so that a conflict changes nothing. It brings the branch into the worktree and
// checks there, so that the check sees the very files that land, among the worktree's own dependencies. It commits
// there, so that the user's hooks run on the real branch. Only then does the other branch move, and only forward.

const ROUNDS = 3
const STAGED = ". Its commits conflicted one by one, so their changes are staged now; `undo` brings them back"

export interface Input {
  readonly directory: string
  readonly into?: string | undefined
  readonly mode?: "squash" | "rebase" | "merge" | undefined
  readonly message?: string | undefined
  readonly remove?: boolean | undefined
  readonly dryRun?: boolean | undefined
  readonly describe?: Message.Describe | undefined
}

/** The user's commands. */
export interface Commands {
  /** Waits until the worktree is no longer being prepared. */
  readonly ready: (target: Target.Info) => Host.Step
  /** Prepares it again, if its dependencies have changed. */
  readonly prepare: (tx: Transaction.Info, target: Target.Info, changed: readonly string[]) => Host.Step
  readonly check: ((target: Target.Info) => Host.Step) | undefined
}

/** What a land comes to, before anything has changed. */
interface Proposal {
  readonly into: Into.Info
  readonly work: Work.Info
  readonly plan: Bring.Plan | Bring.Conflict
  /** The tree that the work goes on. */
  readonly theirs: string
  readonly changes: readonly Trees.Change[]
  /** The message of the last commit, and in the mode `merge` that of the uncommitted changes. */
  readonly message: string
  readonly uncommitted?: string
  readonly notes: readonly string[]
}

/** Puts a worktree's work on a branch, and removes the worktree. Nothing is pushed. */
export const run = Effect.fn("Worktree.land")(function* (input: Input, commands: Commands): Host.Steps<Landed> {
  const found = yield* Lookup.resolve(input.directory)
  const done = yield* Transaction.run({ kind: "land", repository: found.repository, ...helpers }, (tx) =>
    land(tx, found, input, commands),
  )
  const notes = [...(done.value.notes ?? []), ...done.notes]
  return { ...done.value, ...(notes.length > 0 && { notes }) }
})

/** Removes a worktree that has landed with `remove: false`, as a part of that land, unless it has changed since. */
export const remove = Effect.fnUntraced(function* ({ directory, operation, commit }: Landed): Host.Steps<string[]> {
  const { repository } = yield* Lookup.resolve(directory)
  const journal = operation ? yield* attempt(() => Journal.read({ repository, id: operation })) : undefined
  return journal ? yield* helpers.remove(journal, { type: "remove", directory, head: commit, landed: true }) : []
})

const land = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  found: Target.Info,
  input: Input,
  commands: Commands,
): Host.Steps<Landed, Scope.Scope> {
  const { repository, directory } = found
  tx.title = `Could not land ${directory}`
  yield* Guard.idle(repository, directory)
  if (!input.dryRun) {
    tx.about(directory, found.record)
    tx.say("waiting for prepare")
    yield* tx.wait(commands.ready(found))
  }
  const target = input.dryRun && Target.state(found) === "live" ? found : yield* Lookup.claimLive(found)
  yield* Trust.required(target)
  const before = yield* Target.describe(target)
  const asked = input.into ?? (yield* Merged.base(repository, target.record))
  if (!asked) return yield* refuse("invalid", "It has no base branch. Name one with `into`.")
  yield* Branch.validate(repository, asked)
  const name = yield* Branch.listedAs(repository.common, asked)
  if (Branch.same(repository, before.branch, name))
    return yield* refuse("invalid", `It is on ${name} itself. Name another branch with \`into\`.`)
  tx.title = `Could not land ${directory} on ${name}`
  if (input.dryRun)
    return yield* answer(before, yield* propose(tx, target, yield* Into.find(repository, name, before), input), null)

  if (!(yield* Refs.find(repository.checkout, `refs/heads/${name}`))) yield* Into.find(repository, name)
  yield* tx.wait(Hook.run("land.before", { ...(yield* Target.payload(before)), into: name }))
  yield* Into.queue(tx, name)
  let first: Proposal | undefined
  // Somebody may commit on the branch while the check runs, and then it has to run again.
  for (let round = 0; round < ROUNDS; round++) {
    tx.say("working out the result")
    const into = yield* Into.find(repository, name, before)
    const proposal = yield* propose(tx, target, into, first ? { ...input, message: first.message } : input, first?.work)
    const { work, plan } = proposal
    first ??= proposal
    if ("conflicts" in plan) return yield* Bring.refuseConflict(plan, name, wayOut(work, plan, into))
    yield* Guard.idle(repository, directory)
    tx.say(`updating from ${name}`)
    yield* Target.remember(repository, work.record)
    const { changed, notes } = yield* Move.run(tx, work, plan, into.tip)
    yield* tx.endStage()
    const updated = tx.journal.steps.length
    const made = yield* Effect.gen(function* () {
      yield* tx.wait(commands.prepare(tx, target, changed))
      yield* check(tx, target, commands)
      if ((yield* Refs.find(repository.checkout, `refs/heads/${name}`)) !== into.commit) return undefined
      yield* Versions.keepStaged(tx, work)
      return yield* commit(tx, { ...proposal, plan }, input.mode, check(tx, target, commands))
    }).pipe(
      // The worktree stays updated, so that the failure can be seen there.
      Effect.tapError(({ reason }) =>
        reason === "command"
          ? tx.checkpoint(
              updated,
              `${name} is as it was, and the worktree stays updated from it${plan.squashed ? STAGED : ""}`,
            )
          : Effect.void,
      ),
    )
    if (made?.index === plan.tree)
      yield* Setup.committed(tx, work.record, yield* Trees.diff(work.checkout, plan.tree, plan.files))
    tx.say(`moving ${name}`)
    if (!made || !(yield* finish(tx, first.work, into, made, input.remove ?? true))) continue
    const changes = made.index === plan.tree ? proposal.changes : yield* Trees.diff(work.checkout, into.tip, made.head)
    const result = { ...first, plan, changes, notes: [...first.notes, ...notes, ...Versions.kept(tx.journal)] }
    return { ...(yield* answer({ ...work.record, ...made }, result, made.head)), operation: tx.id }
  }
  return yield* refuse("busy", `${name} kept moving while the work was checked. Try again.`)
})

/** Makes every refusal that can be foreseen, and changes nothing. */
const propose = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  target: Target.Info,
  into: Into.Info,
  input: Input,
  earlier?: Work.Info,
): Host.Steps<Proposal> {
  const { mode = "squash", dryRun } = input
  const work = yield* Work.read(tx, target, into.tip, { earlier, known: into })
  const { checkout, start, record } = work
  yield* Work.refuseSubmodules(work)
  yield* Review.refuseAny(work.review)
  const out = mode === "squash" ? (input.message === undefined ? "messages" : "files") : "commits"
  yield* Dropped.refuseChanges(tx.repository, work, into, out)
  if (mode !== "squash") yield* Written.refuseCommitted(tx, work, "Use the mode squash, which leaves that out.")
  const [theirs = ""] = yield* Trees.of(checkout, into.tip)
  const plan = yield* tx.wait(
    Bring.plan(tx, { work, tip: into.tip, name: into.name, purpose: mode, signing: dryRun ? "unsigned" : "signed" }),
  )
  if (input.into === undefined && ("conflicts" in plan || plan.foreign)) yield* Behind.refuseRenamed(work, into.tip)
  const [from, to] = "conflicts" in plan ? [start.files, work.tree] : [theirs, plan.tree]
  const changes = yield* Trees.diff(checkout, from, to)
  const notes = "conflicts" in plan ? [] : Behind.notes(plan.leftOut, into.name)
  if (changes.length === 0) return yield* nothing(work, into, theirs, notes)
  if (!("conflicts" in plan)) {
    if (plan.files !== work.files || plan.index !== work.index)
      yield* Advance.check(tx, yield* Move.advance(work, plan))
    yield* Into.check(tx, into, target.slug, plan.tree)
  }

  const describe = "conflicts" in plan ? undefined : input.describe
  // A commit of everything has what `setup` wrote too, and still describes all of the work.
  const commits = { start: start.tree, files: work.committed }
  const complete =
    work.tree === work.committed || work.tree === (yield* Written.without(tx, checkout, record.slug, commits)).tree
  const summary = (): Host.Step<string> =>
    tx.wait(Message.compose(work, { from, to, changes }, { commits: start.commits, complete }, describe))
  const rest = Effect.gen(function* () {
    const range = {
      from: work.committed,
      to: work.tree,
      changes: yield* Trees.diff(checkout, work.committed, work.tree),
    }
    return complete ? "" : yield* tx.wait(Message.compose(work, range, { commits: [], complete }, describe))
  })
  const common = { into, work, plan, theirs, changes, notes }
  if (mode === "squash") return { ...common, message: yield* Message.credit(work, input.message ?? (yield* summary())) }
  if (mode === "rebase") return { ...common, message: input.message ?? (yield* rest) }
  const title = `Merge ${record.branch ?? path.basename(record.directory)}`
  return { ...common, message: input.message ?? `${title}\n\n${yield* summary()}`, uncommitted: yield* rest }
})

/** What to do about a conflict. An update has nothing to open if the conflict is with another branch's commits there. */
function wayOut(work: Work.Info, { others }: Bring.Conflict, into: Into.Info): string {
  const [{ start }, { tip }] = [work, into]
  if (others !== "stay" || !start.bases.includes(tip)) return Bring.toResolve(Bring.onto(work, into))
  const yes = start.bases.filter((commit) => commit !== tip).map((commit) => Consent.command(work, "keep", commit))
  return `Its work builds on the branch that it was switched to. To land that one's changes too, run ${yes.join(", ")}, \`git switch --detach\` and \`git reset --soft ${tip.slice(0, 12)}\`.`
}

/** Says why there is nothing to land. */
const nothing = Effect.fnUntraced(function* (
  { checkout, record, start, tree, left }: Work.Info,
  { name, tip }: Into.Info,
  theirs: string,
  notes: readonly string[],
): Host.Steps<never> {
  if (notes.length > 0) return yield* refuse("invalid", `It has no new work. ${notes.join(" ")}`)
  const last = record.start?.landed?.into === name ? record.start.landed : undefined
  const again =
    last &&
    (yield* Effect.flatMap(Trees.of(checkout, last.from, last.to), ([from = "", to = ""]) =>
      Trees.merge(checkout, from, theirs, to),
    ).pipe(Effect.orElseSucceed(() => undefined)))
  if (last && again && again.conflicts.size === 0 && again.tree !== theirs)
    return yield* refuse(
      "invalid",
      (yield* Refs.contains(checkout.root, tip, last.to))
        ? `Its work landed as ${last.to.slice(0, 12)}, and has been reverted on ${name} since. To have it back, revert that revert.`
        : `Its work landed, and has been taken off ${name} since. To have it back, cherry-pick ${last.from.slice(0, 12)}..${last.to.slice(0, 12)}.`,
    )
  if (tree === start.files && start.commits.length > 0 && left.length > 0)
    return yield* refuse("invalid", `It has no work. What \`setup\` wrote is none: ${some(left.map(Bytes.text), 20)}.`)
  const why =
    last || start.merged || start.commits.length > 0
      ? `Its work is already merged into ${name}`
      : `It has no changes that ${name} lacks`
  return yield* refuse("invalid", `${why}. Remove it, if you are done with it.`)
})

const check = Effect.fnUntraced(function* (tx: Transaction.Info, target: Target.Info, commands: Commands): Host.Steps {
  if (!commands.check) return
  tx.say("running the check")
  tx.ran.add("the check")
  yield* tx.wait(
    Shield.around(target, { command: "check", say: (note) => tx.notes.push(note) }, commands.check(target)),
  )
})

const commit = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { into, work, plan, message, uncommitted }: Proposal & { readonly plan: Bring.Plan },
  mode: Input["mode"] = "squash",
  recheck: Host.Step,
): Host.Steps<Commit.State> {
  const { checkout } = work
  tx.say("committing")
  const now = yield* checkout.head()
  if (now.head !== plan.head.head || now.branch !== plan.head.branch)
    return yield* refuse("busy", "Somebody has committed there since the land began. Try again.")
  let state: Commit.State = { ...plan.head, index: plan.index }
  const make = (parents: Commit.Input["parents"], text: string, tree = plan.tree): Host.Step<Commit.State> =>
    Commit.run(tx, checkout, state, { tree, parents, message: text })
  if (mode === "squash") state = yield* make([into.tip], message)
  else if (plan.tree !== plan.committed) state = yield* make([state.head], uncommitted || message || "Finish the work")
  else state = yield* Commit.stage(tx, checkout, state, { ...state, index: plan.tree })
  // Behind a merge commit, the commits can stay as they were.
  const own = work.tree === work.committed && !plan.foreign ? work.record.head : state.head
  if (mode === "merge") state = yield* make([into.tip, own], message, state.index)
  if (state.index === plan.tree) return state

  yield* Commit.refuseAdded(tx, work, into.tip, plan.tree, state.index)
  return yield* Effect.as(recheck, state)
})

/** Moves the branch, and commits. False if somebody else has moved it. */
const finish = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  work: Work.Info,
  into: Into.Info,
  made: Commit.State,
  remove: boolean,
): Host.Steps<boolean, Scope.Scope> {
  const { slug, directory } = work.record
  const { branch, head } = made
  const payload = { ...(yield* Target.payload({ ...work.record, branch, head })), into: into.name, commit: head }
  const owed: Steps.Owed[] = [{ type: "event", name: "landed", payload }]
  if (remove) owed.push({ type: "remove", directory, head, landed: true })
  const moved = yield* Into.forward(tx, into, { slug, commit: head, record: remember(tx, work, into, made), owed })
  if (!moved) return false
  yield* tx.commit(...owed)
  const checkout = moved.checkedOutAt ? Checkout.at(moved.checkedOutAt) : undefined
  if (checkout)
    yield* checkout
      .runHook("post-merge", ["0"], (yield* Host.Service).options.hookTimeout)
      .pipe(logged("After the land"))
  return true
})

const remember = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { record, base, start }: Work.Info,
  into: Into.Info,
  { branch, head }: Commit.State,
): Effect.fn.Return<void, LifecycleError> {
  const landed = { into: into.name, from: into.tip, to: head }
  const updated = (yield* Record.store.read(tx.repository, record.slug)) ?? record
  yield* Facts.set(tx, record.slug, "record", {
    branch,
    head,
    // It is on the local branch now, which has work that the remote's lacks.
    ...(record.baseRemote && base.name === into.name && { baseLocal: true }),
    start: { ...Start.next(updated, ...start.bases, head), landed },
  })
  // The worktrees that are stacked on this one follow it.
  for (const other of branch === null ? [] : yield* Record.store.all(tx.repository))
    if (other.baseBranch === branch && other.slug !== record.slug && other.branch !== into.name)
      yield* Facts.set(tx, other.slug, "record", {
        baseBranch: into.name,
        ...(other.baseRemote && { baseLocal: true }),
        start: {
          ...other.start,
          outside: Start.next(other, record.head).outside,
          arrived: [...(other.start?.arrived ?? []), ...start.commits.map(({ commit }) => commit)],
        },
      })
})

const answer = Effect.fnUntraced(function* (
  record: Record.Info,
  { into, work, plan, changes, message, notes }: Proposal,
  commit: string | null,
): Host.Steps<Landed> {
  return {
    ...(yield* Target.payload(record)),
    into: into.name,
    commit,
    commits: work.start.commits.map((item) => ({ commit: item.commit, subject: Log.subject(item) })),
    files: Work.files(changes),
    left: work.left.map(Bytes.text),
    message,
    ...(notes.length > 0 && { notes: [...notes] }),
    ...(commit === null && { conflicts: "conflicts" in plan ? plan.conflicts.map(Bytes.text) : [] }),
  }
})
