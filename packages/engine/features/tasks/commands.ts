export * as Commands from "./commands.js"

import { Effect } from "effect"
import path from "node:path"
import { type LifecycleError, refuse } from "../../error.js"
import { Repository } from "../../git/repository.js"
import { Here } from "../../inventory/here.js"
import { Options } from "../../options.js"
import { Asker } from "../../process/asker.js"
import { Cmd } from "../../process/cmd.js"
import { Runner } from "../../process/runner.js"
import { Shell } from "../../process/shell.js"
import { logged } from "../../report.js"
import { Claims } from "../../store/claims.js"
import { Jobs } from "../../store/jobs.js"
import { Logs } from "../../store/logs.js"
import { Paths } from "../../system/paths.js"
import type { Worktree } from "../../../schema/payload.js"
import type { Worktrees } from "../../../sdk/effect.js"
import { type Home, homeOf, type Instance } from "../instance.js"
import { Ports } from "../provisioning/ports.js"
import { Environment } from "./environment.js"
import { Preparation } from "./preparation.js"

/** What a command needs to know of its worktree. */
export type Subject = Pick<Worktree, "name" | "directory" | "branch" | "slug">

const TORN_DOWN = "`teardown` has run, but the worktree was not removed. Preparing it again begins with `setup`."

/** Runs the `setup`, `teardown` and `afterRemove` commands. */
export const attach = Effect.fnUntraced(function* (tree: Worktrees, instance: Instance): Effect.fn.Return<void> {
  const setup = Effect.fnUntraced(function* (worktree: Worktree) {
    const options = yield* instance.options
    const home = yield* homeOf(instance, worktree)
    const { repository } = home
    Logs.tidy(repository)
    yield* Preparation.clear(repository, worktree.slug)
    yield* run(home, worktree, { label: "setup", ...within(options) }, options.setup).pipe(
      Effect.tapError(({ message }) => Preparation.write(repository, worktree.slug, { error: message, setup: true })),
      // Getting work back matters more than its setup.
      Effect.catch((error) => (restoring(repository, worktree) ? Effect.void : error)),
    )
  })
  yield* tree.hook("create.after", setup)
  yield* tree.hook("reset.after", setup)
  yield* tree.hook(
    "remove.before",
    Effect.fnUntraced(function* ({ force, ...worktree }) {
      const options = yield* instance.options
      if (options.teardown.length === 0) return
      const home = yield* homeOf(instance, worktree)
      if (home.untrusted) return
      // It could start again what the teardown has just stopped.
      yield* Jobs.stop({ repository: home.repository, slug: worktree.slug, kind: "prepare" })
      for (const command of options.teardown) {
        const one = run(home, worktree, { label: "teardown", ...within(options) }, [command])
        yield* force ? one.pipe(logged("Going on, as the removal is forced")) : one
      }
      // The removal may yet be refused, fail or be killed. If it is not, this goes with the worktree.
      yield* Preparation.write(home.repository, worktree.slug, { error: TORN_DOWN, setup: true }).pipe(
        logged(`Could not note that ${worktree.directory} has been torn down`),
      )
    }),
  )
  yield* tree.on(
    "removed",
    Effect.fnUntraced(function* (worktree) {
      const options = yield* instance.options
      const repository = yield* Repository.open(instance.primary)
      Logs.tidy(repository)
      if (options.afterRemove.length === 0) return
      const port = yield* instance.run(Ports.last(worktree))
      const log = Logs.file(repository, worktree.slug)
      for (const command of options.afterRemove)
        yield* asAsker(worktree.directory, (base) => {
          const env = Environment.changes(base, { ...worktree, source: instance.primary, port }, options.env)
          return Shell.run({ label: "afterRemove", command, cwd: instance.primary, log, ...within(options), env })
        })
    }),
  )
})

/** What the options give a command. */
export function within({ shell, hookTimeout, env }: Options.Info): Pick<How, "shell" | "seconds" | "env"> {
  return { shell, seconds: hookTimeout, env }
}

type How = Pick<Shell.Input, "label" | "seconds" | "shell" | "leaves" | "tag"> & Pick<Options.Info, "env">

/** Runs commands in a worktree, one after another, until one fails. */
export const run = Effect.fnUntraced(function* (
  home: Home,
  worktree: Subject,
  how: How,
  commands: readonly string[],
): Effect.fn.Return<void, LifecycleError> {
  for (const command of commands) {
    const known = { ...worktree, source: home.source, port: yield* Ports.of(home.repository, worktree.slug) }
    const log = Logs.file(home.repository, worktree.slug)
    yield* asAsker(worktree.directory, (base) =>
      Shell.run({ ...how, cwd: worktree.directory, command, log, env: Environment.changes(base, known, how.env) }),
    )
  }
})

/** Runs a project's start command, with its output in the worktree's log. */
export const start = Effect.fnUntraced(function* (
  command: string | undefined,
  directory: string,
  source: string,
): Effect.fn.Return<void, LifecycleError> {
  if (!command?.trim()) return
  const problem = Cmd.startProblem(path.basename(directory))
  if (problem) return yield* refuse("command", `It was not run. ${problem}`)
  const here = yield* Here.find(directory)
  if (here?.record?.untrusted) return
  const log = here?.record && Logs.file(here.repository, here.record.slug)
  const env = { OPENCODE_WORKTREE_BASE: source, OPENCODE_WORKTREE_PATH: directory }
  yield* asAsker(directory, () => Shell.run({ label: "start", command, cwd: directory, env, log, login: true }))
})

function restoring(repository: Repository.Info, { directory }: Worktree): boolean {
  return ["restore", "undo"].includes(Claims.unsettled(repository).get(Paths.key(directory))?.kind ?? "")
}

/** Runs something with the environment of whoever last asked for anything in a worktree. */
function asAsker(
  directory: string,
  use: (base: NodeJS.ProcessEnv) => Effect.Effect<void, LifecycleError>,
): Effect.Effect<void, LifecycleError> {
  return Runner.Environment.use((own) => {
    const base = Asker.of(directory) ?? own
    return Effect.provideService(use(base), Runner.Environment, base)
  })
}
