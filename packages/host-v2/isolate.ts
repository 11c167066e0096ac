export * as Isolate from "./isolate.js"

import type { Plugin } from "@opencode/plugin/effect"
import { Effect, Fiber, type Scope } from "effect"
import { Slash } from "../commands/slash.js"
import {
  Agent,
  Configuration,
  explain,
  Here,
  type Instance,
  type LifecycleError,
  logged,
  Paths,
  Preparation,
  refuse,
} from "../engine/index.js"
import { Notes } from "./notes.js"
import { Operations } from "./operations.js"
import { Patch } from "./patch.js"
import { Project } from "./project.js"
import { Reverts } from "./reverts.js"
import { HostErrors } from "./seam/errors.js"
import type { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

// Where a new session's first message runs: in a worktree of its own if that was asked for, and never in the primary
// checkout because that worktree could not be made.

/** Adds the hook on first messages, and the command `/isolate`. */
export const attach = Effect.fnUntraced(function* (
  context: Plugin.Context,
  instance: Instance,
): Effect.fn.Return<void, never, Scope.Scope> {
  const inPrimary = instance.checkout === instance.primary
  yield* context.command.transform((editor) =>
    editor.add({
      name: "isolate",
      description: Slash.isolate.description,
      execute: Effect.fnUntraced(function* ({ sessionID, prompt, delivery }) {
        const seam = yield* sessions
        const { Session } = seam
        const text = yield* Reverts.end(seam, sessionID, "isolate", prompt.text)
        const asked = yield* Slash.isolate.parse(text, {
          subagent: (yield* Session.get(sessionID)).parentID !== undefined,
          running: (yield* Session.active).has(sessionID),
        })
        // A move that has ended was for an earlier task.
        if (Server.state.isolating.get(sessionID)?.pollUnsafe()) Server.state.isolating.delete(sessionID)
        yield* move(context, instance, sessionID, asked)
        yield* context.session.prompt({ sessionID, ...prompt, text: asked.task, delivery })
      }),
    }),
  )
  if (!inPrimary) return
  yield* context.session.hook("prompt", ({ sessionID, prompt }) =>
    first(context, instance, sessionID, prompt.text).pipe(
      explain((message) => `Your message was not sent, so that it does not run in the primary checkout. ${message}`),
      Effect.tapError(({ message }) =>
        Notes.add(sessionID, message, "refusal").pipe(logged("Could not tell the session")),
      ),
      // The hook is typed as if it could not fail, but its failure reaches the route.
      Effect.mapError(({ message }) => new HostErrors.InvalidRequest({ message }) as never),
    ),
  )
})

/** Moves a new session in the primary checkout to a worktree, if the options ask for that. */
export const first = Effect.fnUntraced(function* (
  context: Plugin.Context,
  instance: Instance,
  sessionID: string,
  text: string,
): Effect.fn.Return<void, unknown> {
  if (instance.checkout !== instance.primary) return
  const { failedCreates, isolating, bindings } = Server.state
  const earlier = isolating.get(sessionID)
  if (earlier) return yield* Effect.asVoid(Fiber.join(earlier))
  yield* Notes.drop(sessionID, "refusal")
  const failed = Array.from(failedCreates).find(({ projectID }) => projectID === context.location.project.id)
  const found = Configuration.read(
    (bindings.get(instance.primary) ?? { entry: context.options }).entry,
    instance.primary,
  )
  const wanted = found.kind === "valid" ? found.options.isolate : found.isolate
  if (!wanted && !failed) return
  const seam = yield* sessions
  // A command can run as a subagent, and then the first message is the child's.
  const { parentID } = yield* seam.Session.get(sessionID)
  if (!(yield* isNew(seam, parentID ?? sessionID))) return
  // Another session's message may have been refused for it meanwhile.
  if (failed && failedCreates.delete(failed))
    return yield* refuse(
      "failed",
      `${failed.message}\nSend it again to go on${wanted ? "" : " here, without a worktree"}.`,
    )
  if (!wanted) return
  const obstacle = yield* Here.obstacle(instance.primary)
  if (obstacle)
    return yield* Notes.add(sessionID, `This session runs here, without a worktree of its own: ${obstacle}.`, "news")
  const place = yield* move(context, instance, parentID ?? sessionID, { task: text, changes: "leave" })
  if (parentID) yield* Notes.moveAhead(seam, sessionID, place)
})

/** Makes a worktree and moves a session to it. That goes on if the caller leaves, and a second message waits for it. */
const move = Effect.fnUntraced(function* (
  context: Plugin.Context,
  instance: Instance,
  sessionID: string,
  asked: Slash.Isolation,
): Effect.fn.Return<string, LifecycleError> {
  const { isolating } = Server.state
  const work = Project.use(
    context.location,
    "isolate",
    Effect.fnUntraced(function* (project) {
      const { checkout, primary } = instance
      const request = Slash.isolate.request(asked, checkout === primary ? undefined : checkout)
      // Changes are taken from where the session is, even in a second clone.
      const source = asked.changes === "leave" ? request.source : checkout
      const { directory, slug, notes = [] } = yield* Operations.forSession(project, { ...request, source })
      const place = Paths.counterpart(instance.directory, instance.checkout, directory)
      yield* Notes.moveAhead(project.seam, sessionID, place)
      // These came before the session was there to be told.
      const here = yield* Here.find(directory)
      const { error } = here ? Preparation.read(here.repository, slug) : {}
      for (const text of [...notes, error && Agent.failure(error)]) if (text) yield* Notes.add(sessionID, text, "news")
      return place
    }),
    { sessionID },
  )
  const fiber = isolating.get(sessionID) ?? (yield* Effect.forkDetach(work))
  isolating.set(sessionID, fiber)
  // Until the move has taken effect, the session's next message still comes here.
  const forget = (): boolean => isolating.get(sessionID) === fiber && isolating.delete(sessionID)
  fiber.addObserver((exit) => setTimeout(forget, exit._tag === "Success" ? 5000 : 0).unref())
  return yield* Fiber.join(fiber)
})

const sessions: Effect.Effect<Seam.Info, LifecycleError> = Effect.suspend(() => {
  const seam = Patch.complete()
  return seam && !seam.off.isolate
    ? Effect.succeed(seam)
    : refuse("off", `The isolate patch is off: ${seam?.off.isolate}.`)
})

/** Subagents and forks stay with their parent, and a session with history stays where it is. */
const isNew = Effect.fnUntraced(function* ({ Session }: Seam.Info, id: string): Effect.fn.Return<boolean, unknown> {
  const session = yield* Session.get(id)
  if (session.parentID || session.fork) return false
  const items = [...(yield* Session.inbox(id)), ...(yield* Session.context(id))]
  return !items.some(({ type }) => ["user", "assistant", "compaction"].includes(type))
})
