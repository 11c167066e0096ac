export * as Messages from "./messages.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import { Revert } from "../commands/revert.js"
import { Slash } from "../commands/slash.js"
import { attempt, explain, Gone, type LifecycleError, Paths, refuse, Repository, Turns } from "../engine/index.js"
import { SlashCommands } from "./commands.js"
import { Isolate } from "./isolate.js"
import { Notes } from "./notes.js"
import { Primary } from "./primary.js"
import { Project } from "./project.js"
import type { Seam } from "./seam.js"
import { HostErrors } from "./seam/errors.js"
import { Sessions } from "./seam/sessions.js"
import { Server } from "./server.js"

// Where a person's input goes: to one of our commands, to a new worktree, or on to the host once the session's worktree
// has stopped changing. This does not rely on hooks, as a worktree may lack this plugin.

/** Where a session is, in a project that has this plugin. */
interface Place {
  /** An instance of that project: the session's own, unless its folder is gone. */
  readonly link: Seam.Link
  readonly worktree: string | undefined
  readonly gone: boolean
}

export function install(link: Seam.Link): void {
  Sessions.intercept(link, (caller, input) => respond(caller, route(caller, input)))
  Sessions.interceptUndo(link, (caller, session, turns) =>
    respond(
      caller,
      Effect.flatMap(session.workspaceID ? Effect.undefined : placeOf(caller, session), (place) =>
        place ? Revert.allow(caller.instance.worktree, turns) : Effect.void,
      ),
    ),
  )
}

function respond<A>(caller: Seam.Link, step: Effect.Effect<A, LifecycleError>): Promise<A> {
  return Project.promise(
    caller.log.bind(caller),
    step.pipe(
      explain(),
      // The terminal does not show the answer to a command.
      Effect.tapError(({ message }) => Notes.toast(caller, "error", message)),
      Effect.mapError(({ message }) => HostErrors.configuration(caller.instance.directory, message)),
    ),
  )
}

const route = Effect.fnUntraced(function* (
  caller: Seam.Link,
  input: Sessions.Input,
): Effect.fn.Return<Sessions.Route, LifecycleError> {
  const { sessionID } = input.value
  // The host has its own answer for a session that does not exist.
  const read = Effect.orElseSucceed(
    attempt(() => Sessions.get(caller, sessionID)),
    () => undefined,
  )
  const session = yield* read
  const place = session && !session.workspaceID ? yield* placeOf(caller, session) : undefined
  if (!session || !place) return { at: caller, input }
  const { link, worktree, gone } = place
  // What a parent tells its subagent is no command.
  const use =
    session.parentID && input.kind === "prompt" ? undefined : yield* attempt(() => SlashCommands.find(link, input))
  if (use?.name === "manage-worktrees")
    return yield* refuse("off", "That dialog needs OpenCode 2. Use /worktree-list, or `opencode-worktree` in a shell.")
  const command = use && Slash.all.get(use.name)
  if (gone && !command?.rescues)
    return yield* refuse(
      "missing",
      `This session's worktree is gone. It was at ${worktree}. To get it back, type /restore. Or use /move.`,
    )
  // Where the worktree is gone, /redo has to wait for the command that brings it back.
  const redoable = !gone && Sessions.redoable(session)
  const text = use ? yield* Revert.consent(use.name, use.text, redoable) : ""
  if (use && redoable) yield* attempt(() => Sessions.endUndo(link, session))
  if (use && command) {
    const answer = yield* SlashCommands.run(link, sessionID, worktree, command, text)
    if (Sessions.isHeadless(session)) yield* attempt(() => Sessions.rest(caller, sessionID))
    return { answer }
  }

  yield* Turns.wait(session.directory)
  const routed = yield* Effect.gen(function* (): Effect.fn.Return<
    Sessions.Route | undefined,
    LifecycleError,
    Scope.Scope
  > {
    const waits = Array.from(Server.state.held).flatMap(([ended, key]) =>
      key === sessionID || key === worktree ? ended : [],
    )
    if (waits.length > 0)
      return yield* Effect.as(
        Effect.promise(() => Promise.all(waits)),
        undefined,
      )
    yield* Server.hold(sessionID)
    if ((yield* read)?.directory !== session.directory || !Paths.exists(session.directory)) return undefined
    if (use) return yield* Isolate.command(link, session, worktree, input, text)
    return { at: worktree ? link : yield* Isolate.first(link, session, input), input }
  }).pipe(Effect.scoped)
  // After a wait or a move, all of the above may be out of date.
  return routed ?? (yield* route(caller, input))
})

const placeOf = Effect.fnUntraced(function* (
  caller: Seam.Link,
  { directory, projectID }: Sessions.Info,
): Effect.fn.Return<Place | undefined, LifecycleError> {
  const { options, instances } = Server.state
  if (!Paths.exists(directory)) {
    const other = Array.from(instances.values()).find(
      (item) => item.project.id === projectID && options.has(item.directory) && Paths.exists(item.directory),
    )
    const repository = other && Repository.find(other.worktree)
    const worktree = repository && removed(repository, directory)
    return other && worktree ? { link: caller.at(other), worktree, gone: true } : undefined
  }
  // The session may have moved since the host chose an instance for this request.
  const link = caller.instance.directory === directory ? caller : yield* attempt(() => caller.load(directory))
  const { instance } = link
  const candidates = Primary.candidates(instance)
  const here = yield* Primary.linked(instance)
  if (!here?.record && ![instance.directory, ...candidates].some((item) => options.has(item))) return undefined
  return { link, worktree: here?.entry.directory, gone: false }
})

/** The worktree that a missing directory was in. */
function removed(repository: Repository.Info, directory: string): string | undefined {
  if (Paths.exists(directory) || path.dirname(directory) === directory) return undefined
  return Gone.wasAt(repository, directory) ? directory : removed(repository, path.dirname(directory))
}
