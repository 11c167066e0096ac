export * as Publish from "./publish.js"

import { Effect, Result, type Scope } from "effect"
import path from "node:path"
import type { Publication } from "../../sdk/rpc.js"
import { refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import { Forge } from "../git/forge.js"
import { Git } from "../git/git.js"
import { Log } from "../git/log.js"
import { Objects } from "../git/objects.js"
import { Refs } from "../git/refs.js"
import { Remotes } from "../git/remotes.js"
import { Trees } from "../git/trees.js"
import { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Merged } from "../inventory/merged.js"
import { Published } from "../inventory/published.js"
import { Target } from "../inventory/target.js"
import { Name } from "../name.js"
import { Facts } from "../transaction/facts.js"
import { RefStep } from "../transaction/ref-step.js"
import { Transaction } from "../transaction/transaction.js"
import { Behind } from "../work/behind.js"
import { Dropped } from "../work/dropped.js"
import { Message } from "../work/message.js"
import { Review } from "../work/review.js"
import { Versions } from "../work/versions.js"
import { Work } from "../work/work.js"
import { Written } from "../work/written.js"
import { fetch } from "./fetch.js"
import { Guard } from "./guard.js"
import { Commit } from "./land/commit.js"
import { Rename } from "./rename.js"
import { Subagent } from "./subagent.js"
import { Trust } from "./trust.js"

// The remote is asked first, so that a refusal changes nothing. A push cannot be taken back, so from the moment that it
// begins the commit stays, whatever becomes of the push.

export interface Input {
  readonly directory: string
  readonly message?: string | undefined
  readonly branch?: string | undefined
  readonly draft?: boolean | undefined
  readonly describe?: Message.Describe | undefined
}

/** A branch on a remote, and its commit there now. */
interface Destination extends Published.Pushed {
  readonly tip: string | undefined
}

/** Commits a worktree's work, pushes it, and opens a pull request. */
export const run = Effect.fn("Worktree.publish")(function* (input: Input): Host.Steps<Publication> {
  const found = yield* Lookup.resolve(input.directory)
  return (yield* Transaction.run({ kind: "publish", repository: found.repository }, (tx) => publish(tx, found, input)))
    .value
})

const publish = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  found: Target.Info,
  input: Input,
): Host.Steps<Publication, Scope.Scope> {
  const target = yield* Lookup.claimLive(found)
  const { repository, directory, slug } = target
  tx.about(directory, target.record)
  tx.title = `Could not publish ${directory}`
  yield* Trust.required(target)
  yield* Guard.idle(repository, directory)
  const base = yield* Merged.base(repository, target.record)
  const fetched = base ? yield* upstream(tx, base, target) : []
  const [tip] = yield* Merged.tips(repository, base, target.record)
  if (!base || !tip) return yield* refuse("invalid", "It has no base branch. Update it with `onto` first.")
  const bases = [{ tip, name: base }, ...fetched]
  const work = yield* Work.read(tx, target, tip)
  const { checkout, record, start } = work
  if (record.subagent && start.files !== start.tree)
    return yield* refuse(
      "invalid",
      `It also has the uncommitted files of ${record.source}, which are not its work. ${Subagent.is(target) ? "Hand it off, and publish from there." : "Update it first, which takes those out."}`,
    )
  yield* Work.refuseSubmodules(work)
  yield* Review.refuseAny(work.review)
  yield* Behind.refuseRenamed(work, tip)
  for (const one of bases) yield* Dropped.refuseChanges(repository, work, one, "commits")
  yield* Written.refuseCommitted(tx, work, "Take it out of that commit, or land in the mode squash.")
  const changes = yield* Trees.diff(checkout, start.tree, work.tree)
  if (changes.length === 0)
    return yield* refuse(
      "invalid",
      start.merged ? `Its work is already merged into ${base}.` : `It has no changes that ${base} lacks.`,
    )
  tx.say("asking the remote")
  const to = yield* tx.wait(destination(target, work, base, input.branch))
  const { remote, branch } = to
  for (const one of bases) yield* Dropped.refuseHistory(repository, work, one, to.tip)

  const complete = work.tree === work.committed
  const fresh = { from: work.committed, to: work.tree, changes: yield* Trees.diff(checkout, work.committed, work.tree) }
  const text = complete
    ? undefined
    : (input.message ?? (yield* tx.wait(Message.compose(work, fresh, { commits: [], complete }, input.describe))))
  yield* Guard.idle(repository, directory)
  yield* Target.remember(repository, record)
  if (branch !== record.branch) yield* Rename.attach(tx, record, branch)
  tx.say("committing")
  if (text) yield* Versions.keepStaged(tx, work)
  const before = { branch, head: record.head, index: work.index }
  const { head, index } = text
    ? yield* Commit.run(tx, checkout, before, { tree: work.tree, parents: [record.head], message: text })
    : before
  if (text) yield* Commit.refuseAdded(tx, work, work.committed, work.tree, index)
  yield* Facts.set(tx, slug, "record", { head })
  const own = (yield* RefStep.settings(repository, branch)).filter(([key]) => !/\.(remote|merge)$/.test(key))
  yield* RefStep.configure(tx, branch, [
    [`branch.${branch}.remote`, remote],
    [`branch.${branch}.merge`, RefStep.nameOf(branch)],
    ...own,
  ])

  // What the base has only here goes out too.
  const unpushed = yield* Log.graph(checkout, start.bases, [], "--remotes")
  const extra = [...unpushed.values()].filter((parents) => parents.length < 2).length
  yield* tx.checkpoint(tx.journal.steps.length, `Its work is committed on ${branch}`)
  if (to.tip !== head) yield* push(tx, work, to, head)
  yield* tx.commit()
  const commits = yield* Log.read(checkout, head, start.bases)
  const whole = { from: start.tree, to: work.tree, changes }
  const message = input.message
    ? Effect.succeed(input.message)
    : Message.compose(work, whole, { commits, complete: true }, input.describe)
  const { notes, ...answer } = yield* request(tx, target, to, { base, message, draft: input.draft ?? false })
  notes.push(...Versions.kept(tx.journal))
  if (extra > 0)
    notes.push(`It also has ${extra} ${extra > 1 ? "commits" : "commit"} from before its start that the remote lacked.`)
  return {
    ...(yield* Target.payload({ ...record, branch, head })),
    branch,
    remote,
    ...answer,
    ...(notes.length > 0 && { notes }),
  }
})

