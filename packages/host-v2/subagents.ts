export * as Subagents from "./subagents.js"

import type { AgentEditor } from "@opencode/plugin/effect/agent"
import { Cause, Effect, Result, Scope } from "effect"
import { z } from "zod"
import {
  Configuration,
  Engine,
  explain,
  Here,
  type LifecycleError,
  logged,
  messageOf,
  Name,
  Paths,
  refuse,
  some,
  Store,
} from "../engine/index.js"
import { wrap } from "../patching/wrap.js"
import { Say } from "../schema/say.js"
import { activityOf } from "./activity.js"
import { Notes } from "./notes.js"
import { Operations } from "./operations.js"
import { Project } from "./project.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"
import { Sessions } from "./sessions.js"

// An isolated subagent gets a worktree before its message is admitted. Its work goes back as the last step of its job,
// so the parent hears of the end, in the foreground or the background, only when the files are there.

const ID = "isolated"

/** Whose worktree it is. A subagent can also be in its parent's, which must never be collected. */
const owners = Store.files("worktrees/*/subagent.json", z.object({ session: z.string() }))

interface Own {
  readonly session: Seam.Session
  readonly directory: string
  /** The checkout that its work goes back to. */
  readonly source: string
}

/** Adds the subagent `isolated`, with the rights of the host's `general`. */
export function define(editor: AgentEditor): void {
  editor.update(ID, (agent) => {
    agent.mode = "subagent"
    agent.description ??=
      "General-purpose agent that works in a git worktree of its own, which starts from your files as they are. " +
      "Use it for tasks that edit files in parallel. Its changes reach your files, uncommitted, only when it has ended, " +
      "and its result says what arrived or what conflicts. Give it paths relative to the project."
    for (const action of ["question", "subagent"]) agent.permissions.push({ action, resource: "*", effect: "deny" })
  })
}

export function install(seam: Seam.Info): void {
  wrap(
    seam.Job,
    "start",
    (stock) => (job) =>
      stock(job.recovery?.kind === "subagent" ? { ...job, run: finishing(seam, job.id, job.run) } : job),
  )
  // After a restart, the host resumes a background job before any plugin has loaded. Only its end passes through here.
  wrap(seam.Session, "synthetic", (stock) =>
    Effect.fnUntraced(function* (note) {
      const { source, childID, state } = note.metadata ?? {}
      const own = source === "subagent" ? yield* find(seam, String(childID)) : undefined
      if (!own || note.text.includes(stays(own))) return yield* stock(note)
      const told = state === "completed" ? yield* collect(seam, own.session.id) : stays(own)
      return yield* stock({ ...note, text: `${note.text}\n${told}` })
    }),
  )
}

/** Puts a subagent that is to be isolated in its worktree, and returns what it should read before its task. */
export const enter = Effect.fnUntraced(
  function* (seam: Seam.Info, id: string, text: string): Effect.fn.Return<string | undefined, unknown> {
    const session = yield* seam.Session.get(id)
    if (!session.parentID) return undefined
    const own = yield* find(seam, id)
    if (!own && !wanted(session)) return undefined
    if (seam.off.subagents) return yield* refuse("off", `The subagents patch is off: ${seam.off.subagents}.`)
    // If a command has started it as a new session's first message, the parent moves first.
    if (!own) yield* Server.state.bindings.get(session.location.directory)?.isolate(id, text) ?? Effect.void
    const parent = (yield* seam.Session.get(session.parentID)).location.directory
    if (own) return yield* Effect.andThen(lend(seam, session, parent, session.location.directory), catchUp(seam, own))
    const folder = Paths.realOrGiven(parent)
    const source = Sessions.checkout(folder)
    const request = { source, name: Name.of(session.title ?? ""), branch: null, changes: "start" } as const
    const { directory, slug, notes } = yield* inProject(seam, session, (project) =>
      Operations.forSession(project, request),
    )
    const here = yield* Here.find(directory)
    if (!here) return yield* refuse("invalid", `${directory} is not a git worktree.`)
    yield* owners.write(here.repository, slug, { session: id })
    const place = Paths.counterpart(folder, source, directory)
    yield* move(seam, id, place)
    yield* lend(seam, session, parent, place)
    return [
      `You work in ${place}, in a git worktree of your own that has the files of ${source} as they are now.`,
      `Where the task names a path in ${source}, or in an earlier worktree of yours, use the same path in ${directory}.`,
      "Your changes are taken there when you end. You need not commit them.",
      ...(notes ?? []),
    ].join(" ")
  },
  // Half-way, there would be a worktree that nobody knows of.
  Effect.uninterruptible,
  explain((message) => `The subagent was not started, so that it does not run in its parent's checkout. ${message}`),
)

