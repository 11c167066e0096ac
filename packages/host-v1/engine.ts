export * as Engines from "./engine.js"

import { Effect } from "effect"
import path from "node:path"
import {
  attempt,
  Create,
  Engine,
  Entry,
  explain,
  type Host,
  type LifecycleError,
  logged,
  Moved,
  Paths,
  Recover,
  refuse,
  Repository,
  type Requests,
} from "../engine/index.js"
import type { Landed, Undone } from "../sdk/rpc.js"
import { Say } from "../schema/say.js"
import { activityOf } from "./activity.js"
import { Notes } from "./notes.js"
import { Operations } from "./operations.js"
import { Primary } from "./primary.js"
import { Project } from "./project.js"
import type { Seam } from "./seam.js"
import { Sessions } from "./seam/sessions.js"
import { Server } from "./server.js"

export interface Opened {
  readonly engine: Engine.Interface
  readonly host: Host.Interface
  /** The primary checkout's instance, which outlives a worktree's. */
  readonly link: Seam.Link
}

type Left = Moved.Session & Pick<Sessions.Info, "parentID">

/** The engine for the project of any instance. `sessionID` is the session that asks, if one does. */
export const open = Effect.fnUntraced(function* (
  from: Seam.Link,
  caller: Partial<Host.Caller> = {},
  sessionID?: string,
): Effect.fn.Return<Opened, LifecycleError> {
  const found = yield* Primary.find(from, false)
  const link = found && (yield* attempt(() => from.load(found.directory)))
  const project = link && (yield* Project.open(link, { hooks: caller.hooks ?? [] }))
  if (!link || !project)
    return yield* from.instance.project.vcs === "git"
      ? refuse("off", "The primary checkout does not have this plugin.")
      : refuse("invalid", "This folder is not a git repository.")
  // The terminal exits with an error when the folder that it was opened in is deleted.
  const needs: Host.Interface["needs"] = (at) =>
    [process.cwd(), from.home].some((home) => home && Paths.leadsInto(at, home))
      ? refuse("protected", "OpenCode was opened in it. Remove it once that has been closed.")
      : Effect.void
  const host: Host.Interface = { ...project, needs, caller: { ...caller, ...project.caller } }

  const ready = (directory: string): Effect.Effect<void, LifecycleError> =>
    Recover.before(host, Effect.asVoid(Effect.forkDetach(Operations.ready(link, directory))))
  // Two clones are one project to the host, and a worktree belongs to the one that asks.
  const source = Entry.common(from.instance.worktree) === Entry.common(host.primary) ? link : from
  const adapter: Engine.Adapter = {
    activity: activityOf(link, host),
    parent: path.dirname((yield* attempt(() => link.suggest())).directory),
    start: ready,
    create: (request) =>
      Recover.before(host, Effect.flatMap(Operations.planFor(source, request), Create.run)).pipe(
        Effect.tap(({ directory }) => ready(directory)),
        explain(),
      ),
  }
  const engine = Engine.make(host, adapter)

  /** Sessions leave a landed worktree just before its removal, which does not happen if one cannot. */
  const landing = Effect.fnUntraced(function* <A>(
    directory: string,
    run: (engine: Engine.Interface) => Effect.Effect<A, LifecycleError>,
    landed: (answer: A) => Pick<Landed, "operation"> & { readonly said: string },
  ) {
    const moved: Left[] = []
    const repository = Repository.find(directory)
    const evict: Host.Interface["evict"] = Effect.fnUntraced(function* (at, force) {
      if (Paths.same(at, directory)) yield* leave(link, host, at, moved)
      yield* host.evict(at, force)
    })
    yield* Server.hold(directory)
    const answer = yield* run(Engine.make({ ...host, evict }, adapter))
    yield* Moved.note(repository, landed(answer), moved)
    const text = `${landed(answer).said}\nThis session is now in the primary checkout.`
    for (const { id, parentID } of moved) if (!parentID && id !== sessionID) yield* Notes.add(link, id, text)
    return answer
  }, Effect.scoped)

  const land: Engine.Interface["land"] = (input) =>
    input.dryRun
      ? engine.land(input)
      : Effect.flatMap(engine.locate(input.directory), (directory) =>
          landing(directory, (own) => own.land({ ...input, directory }), told),
        )
  const removeLanded: Engine.Interface["removeLanded"] = (answer) =>
    landing(
      answer.directory,
      (own) => own.removeLanded(answer),
      () => told(answer),
    )
  const takeBack = Effect.fnUntraced(function* (undone: Undone): Effect.fn.Return<void, LifecycleError> {
    for (const { id, from: directory } of yield* Moved.returning(undone, host, activityOf(link, host))) {
      if (Sessions.redoable(yield* attempt(() => Sessions.get(link, id)))) continue
      yield* Notes.move(link, id, directory, "The land has been undone.")
      if (id !== sessionID)
        yield* Notes.add(link, id, `The land was undone, and this session is in ${directory} again.`)
    }
  }, logged("Could not take a session back to its worktree"))
  const undo: Engine.Interface["undo"] = Effect.fnUntraced(function* (input) {
    const { operations } = yield* engine.history({})
    const found = operations.find(({ id, undoable }) => undoable && id === (input.id ?? id))
    if (found?.undid !== "land") return yield* Effect.tap(engine.undo(input), takeBack)
    const undone = yield* landing(
      found.directory,
      (own) => own.undo({ id: found.id }),
      (answer) => ({ ...answer, said: Say.undone(answer) }),
    )
    const gone = Paths.exists(found.directory)
      ? []
      : "The worktree was removed. Its sessions are in the primary checkout."
    return { ...undone, notes: (undone.notes ?? []).concat(gone) }
  })
  return { engine: { ...engine, land, removeLanded, undo }, host, link }
})

function told(landed: Landed): Landed & { readonly said: string } {
  return { ...landed, said: Say.landed(landed) }
}

/** Runs the command's requests. */
export function requests(reached: Promise<Seam.Link>): Requests.Handler {
  return Engine.requested((method, input, caller) =>
    Effect.promise(() => reached).pipe(
      Effect.flatMap((link) => open(link, caller)),
      Effect.flatMap(({ engine }): Effect.Effect<unknown, LifecycleError> => engine[method](input)),
    ),
  )
}

/** Moves a worktree's sessions to the same place in the primary checkout, and adds each to `moved`. */
const leave = Effect.fnUntraced(function* (
  link: Seam.Link,
  host: Host.Interface,
  worktree: string,
  moved: Left[],
): Effect.fn.Return<void, LifecycleError> {
  const { project } = link.instance
  const [clone = host.primary] = Primary.candidates({
    directory: worktree,
    worktree,
    project: { ...project, worktree },
  })
  const primary = Entry.common(worktree) === Entry.common(host.primary) ? host.primary : clone
  for (const session of yield* attempt(() => Sessions.all(link))) {
    const directory = Paths.realOrGiven(session.directory)
    // A /redo works only where the session is, so one that has that open stays, and comes back with the worktree.
    if (!Paths.contains(worktree, directory) || Sessions.redoable(session)) continue
    const why = `The work of the worktree ${worktree} has landed, and that worktree is being removed.`
    const to = Paths.counterpart(directory, worktree, primary)
    yield* Notes.move(link, session.id, to, why)
    moved.push({ id: session.id, parentID: session.parentID, from: directory, to })
  }
})