/** The base on its remote, if it has one. It is fetched, as a commit may have been forced off it there. */
const upstream = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  base: string,
  { record }: Target.Info,
): Host.Steps<Dropped.Base[]> {
  const { checkout } = tx.repository
  const branch = yield* Merged.upstream(tx.repository, base, record)
  if (!branch) return []
  tx.say("fetching")
  // The branch may have been deleted there. A remote that cannot be reached stops the push too.
  yield* tx.wait(Effect.ignore(fetch(tx.repository, branch)))
  const { tracking } = branch
  const tip = yield* Refs.find(checkout, tracking)
  return tip ? [{ tip, name: Refs.short(tracking), tracking }] : []
})

/** Chooses the branch, and refuses if the remote has commits there that a push would drop and that are not ours. */
const destination = Effect.fnUntraced(function* (
  { repository, slug }: Target.Info,
  { checkout, record }: Work.Info,
  base: string,
  asked: string | undefined,
): Host.Steps<Destination> {
  const { options } = yield* Host.Service
  const named = asked ?? record.branch ?? undefined
  if (named !== undefined) yield* Branch.validate(repository, named)
  if (
    named !== undefined &&
    (Branch.same(repository, named, base) || named === Refs.branchOf(yield* Refs.defaultBranch(repository.checkout)))
  )
    return yield* refuse("invalid", `That would push to ${named} itself. Name another branch with \`branch\`.`)
  const [remotes, settings] = [yield* Remotes.list(checkout.root), yield* checkout.settings()]
  const preferred = [`branch.${named}.pushremote`, "remote.pushdefault", `branch.${named}.remote`].map((key) =>
    settings.get(key),
  )
  const remote = [...preferred, "origin", remotes[0]].find((name) => remotes.includes(name ?? ""))
  if (!remote)
    return yield* refuse("invalid", "This repository has no remote. Add one with `git remote add`, or land the work.")
  const address = yield* checkout.git(["remote", "get-url", "--push", "--", remote])
  const tipOf = (name: string): Host.Step<string | undefined> =>
    Effect.map(
      Git.run(checkout.root, ["ls-remote", "--heads", "--", address, RefStep.nameOf(name)], {
        seconds: options.hookTimeout,
        group: true,
      }),
      (listed) =>
        Git.split(listed, "\n")
          .map((line) => line.split("\t"))
          .find(([, ref]) => ref === RefStep.nameOf(name))?.[0],
    )

  for (let attempt = 1; named === undefined; attempt++) {
    const branch = Name.branch(options.branch ?? "{name}", Name.numbered(path.basename(record.directory), attempt))
    if (!(yield* Branch.find(repository, branch)).commit && !(yield* tipOf(branch)))
      return { remote, branch, tip: undefined, ours: [] }
  }
  const tip = yield* tipOf(named)
  const last = yield* Published.pushes.read(repository, slug)
  const again = last?.remote === remote && last.branch === named
  const { ours = [], theirs = undefined } = again ? last : {}
  const foreign = tip === undefined ? undefined : ours.includes(tip) ? theirs : tip
  const [known] = yield* Objects.present(checkout, foreign ? [foreign] : [])
  if (foreign && !(known && (yield* Refs.contains(checkout.root, record.head, foreign))))
    return yield* refuse(
      "conflict",
      `${remote}/${named} has commits that this worktree lacks and did not push. ${again ? "Update it" : `Run \`git pull --no-rebase ${remote} ${named}\` there`} to bring them in, or name another branch with \`branch\`.`,
    )
  return { remote, branch: named, tip, ours, theirs: foreign }
})