/** A follow-up starts from its parent's files as they are by now. One that is still at work stays as it is. */
function catchUp(seam: Seam.Info, { session, directory }: Own): Effect.Effect<string | undefined> {
  return inProject(seam, session, (project) => engineOf(seam, project).update({ directory, resolve: true })).pipe(
    Effect.map(
      ({ conflicts }) =>
        conflicts &&
        `Your earlier changes conflict with your parent's in ${some(conflicts, 50)}. Those files have git's markers now: edit them out, keeping what both sides meant.`,
    ),
    Effect.orElseSucceed(() => undefined),
  )
}

function engineOf(seam: Seam.Info, { host }: Project.Info): Engine.Interface {
  return Engine.make(host, { activity: activityOf(seam, host.projectID) })
}

/** A worktree lacks the agents that ignored files define, and ours too if such a file names this plugin. */
const lend = Effect.fnUntraced(function* (
  seam: Seam.Info,
  { agent = ID }: Seam.Session,
  from: string,
  to: string,
): Effect.fn.Return<void, unknown, Scope.Scope> {
  const agents = (directory: string): Seam.Within<Seam.Local["Agent"]> =>
    Effect.flatMap(seam.LocationServiceMap.contextEffect({ directory }), (context) =>
      Effect.as(Seam.local(context, "Plugin").awaitActivation, Seam.local(context, "Agent")),
    )
  const there = yield* agents(to)
  const missing = (yield* there.get(agent)) ? undefined : yield* (yield* agents(from)).get(agent)
  if (!missing) return
  // The scope is never closed, so the agent lasts as long as the Location.
  yield* there
    .transform((editor) => editor.update(agent, (made) => void Object.assign(made, missing)))
    .pipe(Scope.provide(Scope.makeUnsafe()))
}, Effect.scoped)

/** Options that cannot be read may name this agent. */
function wanted({ agent = "", projectID }: Seam.Session): boolean {
  const binding = Server.serves(projectID)
  if (!binding) return false
  const found = Configuration.read((Server.state.bindings.get(binding.primary) ?? binding).entry, binding.primary)
  return agent === ID || (found.kind === "valid" ? found.options.isolateAgents.includes(agent) : found.isolate)
}

/** A job's work, and then what becomes of its worktree. */
function finishing(seam: Seam.Info, id: string, run: Effect.Effect<string, unknown>): Effect.Effect<string, unknown> {
  const interrupted = Effect.flatMap(find(seam, id), (own) =>
    own?.session.parentID
      ? Notes.add(own.session.parentID, `The subagent ${id} was interrupted. ${stays(own)}`, "news")
      : Effect.void,
  )
  return run.pipe(
    Effect.catchCause((cause) =>
      Effect.flatMap(Cause.hasInterruptsOnly(cause) ? Effect.undefined : find(seam, id), (own) =>
        own ? Effect.fail(new Error(`${messageOf(Cause.squash(cause))}\n${stays(own)}`)) : Effect.failCause(cause),
      ),
    ),
    Effect.onError((cause) =>
      Cause.hasInterruptsOnly(cause) ? interrupted.pipe(logged("Could not tell the parent session")) : Effect.void,
    ),
    Effect.flatMap((output) => Effect.map(collect(seam, id), (told) => (told ? `${output}\n\n${told}` : output))),
  )
}

