export * as SlashCommands from "./commands.js"

import type { PluginInput } from "@opencode-ai/plugin"
import { Effect } from "effect"
import { Slash } from "../commands/slash.js"
import { attempt, type Engine, explain, type LifecycleError, logged, Paths } from "../engine/index.js"
import { Say } from "../schema/say.js"
import { Engines } from "./engine.js"
import { Notes } from "./notes.js"
import type { Seam } from "./seam.js"
import { Sessions } from "./seam/sessions.js"
import { Server } from "./server.js"

// This host's part in the slash commands. To the host a command is a template for a prompt, so ours are declared as
// such, and taken out of each request before it gets that far.

const TEMPLATE = "This command belongs to the plugin worktree-lifecycle, and is not meant for the model."

/** A use of one of our commands. */
export interface Use {
  readonly name: string
  readonly text: string
}

/** The commands, for the host's configuration. */
export function declared(): Record<string, { template: string; description: string }> {
  const commands = [["isolate", Slash.isolate] as const, ...Slash.all]
  return Object.fromEntries(commands.map(([name, { description }]) => [name, { template: TEMPLATE, description }]))
}

/** Rejects one of our commands that has got as far as the host's own code, because the patch is off. */
export async function holdBack(input: PluginInput, parts: readonly Sessions.Part[]): Promise<void> {
  if (parts.some((part) => part.text?.startsWith(TEMPLATE)))
    await Notes.reject(input, "This command was not run, as the worktree patches are off. The log says why.")
}

/** The command in an input, unless the person has their own of that name. A client may send one as plain text. */
export async function find(link: Seam.Link, { kind, value }: Sessions.Input): Promise<Use | undefined> {
  if (kind === "shell") return undefined
  const typed = kind === "command" ? `/${value.command} ${value.arguments}` : textOf(value.parts)
  // `opencode run` puts quotes around an argument that has a space.
  const [, , name = "", text = ""] = /^\s*("?)\/([\w-]+)(?:\s+(.*?))?\1\s*$/s.exec(typed) ?? []
  if (name !== "isolate" && name !== "manage-worktrees" && !Slash.all.has(name)) return undefined
  return ((await Sessions.template(link, name)) ?? TEMPLATE) === TEMPLATE ? { name, text } : undefined
}

/** What the person typed. */
export function textOf(parts: readonly Sessions.Part[]): string {
  return parts.find((part) => part.type === "text" && !part.synthetic && !part.ignored)?.text ?? ""
}

/** Runs a command through any instance of the session's project, and leaves its answer or its refusal in the session. */
export const run = Effect.fnUntraced(function* (
  from: Seam.Link,
  sessionID: string,
  worktree: string | undefined,
  command: Slash.Command,
  text: string,
): Effect.fn.Return<Sessions.Message, LifecycleError> {
  const opened = yield* Engines.open(from, {}, sessionID)
  const told = yield* command.run(callOf(opened, sessionID, worktree, text)).pipe(
    Effect.scoped,
    explain(),
    Effect.tapError(({ reason, message }) => {
      // Every refusal gets a toast, but that soon goes, and has no room for a check's output.
      const fixable = (reason === "conflict" || reason === "command") && command === Slash.all.get("land")
      return Notes.add(opened.link, sessionID, fixable ? Say.fixable(message, worktree ? undefined : text) : message)
    }),
  )
  return told ? yield* Notes.add(opened.link, sessionID, told) : Notes.unstored(sessionID, "")
})

function callOf(
  { link, ...opened }: Engines.Opened,
  sessionID: string,
  worktree: string | undefined,
  text: string,
): Slash.Call {
  const engine: Engine.Interface = { ...opened.engine, land: (input) => watched(link, opened.engine, input) }
  return {
    engine,
    text,
    worktree,
    failure: (directory) => Server.state.failures.get(directory),
    landOwn: Effect.fnUntraced(function* (directory, message) {
      const landed = yield* engine.land({ directory, message, remove: true })
      const now = (yield* attempt(() => Sessions.get(link, sessionID))).directory
      const removed = Paths.exists(directory) ? "" : "The worktree was removed. "
      return {
        landed,
        end: `${removed}This session is ${Paths.leadsInto(directory, now) ? "still" : "now"} in ${now}.`,
      }
    }),
    ask: Effect.fnUntraced(function* (directory, task) {
      const [at, session] = yield* attempt(async () => {
        const found = (await Sessions.all(link)).find((item) =>
          worktree
            ? item.id === sessionID
            : !item.parentID && !item.time.archived && Paths.leadsInto(directory, item.directory),
        )
        const loaded = await link.load(found?.directory ?? directory)
        return [loaded, found ?? (await Sessions.create(loaded))] as const
      })
      const turn = attempt(() =>
        Sessions.send(at, { ...Notes.settings(session), parts: [{ type: "text", text: task }] }),
      )
      // Another session's turn is not this request's to wait for.
      yield* worktree ? turn : Effect.forkDetach(turn.pipe(logged(`Could not ask the agent in ${directory}`)))
    }),
  }
}

/** A land that shows each slow step in a toast, and keeps a failed check for `/resolve`. */
const watched = Effect.fnUntraced(function* (
  link: Seam.Link,
  engine: Engine.Interface,
  input: Parameters<Engine.Interface["land"]>[0],
) {
  const { directory } = input
  let shown: string | undefined
  const progress = Effect.flatMap(engine.log({ directory }), ({ operation }) => {
    if (!operation || operation.step === shown) return Effect.void
    shown = operation.step
    return Notes.toast(link, "info", `${Say.progress({ ...operation, output: "" })}\nTo stop it: /worktree-cancel`)
  })
  Server.state.failures.delete(directory)
  return yield* Effect.raceFirst(
    engine.land(input),
    Effect.forever(Effect.delay(Effect.uninterruptible(Effect.ignore(progress)), 700)),
  ).pipe(
    // A toast stays until the next one.
    Effect.tap(() => (shown ? Notes.toast(link, "info", "The land has ended.") : Effect.void)),
    Effect.tapError(({ reason, message }) =>
      Effect.sync(() => reason === "command" && Server.state.failures.set(directory, message)),
    ),
  )
})
