export * as SlashCommands from "./commands.js"

import type { Plugin } from "@opencode/plugin/effect"
import { Effect, type Scope } from "effect"
import { type Engine, type Instance, type LifecycleError, logged, Paths, refuse, some } from "../engine/index.js"
import { Say } from "../schema/say.js"
import { Landing } from "./landing.js"
import { Messages } from "./messages.js"
import { Notes } from "./notes.js"
import { Operations } from "./operations.js"
import { Project } from "./project.js"
import type { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

// The slash commands are on the server, so that every client has them. Each answers with a note in the session.

/** One use of a command. */
interface Call {
  readonly context: Plugin.Context
  readonly project: Project.Info
  readonly engine: Engine.Interface
  readonly sessionID: string
  readonly text: string
  /** The session's folder, and the worktree that it is in or was in. */
  readonly folder: string
  readonly worktree: string | undefined
}

type Told = Effect.fn.Return<string | undefined, unknown, Scope.Scope>

const land = Effect.fnUntraced(function* (call: Call): Told {
  const { context, project, engine, sessionID, text, worktree } = call
  if (worktree) yield* Messages.hold(sessionID)
  const landed = yield* engine.land({
    directory: yield* subject(call, "land"),
    message: (worktree && text) || undefined,
    remove: !worktree,
  })
  const told = (end: string): string =>
    [Say.landed(landed), ...(landed.notes ?? []), end, Landing.undo(landed.operation)].filter(Boolean).join("\n")
  if (!worktree) return told(Paths.exists(landed.directory) ? "" : "The worktree was removed.")
  // A job that ends in the background can start a turn without a message.
  if ((yield* project.seam.Session.active).has(sessionID))
    return told("The worktree stays, as this session is at work in it again.")
  const place = Paths.counterpart(call.folder, worktree, project.host.primary)
  yield* Notes.moveAhead(project.seam, sessionID, place)
  // This request keeps the worktree's Location loaded, so the removal cannot end before it has.
  yield* Project.use(context.location, "remove", (again) => Operations.engine(again, context).removeLanded(landed), {
    sessionID,
  }).pipe(
    Effect.catch(({ message }) => Notes.add(sessionID, message, "news")),
    logged("Could not tell the session"),
    Effect.forkDetach,
  )
  return told(`The worktree is being removed, and this session is now in ${place}.`)
})

const handoff = Effect.fnUntraced(function* (call: Call): Told {
  const directory = yield* subject(call, "handoff")
  const handed = yield* call.engine.handoff({ directory })
  return [
    Say.handed(Say.nameOf(directory), handed),
    ...(handed.files.length > 0 ? [Landing.undo(handed.operation)] : []),
  ].join("\n")
})

/** Opens a worktree's conflict, and asks its agent to settle that, or else to make its check pass. */
const resolve = Effect.fnUntraced(function* (call: Call): Told {
  const { context, project, engine, worktree } = call
  const directory = yield* subject(call, "resolve")
  const failure = Server.state.failures.get(directory)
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
  const known = worktree ? call.sessionID : yield* Landing.latest(project, directory)
  const sessionID = known ?? (yield* context.session.create({ location: { directory } } as never)).id
  yield* Notes.drop(sessionID, "failure")
  yield* project.seam.Session.prompt({ sessionID, text: `${task}\nThen run the tests, and stop. Do not land it.` })
  return worktree ? undefined : `The agent in ${Say.nameOf(directory)} has been asked to fix it.`
})

const restore = Effect.fnUntraced(function* (call: Call): Told {
  const { engine, text, worktree } = call
  const own = !text && worktree !== undefined && !Paths.exists(worktree)
  const found = (yield* engine.snapshots({})).snapshots.find(({ id, name, directory }) =>
    own ? directory === worktree : ["", id, name].includes(text),
  )
  // A worktree that had nothing to save has no snapshot.
  const last = own
    ? (yield* engine.history({})).operations.find(({ directory, undoable }) => directory === worktree && undoable)
    : undefined
  if (last?.kind === "remove" && last.id !== found?.id) return yield* undo({ ...call, text: last.id })
  if (!found)
    return yield* refuse(
      "unknown",
      text ? `No snapshot has the id or name ${JSON.stringify(text.slice(0, 100))}.` : "There are no snapshots.",
    )
  const { directory, notes = [] } = yield* engine.restore({ id: found.id })
  return [`Snapshot ${found.id} of ${found.name} has been restored in ${directory}.`, ...notes].join(" ")
})

/** With many agents at work, the latest operation may be another's, so a worktree's session undoes only its own. */
const undo = Effect.fnUntraced(function* ({ engine, text, worktree }: Call): Told {
  const found = (yield* engine.history({})).operations.find(
    ({ id, name, directory, undoable }) =>
      id === text || (undoable && (text ? name === text : !worktree || directory === worktree)),
  )
  if (!found)
    return yield* refuse(
      "unknown",
      `There is nothing to undo${text ? ` by the id or name ${JSON.stringify(text.slice(0, 100))}` : ""}.`,
    )
  const undone = yield* engine.undo({ id: found.id })
  return [
    `Undid ${Say.operation(undone)}.${undone.restored ? ` The worktree is back in ${undone.directory}.` : ""}`,
    ...(undone.notes ?? []),
  ].join("\n")
})

const cancel = Effect.fnUntraced(function* (call: Call): Told {
  const busy =
    call.worktree || call.text ? [] : (yield* call.engine.list({})).worktrees.filter(({ operation }) => operation)
  const directory = busy.length === 1 && busy[0] ? busy[0].directory : yield* subject(call, "worktree-cancel")
  yield* call.engine.cancel({ directory })
  return `The operation in ${Say.nameOf(directory)} was cancelled.`
})

const commands: Record<
  string,
  readonly [Seam.Patch, (call: Call) => Effect.Effect<string | undefined, unknown, Scope.Scope>, string]
> = {
  land: ["remove", land, "Put this worktree's work on its base branch, with an optional commit message"],
  handoff: ["create", handoff, "Apply this worktree's work to the primary checkout, uncommitted"],
  resolve: ["reset", resolve, "Have the agent fix the conflict or the check that stopped a land"],
  restore: ["create", restore, "Bring back a removed worktree: the latest, or one by name"],
  "worktree-undo": ["remove", undo, "Take back a land, update, handoff, reset or removal"],
  "worktree-cancel": ["create", cancel, "Stop the land that is under way"],
}

/** Adds the commands to one Location. */
export function attach(
  context: Plugin.Context,
  { directory, checkout, primary }: Instance,
): Effect.Effect<unknown, never, Scope.Scope> {
  return context.command.transform((editor) => {
    for (const [name, [, , description]] of Object.entries(commands))
      editor.add({
        name,
        description,
        execute: ({ sessionID, prompt }) =>
          run(context, name, {
            sessionID,
            text: prompt.text,
            folder: directory,
            worktree: checkout === primary ? undefined : checkout,
          }),
      })
  })
}

/** Runs a command, through any Location of the session's project. */
export function run(
  context: Plugin.Context,
  name: string,
  call: Pick<Call, "sessionID" | "text" | "folder" | "worktree">,
): Effect.Effect<void, LifecycleError> {
  const [patch, command] = commands[name] ?? []
  if (!patch || !command) return refuse("unknown", `There is no command ${name}.`)
  return Project.use(
    context.location,
    patch,
    (project) =>
      command({
        ...call,
        context,
        project,
        engine: Operations.engine(project, context, call.sessionID),
        text: call.text.trim(),
      }).pipe(
        Effect.flatMap((told) => (told ? Notes.add(call.sessionID, told, "news") : Effect.void)),
        Effect.scoped,
      ),
    { sessionID: call.sessionID },
  )
}

/** In a worktree a command is about that one. Elsewhere its text names one. */
function subject({ engine, worktree, text }: Call, name: string): Effect.Effect<string, LifecycleError> {
  if (worktree) return Effect.succeed(worktree)
  return text ? engine.locate(text) : refuse("primary", `This session is not in a worktree. Name one: /${name} NAME`)
}