/** Brings a subagent's work back, if it has a worktree, and returns what its parent should know. */
const collect = Effect.fnUntraced(function* (
  seam: Seam.Info,
  id: string,
): Effect.fn.Return<string | undefined, unknown, Scope.Scope> {
  if (!(yield* find(seam, id))) return undefined
  // A follow-up that is in already has its turn first. A later one waits, and gets a new worktree.
  yield* Server.holdNext(id)
  yield* seam.Session.wait(id)
  const own = yield* find(seam, id)
  if (!own) return undefined
  const { session, directory, source } = own
  const folder = session.location.directory
  if (!Paths.exists(source))
    return `${source} has been removed, so the subagent's work could not go back. It stays in ${directory}, which the user can land by itself.`
  // A session that is in a removed worktree is archived, and cannot be opened.
  const outcome = yield* move(seam, id, Paths.counterpart(folder, directory, source)).pipe(
    Effect.andThen(inProject(seam, session, (project) => engineOf(seam, project).collect(directory))),
    explain(),
    Effect.result,
  )
  if (Result.isFailure(outcome)) {
    yield* move(seam, id, folder).pipe(logged(`Could not move the session ${id} back`))
    const { reason, message } = outcome.failure
    const next = reason === "conflict" ? " A follow-up gets the conflict with git's markers, to settle it." : ""
    // The result of a tool is not shown to the person.
    if (session.parentID)
      yield* Notes.add(
        session.parentID,
        `The work of the subagent in ${directory} has not arrived. To take it by hand: /handoff ${Say.nameOf(directory)}`,
        "news",
      ).pipe(logged("Could not tell the parent session"))
    return `${Say.withoutResolve(message)}\n${stays(own)}${next}`
  }
  const { files, notes } = outcome.success
  const paths = files.map((file) => file.path)
  const arrived = `The subagent's changes have arrived in ${source}, uncommitted: ${some(paths, 50)}.`
  return [paths.length > 0 ? arrived : `The subagent's work changes no file in ${source}.`, ...notes].join(" ")
}, Project.detached)

function stays({ directory }: Own): string {
  return `None of the subagent's work has arrived. It is in the worktree ${directory}, where a follow-up goes on.`
}

/** The worktree that was made for a subagent, if it is in that. */
const find = Effect.fnUntraced(function* (seam: Seam.Info, id: string): Effect.fn.Return<Own | undefined> {
  const session = yield* Effect.orElseSucceed(seam.Session.get(id), () => undefined)
  if (!session || session.location.workspaceID) return undefined
  const here = yield* Here.find(Paths.realOrGiven(session.location.directory))
  return here?.record && owners.peek(here.repository, here.record.slug)?.session === id
    ? { session, directory: here.entry.directory, source: here.record.source }
    : undefined
})

/** One whose worktree was removed by hand has been archived with it. */
const move = Effect.fnUntraced(function* (
  seam: Seam.Info,
  id: string,
  directory: string,
): Effect.fn.Return<void, unknown> {
  if ((yield* seam.Session.get(id)).time.archived) yield* seam.Session.unarchive(id)
  yield* Notes.moveAhead(seam, id, directory)
})

function inProject<A>(
  seam: Seam.Info,
  { projectID, parentID }: Seam.Session,
  run: (project: Project.Info) => Effect.Effect<A, LifecycleError>,
): Effect.Effect<A, unknown> {
  return Project.open(seam, projectID, { hooks: [], sessionID: parentID }).pipe(
    Effect.flatMap((project) =>
      project
        ? run(project)
        : refuse("off", "This is not a git repository with worktree-lifecycle in its configuration."),
    ),
    Project.detached,
  )
}
