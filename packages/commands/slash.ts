export * as Slash from "./slash.js"

import { Effect, type Scope } from "effect"
import { Choose, type Engine, type LifecycleError, Name, Paths, refuse, some } from "../engine/index.js"
import { Say } from "../schema/say.js"
import type { Landed } from "../sdk/rpc.js"

// The slash commands of both hosts. They are on the server, so that every client has them. To add one, add it to `all`.

/** One use of a command, with what each host does in its own way. */
export interface Call {
  readonly engine: Engine.Interface
  readonly text: string
  /** The worktree that the session is in or was in. */
  readonly worktree: string | undefined
  /** Lands the session's own worktree, and takes the session out of it. `end` says where both are now. */
  readonly landOwn: (
    worktree: string,
    message: string | undefined,
  ) => Effect.Effect<{ readonly landed: Landed; readonly end: string }, unknown, Scope.Scope>
  /** Why a worktree's check last failed. */
  readonly failure: (directory: string) => string | undefined
  /** Gives a task to a worktree's agent: this session if it is there, or else the latest, or else a new one. */
  readonly ask: (directory: string, task: string) => Effect.Effect<unknown, unknown>
}

export interface Command {
  readonly description: string
  /** The operation whose patch it needs. */
  readonly needs: "create" | "remove" | "reset"
  /** Whether it also works in a session whose worktree is gone. */
  readonly rescues?: true
  /** Answers with what to tell the person. */
  readonly run: (call: Call) => Effect.Effect<string | undefined, unknown, Scope.Scope>
}

type Told = Effect.fn.Return<string | undefined, unknown, Scope.Scope>

const land = Effect.fnUntraced(function* (call: Call): Told {
  const { landed, end } = call.worktree
    ? yield* call.landOwn(call.worktree, call.text || undefined)
    : yield* Effect.map(call.engine.land({ directory: yield* subject(call, "land"), remove: true }), (landed) => ({
        landed,
        end: Paths.exists(landed.directory) ? "" : "The worktree was removed.",
      }))
  return [Say.landed(landed), ...(landed.notes ?? []), end, Say.undo(landed.operation)].filter(Boolean).join("\n")
})

const handoff = Effect.fnUntraced(function* (call: Call): Told {
  const directory = yield* subject(call, "handoff")
  const handed = yield* call.engine.handoff({ directory })
  return [Say.handed(Say.nameOf(directory), handed), ...(Say.brought(handed) ? [Say.undo(handed.operation)] : [])].join(
    "\n",
  )
})

/** Opens a worktree's conflict, and asks its agent to settle that, or else to make its check pass. */
const resolve = Effect.fnUntraced(function* (call: Call): Told {
  const { engine, worktree } = call
  const directory = yield* subject(call, "resolve")
  const failure = call.failure(directory)
  const { conflicts = [], notes = [] } = yield* engine
    .update({ directory, resolve: true, onto: (worktree && call.text) || undefined })
    .pipe(
      // It may be open already.
      Effect.catchIf(
        ({ reason, files }) => reason === "conflict" && files !== undefined,
        ({ files }) => Effect.succeed({ conflicts: files, notes: ["`git status` says how to finish."] }),
      ),
    )
  if (conflicts.length === 0 && !failure)
    return `${Say.nameOf(directory)} is up to date with its base, and has no conflict.`
  const task =
    conflicts.length > 0
      ? `This worktree's work conflicts with its base branch in ${some(conflicts, 50)}. Resolve that, keeping what both sides meant. ${notes.join(" ")}`
      : `Make this worktree's check pass.\n${failure}`
  yield* call.ask(directory, `${task}\nThen run the tests, and stop. Do not land it.`)
  return worktree ? undefined : `The agent in ${Say.nameOf(directory)} has been asked to fix it.`
})

const restore = Effect.fnUntraced(function* (call: Call): Told {
  const { engine, text, worktree } = call
  const own = !text && worktree !== undefined && !Paths.exists(worktree)
  const saved = (yield* engine.snapshots({})).snapshots.filter(({ directory }) => !own || directory === worktree)
  if (own && (yield* engine.list({ quick: true })).worktrees.some(({ directory }) => directory === worktree))
    return yield* refuse(
      "unknown",
      `${worktree} is missing, but has not been removed: it may have been moved, or be on a disk that is not here. Nothing was changed. Put it back, or mount that disk.`,
    )
  // A worktree that had nothing to save has no snapshot.
  const last = own
    ? (yield* engine.history({})).operations.find(({ directory, undoable }) => directory === worktree && undoable)
    : undefined
  if (last?.kind === "remove" && last.id !== saved[0]?.id) return yield* undo({ ...call, text: last.id })
  if (own && saved.length === 0)
    return yield* refuse(
      "unknown",
      "This session's worktree left no snapshot. If it had a branch, its commits are there.",
    )
  const found = yield* Choose.snapshot(saved, text, own ? [] : (yield* engine.history({})).operations)
  const { directory, notes = [] } = yield* engine.restore({ id: found.id })
  return [`Snapshot ${found.id} of ${found.name} has been restored in ${directory}.`, ...notes].join(" ")
})

