export * as SlashCommands from "./commands.js"

import type { Plugin } from "@opencode/plugin/effect"
import { Effect, type Scope } from "effect"
import { Slash } from "../commands/slash.js"
import {
  type Engine,
  type Host,
  type Instance,
  type LifecycleError,
  logged,
  Moved,
  Paths,
  refuse,
  Repository,
} from "../engine/index.js"
import { Landing } from "./landing.js"
import { Notes } from "./notes.js"
import { Operations } from "./operations.js"
import { Project } from "./project.js"
import { Reverts } from "./reverts.js"
import { Server } from "./server.js"

// This host's part in the slash commands. Each answers with a note in the session.

interface Request {
  readonly sessionID: string
  readonly text: string
  /** The session's folder, and the worktree that it is in or was in. */
  readonly folder: string
  readonly worktree: string | undefined
}

/** Adds the commands to one Location. */
export function attach(
  context: Plugin.Context,
  { directory, checkout, primary }: Instance,
): Effect.Effect<unknown, never, Scope.Scope> {
  return context.command.transform((editor) => {
    for (const [name, { description }] of Slash.all)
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
export function run(context: Plugin.Context, name: string, request: Request): Effect.Effect<void, LifecycleError> {
  const { failedCommands } = Server.state
  const typed = `/${name} ${request.text}`.trim()
  const meant = intended(typed, failedCommands.get(request.sessionID))
  const [, asked = name, text = ""] = /^\/(\S+)\s*(.*)$/s.exec(meant) ?? []
  failedCommands.delete(request.sessionID)
  const done =
    asked === name || Slash.all.has(asked)
      ? execute(context, asked, { ...request, text })
      : refuse(
          "invalid",
          `The prompt still had /${name} in it, so nothing was done. Clear it, and type ${meant} again.`,
        )
  return Effect.tapError(done, () => Effect.sync(() => failedCommands.set(request.sessionID, { typed, meant })))
}

/** The host puts a command that failed back in the prompt, where the next one would be taken for its commit message. */
function intended(typed: string, failed: Server.FailedCommand | undefined): string {
  if (!failed || !typed.startsWith(failed.typed)) return typed
  const added = typed.slice(failed.typed.length).trim()
  return added === "" ? failed.meant : /^\/[\w-]+(\s|$)/.test(added) ? added : typed
}

function execute(context: Plugin.Context, name: string, request: Request): Effect.Effect<void, LifecycleError> {
  const { sessionID } = request
  const command = Slash.all.get(name)
  if (!command) return refuse("unknown", `There is no command ${name}.`)
  return Project.use(
    context.location,
    command.needs,
    (project) =>
      Reverts.end(project.seam, sessionID, name, request.text).pipe(
        Effect.flatMap((text) => command.run(callOf(context, project, { ...request, text }))),
        Effect.flatMap((told) => (told ? Notes.add(sessionID, told, "news") : Effect.void)),
        Effect.scoped,
      ),
    { sessionID },
  )
}

function callOf(context: Plugin.Context, project: Project.Info, request: Request): Slash.Call {
  const { sessionID, folder } = request
  // This request keeps its own worktree's Location loaded, so an eviction would wait for it in vain.
  const needs: Host.Interface["needs"] = (directory) =>
    request.worktree && Paths.same(directory, request.worktree)
      ? refuse("session", "This session is in it. You can remove it in /manage-worktrees.")
      : Effect.void
  const host = { ...project.host, needs }
  const engine: Engine.Interface = Operations.engine({ ...project, host }, context, sessionID)
  return {
    engine,
    text: request.text.trim(),
    worktree: request.worktree,
    failure: (directory) => Server.state.failures.get(directory),
    ask: Effect.fnUntraced(function* (directory, text) {
      const known = request.worktree ? sessionID : yield* Landing.latest(project, directory)
      const id = known ?? (yield* context.session.create({ location: { directory } } as never)).id
      yield* Notes.drop(id, "failure")
      yield* project.seam.Session.prompt({ sessionID: id, text })
    }),
    landOwn: Effect.fnUntraced(function* (worktree, message) {
      yield* Server.hold(sessionID)
      const landed = yield* engine.land({ directory: worktree, message, remove: false })
      // A job that ends in the background can start a turn without a message.
      if ((yield* project.seam.Session.active).has(sessionID))
        return { landed, end: "The worktree stays, as this session is at work in it again." }
      const place = Paths.counterpart(folder, worktree, project.host.primary)
      yield* Moved.note(Repository.find(worktree), landed, [{ id: sessionID, from: folder, to: place }])
      yield* Notes.moveAhead(project.seam, sessionID, place)
      // This request keeps the worktree's Location loaded, so the removal cannot end before it has.
      yield* Project.use(
        context.location,
        "remove",
        (again) => Operations.engine(again, context).removeLanded(landed),
        {
          sessionID,
        },
      ).pipe(
        Effect.catch(({ message }) => Effect.succeed([message])),
        Effect.flatMap((notes) => (notes.length > 0 ? Notes.add(sessionID, notes.join("\n"), "news") : Effect.void)),
        logged("Could not tell the session"),
        Effect.forkDetach,
      )
      return {
        landed,
        end: `This session is now in ${place}. The worktree is removed, unless it has changed meanwhile.`,
      }
    }),
  }
}
