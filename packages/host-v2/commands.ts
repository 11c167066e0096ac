export * as SlashCommands from "./commands.js"

import type { Plugin } from "@opencode/plugin/effect"
import { Effect, type Scope } from "effect"
import path from "node:path"
import { type Instance, type LifecycleError, logged, Paths, refuse, some } from "../engine/index.js"
import { Notes } from "./notes.js"
import { Operations } from "./operations.js"
import { Project } from "./project.js"

/** Adds `/land`, `/handoff` and `/restore` on the server, so that every client has them. */
export function attach(
  { command, location }: Plugin.Context,
  instance: Instance,
): Effect.Effect<unknown, never, Scope.Scope> {
  const inside = instance.checkout !== instance.primary
  /** In a worktree a command is about that one. Elsewhere its text names one. */
  const subject = (name: string, text: string): Effect.Effect<string, LifecycleError> =>
    inside || text
      ? Effect.succeed(inside ? instance.checkout : text)
      : refuse("primary", `This session is not in a worktree. Name one: /${name} NAME`)

  const landing = Effect.fnUntraced(function* (project: Project.Info, sessionID: string, text: string) {
    const directory = yield* subject("land", text)
    const landed = yield* Operations.engine(project, location).land({
      directory,
      message: (inside && text) || undefined,
      remove: !inside,
    })
    const done = `The work of ${landed.name} has landed on ${landed.into} as ${landed.commit?.slice(0, 12)}.`
    if (!inside) return [done, ...(landed.notes ?? ["The worktree was removed."])].join(" ")
    const place = Paths.counterpart(instance.directory, instance.checkout, instance.primary)
    yield* Notes.moveAhead(project.seam, sessionID, place)
    // This request keeps the worktree's Location loaded, so the removal cannot end before it has.
    const removal = Project.use(location, "remove", (again) => Operations.engine(again, location).removeLanded(landed))
    yield* removal.pipe(
      Effect.catch(({ message }) => Notes.add(sessionID, `The worktree ${landed.name} stays. ${message}`, "news")),
      logged("Could not tell the session"),
      Effect.forkDetach,
    )
    return `${done} The worktree is being removed, and this session is now in ${place}.`
  })

  const handoff = Effect.fnUntraced(function* (project: Project.Info, _: string, text: string) {
    const directory = yield* subject("handoff", text)
    const { files } = yield* Operations.engine(project, location).handoff({ directory })
    if (files.length === 0) return `${path.basename(directory)} has no changes that the primary checkout lacks.`
    return `The work of ${path.basename(directory)} is now in ${instance.primary} as uncommitted changes: ${some(files, 20)}.`
  })

  const restore = Effect.fnUntraced(function* (project: Project.Info, _: string, text: string) {
    const found = (yield* Operations.engine(project, location).snapshots({})).snapshots.find(({ id, name }) =>
      ["", id, name].includes(text),
    )
    if (!found)
      return yield* refuse(
        "unknown",
        text ? `No snapshot has the id or name ${JSON.stringify(text.slice(0, 100))}.` : "There are no snapshots.",
      )
    const { directory, notes = [] } = yield* Operations.engine(project, location).restore({ id: found.id })
    return [`Snapshot ${found.id} of ${found.name} has been restored in ${directory}.`, ...notes].join(" ")
  })

  const commands = [
    ["land", "remove", landing, "Put this worktree's work on its base branch, with an optional commit message"],
    ["handoff", "create", handoff, "Apply this worktree's work to the primary checkout, uncommitted"],
    ["restore", "create", restore, "Bring back a removed worktree: the latest, or one by name"],
  ] as const
  return command.transform((editor) => {
    for (const [name, patch, run, description] of commands)
      editor.add({
        name,
        description,
        execute: ({ sessionID, prompt }) =>
          Project.use(location, patch, (project) =>
            Effect.flatMap(run(project, sessionID, prompt.text.trim()), (told) => Notes.add(sessionID, told, "news")),
          ),
      })
  })
}