const undo = Effect.fnUntraced(function* ({ engine, text, worktree }: Call): Told {
  const id = yield* Choose.operation((yield* engine.history({})).operations, text, worktree)
  return Say.undone(yield* engine.undo({ id }))
})

const cancel = Effect.fnUntraced(function* (call: Call): Told {
  const busy =
    call.worktree || call.text ? [] : (yield* call.engine.list({})).worktrees.filter(({ operation }) => operation)
  const directory = busy.length === 1 && busy[0] ? busy[0].directory : yield* subject(call, "worktree-cancel")
  yield* call.engine.cancel({ directory })
  return `The operation in ${Say.nameOf(directory)} was cancelled.`
})

const list = Effect.fnUntraced(function* ({ engine, worktree }: Call): Told {
  const { worktrees } = yield* engine.list({ work: true })
  if (worktrees.length === 0) return "There are no worktrees. To start a task in one: /isolate TASK"
  const rows = Say.urgent(worktrees).map(
    (item) => Say.listed(item) + (item.directory === worktree ? ", you are here" : ""),
  )
  return `Worktrees:\n${Say.lines(rows, 50)}`
})

const publish = Effect.fnUntraced(function* (call: Call): Told {
  const message = (call.worktree && call.text) || undefined
  return Say.publication(yield* call.engine.publish({ directory: yield* subject(call, "publish"), message }))
})

const carry = Effect.fnUntraced(function* (call: Call): Told {
  const done = yield* call.engine.carry({ directory: yield* subject(call, "worktree-carry") })
  return `${Say.carried(done)}\n${Say.undo(done.operation)}`
})

const table: Record<string, Command> = {
  land: {
    run: land,
    needs: "remove",
    description: "Put this worktree's work on its base branch, with an optional commit message",
  },
  publish: {
    run: publish,
    needs: "reset",
    description: "Commit and push this worktree's work, and open a pull request",
  },
  "worktree-carry": {
    run: carry,
    needs: "reset",
    description: "Move the uncommitted changes that stayed behind into this worktree",
  },
  handoff: {
    run: handoff,
    needs: "create",
    description: "Apply this worktree's work to the primary checkout, uncommitted",
  },
  resolve: {
    run: resolve,
    needs: "reset",
    description: "Have the agent fix the conflict or the check that stopped a land",
  },
  restore: {
    run: restore,
    needs: "create",
    rescues: true,
    description: "Bring back a removed worktree: the latest, or one by name",
  },
  "worktree-init": {
    run: ({ engine }) => Effect.map(engine.init({}), Say.initialised),
    needs: "create",
    description: "Write an options file for worktrees from the project's lockfiles and scripts",
  },
  "worktree-list": {
    run: list,
    needs: "create",
    rescues: true,
    description: "Show each worktree's branch, changes and activity",
  },
  "worktree-undo": {
    run: undo,
    needs: "remove",
    rescues: true,
    description: "Take back a land, update, handoff, reset or removal",
  },
  "worktree-cancel": { run: cancel, needs: "create", description: "Stop the land that is under way" },
}

/** Every command but `/isolate`, by name. */
export const all: ReadonlyMap<string, Command> = new Map(Object.entries(table))

/** What `/isolate` was asked for. */
export interface Isolation {
  readonly task: string
  /** What becomes of the uncommitted changes where the session is. */
  readonly changes: "leave" | "move" | "copy"
}

/** `/isolate` passes a message on, which each host does in its own way. */
export const isolate = {
  description: "Start this task in a worktree of its own. --move or --copy takes uncommitted changes along",
  /** Refuses a use that cannot work. */
  parse(text: string, session: { subagent: boolean; running: boolean }): Effect.Effect<Isolation, LifecycleError> {
    const [, flag, task = ""] = /^(?:--(move|copy)(?:\s+|$))?(.*)$/s.exec(text.trim()) ?? []
    if (task.startsWith("--"))
      return refuse("invalid", `${task.split(/\s/, 1)} is not --move or --copy, so the task was not started.`)
    if (!task) return refuse("invalid", "Say what the task is: /isolate TASK, or with --move or --copy before it.")
    if (session.subagent) return refuse("session", "A subagent cannot be moved. Use /isolate in its parent.")
    if (session.running) return refuse("session", "This session is at work. Use /isolate when its turn has ended.")
    return Effect.succeed({ task, changes: flag === "move" || flag === "copy" ? flag : "leave" })
  },
  /** The create for it. From a worktree it starts at that one's HEAD, whatever the option `base` says. */
  request({ task, changes }: Isolation, worktree: string | undefined): Engine.CreateInput {
    return {
      name: Name.of(task),
      changes,
      source: worktree,
      base: worktree && changes === "leave" ? "HEAD" : undefined,
    }
  },
}

/** In a worktree a command is about that one. Elsewhere its text names one. */
function subject({ engine, worktree, text }: Call, name: string): Effect.Effect<string, LifecycleError> {
  if (worktree) return Effect.succeed(worktree)
  return text ? engine.locate(text) : refuse("primary", `This session is not in a worktree. Name one: /${name} NAME`)
}