const push = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { checkout, record }: Work.Info,
  { tip, ...to }: Destination,
  head: string,
): Host.Steps {
  tx.say(`pushing to ${to.remote}`)
  yield* Published.pushes.write(
    tx.repository,
    record.slug,
    { ...to, ours: [...new Set([...to.ours, head])].slice(-20) },
    "synced",
  )
  const ref = RefStep.nameOf(to.branch)
  const tracked = Remotes.trackable(Remotes.branch(to.remote, to.branch))
  // The lease makes git refuse if anybody has pushed since the remote was asked.
  const args = [
    ...tracked,
    "-c",
    `remote.${to.remote}.mirror=false`,
    "push",
    "--quiet",
    "--no-follow-tags",
    `--force-with-lease=${ref}:${tip ?? ""}`,
    "--",
    to.remote,
    `${head}:${ref}`,
  ]
  const result = yield* tx.wait(checkout.asUser(args, { seconds: (yield* Host.Service).options.hookTimeout }))
  if (result.code !== 0)
    return yield* Git.failed(checkout.root, args, { ...result, stderr: (result.stdout + result.stderr).slice(-4000) })
})

/** Finds or opens the pull request. The push has succeeded, so a failure here is a note. */
const request = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  target: Target.Info,
  { remote, branch }: Destination,
  { base, draft, message }: Pick<Forge.Opening, "base" | "draft"> & { readonly message: Host.Step<string> },
): Host.Steps<Pick<Publication, "url" | "request"> & { readonly notes: string[] }> {
  const forge = yield* Effect.orElseSucceed(Forge.of(target.repository.checkout, remote), () => undefined)
  if (!forge) return { url: null, request: null, notes: [] }
  tx.say("opening the pull request")
  const result = yield* Effect.gen(function* (): Host.Steps<Pick<Publication, "url" | "request">> {
    const found = yield* Published.refresh(target, remote, branch)
    if (found?.state === "open" || found?.state === "draft") return { url: found.url, request: "updated" }
    const url = yield* Forge.open(forge, { branch, base, draft, message: yield* message })
    yield* Effect.ignore(Published.refresh(target, remote, branch))
    return { url, request: "opened" }
  }).pipe((slow) => tx.wait(slow), Effect.result)
  if (Result.isSuccess(result)) return { ...result.success, notes: [] }
  return { url: Forge.address(forge, { branch, base }), request: null, notes: [result.failure.message] }
})
