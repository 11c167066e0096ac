export * as Interrupted from "./interrupted.js"

import { Effect } from "effect"
import { copyFile, mkdir } from "node:fs/promises"
import path from "node:path"
import { attempt } from "../error.js"
import { Branch } from "../git/branch.js"
import { Checkout } from "../git/checkout.js"
import { Entry } from "../git/entry.js"
import { Objects } from "../git/objects.js"
import type { Host } from "../host.js"
import { Target } from "../inventory/target.js"
import { Journal } from "../store/journal.js"
import { Record } from "../store/record.js"
import type { Owed } from "../store/steps.js"
import { Trash } from "../store/trash.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Extract } from "./extract.js"
import { Old } from "./old.js"

// An operation that a crash of an earlier release cut short becomes the journal that today's would have left. One that
// was writing into a checkout had noted no way back, so the checkout is left as it is, and `status` says where its files are.

export interface Outcome {
  readonly lines: Journal.Line[]
  /** What is still owed. Without this, recovery rolls the lines back. */
  readonly committed?: Owed[]
}

type Of<Name> = Old.Intent & { readonly operation: Name }

export function convert(key: Journal.Key, intent: Old.Intent): Host.Step<Outcome> {
  if (intent.operation === "create") return create(key, intent)
  if (intent.operation !== "remove" && intent.operation !== "reset") return landing(key, intent)
  // It was copying from a worktree that is still whole.
  if (intent.step === "snapshot") return Effect.succeed({ lines: [] })
  if (intent.step === "sort") return Effect.sync(() => putBack(key, intent.record))
  return intent.operation === "remove" ? remove(key, intent) : reset(key, intent)
}

/** Makes a pruned worktree's entry the operation's `git`. A snapshot's own is a copy of a part of it. */
export function keepEntry(key: Journal.Key, gitdir: string): Host.Step {
  const to = Journal.folder(key, "git")
  return Effect.andThen(
    destroy(to),
    attempt(() => Transfer.renameHeld(gitdir, to)),
  )
}

const create = Effect.fnUntraced(function* (key: Journal.Key, intent: Of<"create">): Host.Steps<Outcome> {
  const { record, step, restored } = intent
  const { directory, strategy } = record
  if (step === "announce" && Paths.exists(directory)) {
    const made = yield* Target.payload(record)
    const payload = { ...made, info: { name: made.name, branch: made.branch, directory }, restored }
    return {
      lines: [],
      committed: [
        { type: "row", directory, strategy },
        { type: "event", name: "created", payload },
      ],
    }
  }
  const spare = yield* spareBranch(key, record)
  const branch = spare && { name: spare.name, from: null, to: spare.commit }
  // Its own rollback may have begun, and is settled first. That may have been migrated already.
  const removals = [
    ...(yield* Old.intents.all(key.repository)).filter(({ operation }) => operation === "remove"),
    ...Journal.all(key.repository, "pending").filter(({ kind }) => kind === "remove"),
  ].filter((other) => other.record?.directory === directory)
  const add = { type: "add", record, filled: step !== "checkout", branch } as const
  return { lines: [{ step: add }, ...removals.map(({ id }) => ({ child: id }))] }
})

function putBack(key: Journal.Key, { directory, entry }: Record.Info): Outcome {
  const side = path.join(Old.beside(directory, "snapshot", key.id), "files")
  const far = Paths.exists(side) || !Paths.exists(path.dirname(directory))
  const lock = entry && path.join(key.repository.common, "worktrees", Entry.nameOf(entry), "locked")
  const places = [Journal.folder(key, "files"), ...(far ? [side] : [])]
  return {
    lines: [
      ...(lock ? [{ holds: lock, text: `OpenCode is removing this worktree (${key.id})` }] : []),
      ...places.map((to) => ({ step: { type: "move", from: directory, to } as const })),
    ],
  }
}

