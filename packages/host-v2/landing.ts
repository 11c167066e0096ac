export * as Landing from "./landing.js"

import type { Plugin } from "@opencode/plugin/effect"
import { Effect, type Scope } from "effect"
import { type Engine, type LifecycleError, logged, Moved, Paths } from "../engine/index.js"
import { Say } from "../schema/say.js"
import type { Undone } from "../sdk/rpc.js"
import { activityOf } from "./activity.js"
import { Notes } from "./notes.js"
import type { Project } from "./project.js"
import { Reverts } from "./reverts.js"
import { Server } from "./server.js"

// What a worktree's session hears of a land or an update, whoever asked for it: each step while it runs, and how it ended.

const PROMPT =
  "Write the message for a git commit with these changes. Give a subject of at most 60 characters in the imperative, " +
  "and a short body only if it adds something. Answer with the message alone, as plain text.\n\n"

/** An engine whose `land` and `update` keep sessions informed. `caller` is the session that asked, if one did. */
export function told(engine: Engine.Interface, project: Project.Info, caller?: string): Engine.Interface {
  const around = Effect.fnUntraced(function* <A>(name: string, operation: Effect.Effect<A, LifecycleError>) {
    const directory = yield* engine.locate(name)
    const own = yield* latest(project, directory)
    const sessions = [...new Set([caller ?? [], own ?? []].flat())]
    const tell = (note: (sessionID: string) => Effect.Effect<void, unknown>): Effect.Effect<void> =>
      Effect.forEach(sessions, (id) => note(id).pipe(logged(`Could not tell the session ${id}`)), { discard: true })
    const progress = Effect.flatMap(engine.log({ directory }), ({ operation: now }) =>
      now
        ? tell((id) => Notes.replace(id, `${Say.progress(now)}\nTo stop it: /worktree-cancel`, "progress"))
        : Effect.void,
    )
    const watch =
      sessions.length > 0
        ? Effect.forever(Effect.delay(Effect.uninterruptible(Effect.ignore(progress)), 700))
        : Effect.never
    Server.state.failures.delete(directory)
    const answer = yield* Effect.raceFirst(operation, watch).pipe(
      Effect.ensuring(tell((id) => Notes.drop(id, "progress"))),
      Effect.tapError(({ reason, message }) => {
        const fixable = reason === "conflict" || reason === "command"
        if (reason === "command") Server.state.failures.set(directory, message)
        const words = (id: string): string =>
          fixable ? Say.fixable(message, id === own ? undefined : Say.nameOf(directory)) : message
        return fixable || reason === "review" ? tell((id) => Notes.replace(id, words(id), "failure")) : Effect.void
      }),
    )
    yield* tell((id) => Notes.drop(id, "failure"))
    return { answer, own }
  })
  return {
    ...engine,
    update: (input) => Effect.map(around(input.directory, engine.update(input)), ({ answer }) => answer),
    undo: (input) => Effect.tap(engine.undo(input), (undone) => takeBack(project, undone)),
    land: Effect.fnUntraced(function* (input) {
      if (input.dryRun) return yield* engine.land(input)
      const { answer, own } = yield* around(input.directory, engine.land(input))
      if (own && own !== caller && Paths.exists(answer.directory))
        yield* Notes.add(own, `${Say.landed(answer)}\n${Say.undo(answer.operation)}`, "news").pipe(
          logged("Could not tell the session"),
        )
      return answer
    }),
  }
}

const takeBack = Effect.fnUntraced(
  function* ({ seam, host }: Project.Info, undone: Undone): Effect.fn.Return<void, unknown, Scope.Scope> {
    for (const { id, from } of yield* Moved.returning(undone, host, activityOf(seam, host.projectID))) {
      // Its /redo works only where it is.
      if (Reverts.redoable(yield* seam.Session.get(id))) continue
      yield* Server.hold(id)
      yield* Notes.moveAhead(seam, id, from)
      yield* Notes.add(id, `The land was undone, and this session is in ${from} again.`, "news")
    }
  },
  Effect.scoped,
  logged("Could not take a session back to its worktree"),
)

/** The session that last worked in a worktree, subagents aside. */
export function latest({ seam, host }: Project.Info, directory: string): Effect.Effect<string | undefined> {
  return activityOf(seam, host.projectID).sessions.pipe(
    Effect.map((all) =>
      all.filter((session) => !session.archived && !session.parent && Paths.contains(directory, session.directory)),
    ),
    Effect.map((found) => found.toSorted((left, right) => right.updated - left.updated)[0]?.id),
    Effect.orElseSucceed(() => undefined),
  )
}

/** Asks the model of a worktree's session for a commit message. It sees the changes, and nothing of the conversation. */
export function describe(context: Plugin.Context, project: Project.Info, directory: string) {
  return (changes: string): Effect.Effect<string | undefined> =>
    Effect.gen(function* () {
      const sessionID = yield* latest(project, directory)
      if (!sessionID) return undefined
      const { model } = yield* context.session.get({ sessionID: sessionID as never })
      const { text } = yield* context.experimental.generate.text({ prompt: PROMPT + changes, model })
      return text
        .replace(/<think>.*?<\/think>/gs, "")
        .trim()
        .replace(/^```\w*\n|\n```$/g, "")
        .slice(0, 4000)
    }).pipe(
      Effect.timeout("30 seconds"),
      Effect.catchCause(() => Effect.undefined),
    )
}
