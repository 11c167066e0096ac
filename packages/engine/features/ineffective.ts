export * as Ineffective from "./ineffective.js"

import { Effect, Result } from "effect"
import { homedir } from "node:os"
import path from "node:path"
import { isDeepStrictEqual } from "node:util"
import { Configuration } from "../configuration.js"
import { type LifecycleError, some } from "../error.js"
import { Git } from "../git/git.js"
import { WorktreeInclude } from "../git/worktreeinclude.js"
import type { Host } from "../host.js"
import { HostFiles } from "../host-files.js"
import type { Options } from "../options.js"
import { Cmd } from "../process/cmd.js"
import { Paths } from "../system/paths.js"

// OpenCode passes over a misspelt key or a second entry in silence, so `status` reads its files too.

const NAME = "worktree-lifecycle"
const misnamed = [`${NAME}.json`, `${NAME}.jsonc`, `${Configuration.FILE}c`]

/** The options that somebody has written down and that are not in force. `loaded` are directories that are open. */
export const find = Effect.fnUntraced(function* (
  primary: string,
  inForce: unknown,
  loaded: readonly string[],
): Effect.fn.Return<string[]> {
  const patterns = ["opencode.json", "opencode.jsonc", `${NAME}.json*`].map((name) => `:(glob)**/${name}`)
  const tracked = yield* Effect.orElseSucceed(Git.run(primary, ["ls-files", "-z", "--", ...patterns]), () => "")
  const folders = [primary, ...loaded.filter((directory) => Paths.contains(primary, directory))]
  const own = new Set([
    ...Git.split(tracked).map((name) => path.join(primary, name)),
    ...folders.flatMap((folder) =>
      [...HostFiles.NAMES, ...misnamed, Configuration.FILE].map((name) => path.join(folder, name)),
    ),
  ])
  const global = HostFiles.global()
  const wanted = path.join(primary, Configuration.FILE)

  return [...global, ...own].filter(Paths.exists).flatMap((file) => {
    if (path.basename(file).startsWith(NAME))
      return file === wanted ? [] : `${file} has no effect. Only ${wanted} is read.`
    const config = Result.getOrUndefined(Result.try(() => Configuration.json(Configuration.textOf(file))))
    return HostFiles.entries(config, path.dirname(file)).flatMap(({ package: spec, options, ...rest }) => {
      const about = `The entry for ${spec} in ${file}`
      const keys = Object.keys(rest).map(
        (key) => `${about} has the key "${key}", which has no effect. Options go in "options".`,
      )
      // A project's own entry overrides a global one, as it should. OpenCode fills in {env:…} and {file:…}.
      const written = Object.entries(global.includes(file) ? {} : Object(options))
      const ignored = written.filter(
        ([key, value]) =>
          !isDeepStrictEqual(Object(inForce)[key], value) && !/\{(env|file):/.test(JSON.stringify(value)),
      )
      const why = HostFiles.NAMES.some((name) => file === path.join(primary, name))
        ? "Another entry is in force; spell `package` the same in both"
        : "Options are read only in the root of the primary checkout"
      const advice = `${why}, or put them in ${Configuration.FILE}.`
      return ignored.length === 0
        ? keys
        : [...keys, `${about} sets ${ignored.map(([key]) => key).join(", ")}, to no effect. ${advice}`]
    })
  })
})

/** What a project has written down that does not reach its worktrees. */
export const project = Effect.fnUntraced(function* ({ primary, options }: Host.Interface): Effect.fn.Return<string[]> {
  const file = path.join(primary, Configuration.FILE)
  const off = Configuration.distrust()
  const found =
    off && Paths.exists(file) ? [`${file} is not read, since ${off} has turned projects' own configuration off.`] : []
  const included = WorktreeInclude.matcher(yield* Effect.orElseSucceed(WorktreeInclude.patterns(primary), () => []))
  for (const name of Paths.list(primary).filter((item) => included.matches(`${item}/`)))
    if (Paths.exists(path.join(primary, name, "pyvenv.cfg")))
      found.push(
        `.worktreeinclude names the virtualenv ${name}, which is not copied: the copy would run the primary checkout's code. Make it with the option \`prepare\`.`,
      )
  const behind = off ? [] : yield* Effect.orElseSucceed(leftBehind(primary, included), () => [])
  if (behind.length > 0)
    found.push(
      `Worktrees do not get the agents, MCP servers or other settings in ${some(behind, 8)}, only the rules that ask or deny. ` +
        "Commit those files, name the ignored ones in .worktreeinclude, or move the settings to the global configuration.",
    )
  return [...commands(options), ...found]
})

/** OpenCode's configuration that a checkout has and its commits do not, if it has more than this plugin and permissions. */
const leftBehind = Effect.fnUntraced(function* (
  primary: string,
  included: WorktreeInclude.Matcher,
): Effect.fn.Return<string[], LifecycleError> {
  const folders = [
    "agent",
    "agents",
    "command",
    "commands",
    "plugin",
    "plugins",
    "tool",
    "tools",
    "skill",
    "skills",
  ].map((name) => `.opencode/${name}`)
  const args = [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--ignored=traditional",
    "--untracked-files=all",
    "--",
    ...HostFiles.NAMES,
    ...folders,
  ]
  const own = Git.split(yield* Git.run(primary, args)).flatMap((line) =>
    line.startsWith("!!") && included.matches(line.slice(3)) ? [] : path.join(primary, line.slice(3)),
  )
  const above = (folder: string): string[] =>
    path.dirname(folder) === folder || Paths.same(folder, homedir())
      ? []
      : [...HostFiles.NAMES.map((name) => path.join(folder, name)), ...above(path.dirname(folder))]
  const plain = new Set(["$schema", "permission", "permissions", "plugin", "plugins", "worktree"])
  const more = (file: string): boolean =>
    !HostFiles.NAMES.some((name) => file.endsWith(name)) ||
    Object.keys(Object(Result.getOrUndefined(Result.try(() => Configuration.json(Configuration.textOf(file)))))).some(
      (key) => !plain.has(key),
    )
  return [...own, ...above(path.dirname(primary))].filter(
    (file) => !Paths.closed(file) && Paths.exists(file) && more(file),
  )
})

/** The commands that will be refused, since their shell cannot run them as they are meant. */
function commands(options: Options.Info): string[] {
  if (!Cmd.used(options.shell)) return []
  return (["setup", "prepare", "serve", "check", "teardown", "afterRemove"] as const).flatMap((label) =>
    [options[label] ?? []].flat().flatMap((command) => {
      const problem = Cmd.problem(command)
      return problem ? `The ${label} command \`${command}\` will not be run. It ${problem}` : []
    }),
  )
}