const remove = Effect.fnUntraced(function* (key: Journal.Key, intent: Of<"remove">): Host.Steps<Outcome> {
  const { repository, id } = key
  const { record, step, reason, snapshot } = intent
  const { directory, slug } = record
  const entry = Entry.list(repository.common).find(({ identity }) => identity === record.entry)
  const live = entry && Entry.isLive(entry)
  // It had failed at its last step, and had begun to put the directory back.
  if (step === "taken" && live) return putBack(key, record)
  const missing = !Paths.exists(directory) && Paths.exists(path.dirname(directory))
  const trashed = [Old.at(repository, "trash", id), Old.beside(directory, "trash", id)].some(Paths.exists)
  // Another plugin's strategy may have deleted some files, so what was saved stays.
  if (step === "take" && (live || !(missing || trashed))) return { lines: [], committed: [] }

  if (entry)
    yield* reason === "pruned" ? keepEntry(key, entry.gitdir) : attempt(() => Trash.put(repository, id, entry.gitdir))
  if (Record.store.peek(repository, slug)?.entry === record.entry)
    yield* attempt(() => Transfer.renameHeld(Record.folder(repository, slug), Journal.folder(key, "worktree")))
  const own = record.ownBranch === record.branch ? record.ownBranch : null
  const spare = own === null ? undefined : yield* spareBranch(key, record)
  const git = new Checkout(repository.common)
  if (spare && !spare.checkedOutAt)
    yield* git.git([...(yield* git.withoutHooks()), "branch", "--delete", "--force", "--", spare.name])
  const kept = own !== null && (yield* Branch.find(repository, own)).commit
  const payload = { ...(yield* Target.payload(record)), reason, snapshot, ...(kept && { keptBranch: own }) }
  const event = reason === "rollback" ? [] : [{ type: "event", name: "removed", payload } as const]
  return { lines: [], committed: [{ type: "row", directory }, ...event] }
})

const reset = Effect.fnUntraced(function* (key: Journal.Key, intent: Of<"reset">): Host.Steps<Outcome> {
  const { record, step, snapshot } = intent
  const { directory } = record
  const saved = snapshot ? `Its earlier state is in snapshot ${snapshot}.` : "It held no work."
  if (step === "wipe") return yield* report(key, intent, `${saved} Reset it again.`)
  if (Entry.of(directory)?.identity !== record.entry) return { lines: [], committed: [] }
  const payload = { ...(yield* Target.payload(record)), previousHead: record.head, snapshot }
  return {
    lines: [],
    committed: [
      { type: "hook", name: "reset.after", directory },
      { type: "event", name: "reset", payload },
    ],
  }
})

const landing = Effect.fnUntraced(function* (
  key: Journal.Key,
  intent: Extract<Old.Intent, { plan?: unknown; operation: "land" | "update" | "handoff" }>,
): Host.Steps<Outcome> {
  const { repository, id } = key
  const { operation, record, step, plan } = intent
  // All in the scratch checkout was made from commits, or copied.
  yield* destroy(Old.beside(record.directory, "landing", id))
  if (step !== "move" || !plan) return { lines: [] }

  const git = new Checkout(repository.common)
  const named = [plan.files, plan.index ?? [], plan.head ?? []].flat()
  const tips = yield* Effect.filter(named, (tip) => Objects.sound(repository, [tip]))
  yield* Objects.keep(repository, Journal.folder(key), tips, ["--branches", "--tags", "--remotes"])
  const [before, after] = (operation === "land" && plan.head) || plan.files
  const where = {
    land: `the checkout of ${plan.into}`,
    update: "that worktree",
    handoff: "the checkout that it went to",
  }
  const look = `Look at \`git status\` in ${where[operation]}.`
  if ((yield* Objects.present(git, [before, after])).length < 2) return yield* report(key, intent, look)
  for (const [name, from, to] of [
    ["before", after, before],
    ["after", before, after],
  ] as const) {
    const [written] = yield* Extract.changes(key, from, to)
    yield* Extract.files(key, to, written, Journal.folder(key, "interrupted", name), "converted")
  }
  return yield* report(key, intent, `${look} The files that it was changing are kept as they were before and after.`)
})

/** Has `status` say something until the person deletes a folder. */
const report = Effect.fnUntraced(function* (key: Journal.Key, intent: Old.Intent, advice: string): Host.Steps<Outcome> {
  const folder = Journal.folder(key, "interrupted")
  yield* attempt(async () => {
    await mkdir(folder, { recursive: true })
    await copyFile(Old.intents.file(key.repository, key.id), path.join(folder, "intent.json"))
  })
  const trouble =
    `The ${intent.operation} of ${intent.record.directory} was cut short under an earlier release, and may be half done. ` +
    `${advice} When all is in order, delete ${folder}.`
  return { lines: [{ trouble, path: folder }], committed: [] }
})

/** The branch that was made with a worktree, if another has all its commits. */
const spareBranch = Effect.fnUntraced(function* (
  { repository }: Journal.Key,
  { ownBranch }: Record.Info,
): Host.Steps<(Branch.Info & { readonly commit: string }) | undefined> {
  const found = ownBranch === null ? undefined : yield* Branch.find(repository, ownBranch)
  const commit = found?.commit
  return found && commit && (yield* Branch.heldElsewhere(repository, [found.name], commit))
    ? { ...found, commit }
    : undefined
})
