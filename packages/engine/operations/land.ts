export * as Land from "./land.js"

import { Effect, type Scope } from "effect"
import type { Events } from "../../schema/payload.js"
import { refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import type { Entry } from "../git/entry.js"
import { Refs } from "../git/refs.js"
import type { Repository } from "../git/repository.js"
import { Git } from "../git/git.js"
import { Host } from "../host.js"
import { Merged } from "../inventory/merged.js"
import { Lookup } from "../inventory/lookup.js"
import { Target } from "../inventory/target.js"
import { explain } from "../report.js"
import { Commits } from "../snapshot/commits.js"
import type { Folder } from "../snapshot/folder.js"
import { Journal } from "../store/journal.js"
import { Lock } from "../store/lock.js"
import { Bytes } from "../system/bytes.js"
import { Guard } from "./guard.js"
import { Hook } from "./hook.js"
import { Attempt } from "./landing/attempt.js"
import { Combine } from "./landing/combine.js"
import { Scratch } from "./landing/scratch.js"
import { Work } from "./landing/work.js"
import { Remove } from "./remove.js"

const ROUNDS = 3

export interface Input extends Combine.How {
  readonly directory: string
  readonly into?: string | undefined
  readonly remove?: boolean | undefined
  /** Checks the result in the scratch checkout. */
  readonly check?: ((target: Target.Info, directory: string) => Host.Step) | undefined
}

/** `notes` say why the worktree is still there, if it was meant to go. */
export type Landed = Events["landed"] & { readonly notes?: string[] }

/** Puts a worktree's work on a branch, and removes the worktree. Nothing is pushed. */
export const run = Effect.fn("Worktree.land")(function* (input: Input): Host.Steps<Landed, Scope.Scope> {
  const target = yield* Lookup.claimLive(input.directory)
  const { repository, directory } = target
  const no = (why: string): string => `Cannot land ${directory}: ${why}. Nothing was changed.`
  const idle = Guard.idle(directory, no)
  yield* idle
  const asked = input.into ?? (yield* Merged.base(repository, target.record))
  if (!asked) return yield* refuse("invalid", `${no("it has no base branch")} Name one with \`into\`.`)
  yield* Branch.validate(repository, asked)
  const { name: into, commit } = yield* Branch.find(repository, asked)
  const before = yield* Target.describe(target)
  if (Branch.same(repository, before.branch, into))
    return yield* refuse("invalid", `${no(`it is on ${into} itself`)} Name another branch with \`into\`.`)
  if (!commit)
    return yield* refuse("invalid", `${no(`there is no local branch ${into}`)} Make it, or name another with \`into\`.`)
  if ((yield* Hook.run("land.before", { ...(yield* Target.payload(before)), into })) === "ran") yield* idle

  const { attempt, intent } = yield* Effect.gen(function* () {
    const attempt = yield* Attempt.begin(target, "land")
    const work = yield* Work.read(attempt, attempt.entry)
    yield* Work.refuseSubmodules(attempt.entry)
    const scratch = yield* Scratch.open(attempt, attempt.entry, work.head)
    const arrive = Effect.gen(function* () {
      // Somebody may commit on the branch while the check runs, and then it has to run again.
      for (let round = 0; round < ROUNDS; round++) {
        const from = (yield* Branch.find(repository, into)).commit ?? ""
        const to = yield* Combine.onto(scratch, attempt, work, yield* footing(repository, into, from, work.head), input)
        const plan = {
          into,
          head: [from, to],
          files: [work.files, work.files],
          remove: input.remove ?? true,
        } satisfies Journal.Plan
        if (input.check) {
          yield* room(attempt, plan, false)
          yield* Effect.andThen(scratch.goTo(to), scratch.equip)
          yield* input.check(target, scratch.directory)
        }
        if ((yield* Branch.find(repository, into)).commit !== from) continue
        yield* Commits.verify(repository, [to])
        const intent = yield* attempt.note("move", plan)
        yield* forward(attempt, plan, false)
        return intent
      }
      return yield* refuse("busy", `${into} kept moving while the work was checked. Try again.`)
    })
    return { attempt, intent: yield* arrive.pipe(Lock.exclusive(repository, `land ${into}`, Infinity)) }
  }).pipe(explain((message) => `Could not land ${directory} on ${into}, and nothing was changed. ${message}`))
  return yield* finish(attempt, intent)
}, Effect.scoped)

/** Finishes a land that a crash cut short after its check had passed. */
export const resume = Effect.fnUntraced(function* (key: Folder.Key, intent: Journal.Landing): Host.Steps {
  const { plan } = intent
  if (!plan?.into || !plan.head) return
  const [from, to] = plan.head
  const arrive = Effect.gen(function* () {
    const { commit } = yield* Branch.find(key.repository, plan.into ?? "")
    if (commit === from) yield* forward(key, plan, true)
    else if (
      !commit ||
      (yield* Git.ask(key.repository.checkout, ["merge-base", "--is-ancestor", to, commit])) === undefined
    )
      return yield* refuse("conflict", `${plan.into} has moved on, so the work was not landed. Land it again.`)
  })
  if (intent.step === "move") yield* arrive.pipe(Lock.exclusive(key.repository, `land ${plan.into}`, Infinity))
  yield* finish(key, intent)
})

/** Removes a worktree that has landed with `remove: false`, unless it has changed since. */
export const remove = Effect.fn("Worktree.land.remove")(function* (directory: string): Host.Steps<void, Scope.Scope> {
  const target = yield* Lookup.claimLive(directory)
  const attempt = yield* Attempt.begin(target, "land")
  const last = yield* Combine.store.read(target.repository, attempt.record.slug)
  yield* removeUnchanged(attempt, target, attempt.entry, last)
}, Effect.scoped)

/** The commit to put the work on. Commits that the worktree took from the branch's remote are not its work. */
const footing = Effect.fnUntraced(function* (
  repository: Repository.Info,
  into: string,
  from: string,
  head: string,
): Host.Steps<string> {
  const { checkout } = repository
  const [, remote] = yield* Merged.tips(repository, into)
  const taken = remote && (yield* Git.ask(checkout, ["merge-base", head, remote]))
  if (!taken || (yield* Refs.contains(checkout, from, taken))) return from
  if (yield* Refs.contains(checkout, taken, from)) return taken
  return yield* refuse("conflict", `It has commits from the remote that ${into} lacks. Pull them into ${into} first.`)
})

const removeUnchanged = Effect.fnUntraced(function* (
  key: Folder.Key,
  target: Target.Info,
  entry: Entry.Info,
  landed: { readonly head: string | null; readonly tree: string } | undefined,
): Host.Steps {
  const { head } = yield* Target.describe(target)
  if (!head || head !== landed?.head || (yield* Work.read(key, entry)).files !== landed.tree)
    return yield* refuse("dirty", "It has changed since the land began.")
  yield* Remove.claimed(target, { force: false, landed: head })
})

/** The steps after the branch has moved. */
const finish = Effect.fnUntraced(function* (key: Folder.Key, intent: Journal.Landing): Host.Steps<Landed> {
  const { repository, id, record } = key
  const { into = "", head: [, commit] = ["", ""], files: [tree] = [""], remove } = intent.plan ?? {}
  const landed = { ...(yield* Target.payload(record)), into, commit }
  if (intent.step === "move") {
    yield* Combine.remember(key, tree, commit)
    yield* (yield* Host.Service).publish("landed", landed)
    yield* Journal.store.write(repository, id, { ...intent, step: "remove" })
  }
  const target = remove ? yield* Target.find(record.directory) : undefined
  const entry = target?.entry
  if (!target || entry?.identity !== record.entry) return landed
  return yield* removeUnchanged(key, target, entry, { head: record.head, tree }).pipe(
    explain((message) => `The work has landed on ${into}, but ${record.directory} stays. ${message}`),
    Effect.as<Landed>(landed),
    Effect.catch(({ message }) => Effect.as(Effect.logWarning(message), { ...landed, notes: [message] })),
  )
})

/** Refuses if the branch is checked out with a file or a staged change that the work would overwrite. */
const room = Effect.fnUntraced(function* (
  key: Folder.Key,
  { into = "", head: [from, to] = ["", ""] }: Journal.Plan,
  resumed: boolean,
): Host.Steps<{ readonly directory: string; readonly done: readonly string[] } | undefined> {
  const directory = (yield* Branch.find(key.repository, into)).checkedOutAt
  if (!directory) return undefined
  yield* Effect.andThen(Work.refuseUnfinished(directory), Attempt.indexFree(directory))
  const { changed, done } = yield* Attempt.clear(key, { directory, from, to, resumed })
  const staged = (tree: string): Host.Step<Set<string>> =>
    Effect.map(
      Git.run(directory, ["diff-index", "--cached", "-z", "--name-only", "--no-renames", tree, "--"]),
      (listed) => new Set(Git.split(listed)),
    )
  const [notFrom, notTo] = [yield* staged(from), yield* staged(to)]
  const theirs = changed.filter((name) => notFrom.has(name) && notTo.has(name))
  return theirs.length > 0 ? yield* Attempt.inTheWay(directory, theirs) : { directory, done }
})

/** Moves the branch forward, with its files if it is checked out. */
const forward = Effect.fnUntraced(function* (key: Folder.Key, plan: Journal.Plan, resumed: boolean): Host.Steps {
  const { into, head: [, to] = ["", ""] } = plan
  const checkout = yield* room(key, plan, resumed)
  const options = { seconds: (yield* Host.Service).options.hookTimeout, env: { GIT_REFLOG_ACTION: "land" } }
  if (!checkout) {
    // Unlike `update-ref`, this refuses a branch that somebody is rebasing.
    const flags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"]
    return yield* Effect.asVoid(
      Git.run(
        key.repository.checkout,
        ["-c", "protocol.file.allow=always", "fetch", ...flags, ".", `${to}:refs/heads/${into}`],
        options,
      ),
    )
  }
  const { directory, done } = checkout
  if (done.length > 0) yield* Git.run(directory, ["update-index", "-z", "--index-info"], Bytes.input(done))
  const flags = [
    "--quiet",
    "--ff-only",
    "--no-squash",
    "--no-autostash",
    "--no-overwrite-ignore",
    "--no-verify-signatures",
  ]
  yield* Git.run(directory, ["-c", "submodule.recurse=false", "merge", ...flags, to], options).pipe(
    // Only its post-merge hook may have failed to end.
    Effect.catch((error) => Effect.flatMap(Attempt.head(directory), (now) => (now === to ? Effect.void : error))),
  )
})
