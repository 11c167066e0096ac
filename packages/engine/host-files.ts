export * as HostFiles from "./host-files.js"

import { Effect, Result } from "effect"
import { createHash } from "node:crypto"
import { homedir } from "node:os"
import path from "node:path"
import { Configuration } from "./configuration.js"
import { type LifecycleError, messageOf, refuse } from "./error.js"
import { Forge } from "./git/forge.js"
import { Git } from "./git/git.js"
import type { Repository } from "./git/repository.js"
import { Host } from "./host.js"
import { Paths } from "./system/paths.js"

// OpenCode's own configuration, for `status` and for working as OpenCode would when it is not running.

/** A folder's configuration files, the weakest first. */
export const NAMES = ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"]

/** The user's own files. */
export function global(): string[] {
  const folder = path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), ".config"), "opencode")
  return NAMES.slice(0, 2).map((name) => path.join(folder, name))
}

/** OpenCode's folder for data. */
export function data(): string {
  return path.join(process.env.XDG_DATA_HOME || path.join(homedir(), ".local", "share"), "opencode")
}

/** This plugin's options in its entry, and the folder for worktrees if one is set. */
export const read = Effect.fnUntraced(function* (
  primary: string,
): Effect.fn.Return<{ readonly entry: unknown; readonly parent: string | undefined }, LifecycleError> {
  const { OPENCODE_CONFIG: named, OPENCODE_CONFIG_CONTENT: content } = process.env
  const upTo = (folder: string): string[] => [
    ...(path.dirname(folder) === folder ? [] : upTo(path.dirname(folder))),
    ...NAMES.map((name) => path.join(folder, name)),
  ]
  const files = [...global(), ...(named ? [named] : []), ...(Configuration.distrust() ? [] : upTo(primary))]
  const sources = [
    ...files
      .filter((file) => !Paths.closed(file) && Paths.exists(file))
      .map((file) => ({ name: file, folder: path.dirname(file), text: () => Configuration.textOf(file) })),
    { name: "OPENCODE_CONFIG_CONTENT", folder: primary, text: () => content ?? "" },
  ]
  let [entry, parent]: [unknown?, string?] = []
  for (const { name, folder, text } of sources)
    try {
      const config = Configuration.json(text())
      for (const { options } of entries(config, folder)) entry = fill(options, folder)
      const directory = fill(Object(Object(config).worktree).directory, folder)
      if (typeof directory === "string") parent = place(primary, directory)
    } catch (error) {
      // It may hold a `check` that must not be skipped.
      return yield* refuse("invalid", `${name} cannot be read: ${messageOf(error)}. Nothing was changed.`)
    }
  return { entry, parent }
})

/** The id that OpenCode gives a project: from its origin, else as it has noted it, else its first commit. */
export const projectID = Effect.fnUntraced(function* ({
  checkout,
  common,
}: Repository.Info): Effect.fn.Return<string, LifecycleError> {
  const url = (yield* Git.exec(checkout, ["remote", "get-url", "origin"])).stdout.trim()
  const site = Forge.site(url)
  if (site) return createHash("sha1").update(`git-remote:${site.host}/${site.path}`).digest("hex")
  const noted = Paths.read(path.join(common, "opencode"))
  if (noted && /^\w+$/.test(noted)) return noted
  return (
    Git.split((yield* Git.exec(checkout, ["rev-list", "--max-parents=0", "HEAD", "--"])).stdout, "\n").toSorted()[0] ??
    "global"
  )
})

/** A configuration's entries for this plugin, in either host's spelling. */
export function entries(config: unknown, folder: string): { package: string; options?: unknown }[] {
  const { plugins, plugin }: { plugins?: unknown; plugin?: unknown } = Object(config)
  return [plugins, plugin]
    .flatMap((list) => (Array.isArray(list) ? list : []))
    .map((entry) =>
      typeof entry === "string"
        ? { package: entry }
        : Array.isArray(entry)
          ? { package: entry[0], options: entry[1] }
          : Object(entry),
    )
    .filter((entry) => typeof entry.package === "string" && isOurs(entry.package, folder))
}

function isOurs(spec: string, folder: string): boolean {
  const local = place(folder, spec.replace(/^(.*@)?(git\+)?file:(\/\/)?/, "").replace(/#.*/, ""))
  const name = Result.getOrUndefined(
    Result.try(() => Object(JSON.parse(Paths.read(path.join(local, "package.json")) ?? "")).name),
  )
  return name ? name === `opencode-${Host.ID}` : new RegExp(`${Host.ID}(?![\\w-]|/.)`).test(spec)
}

/** Fills in `{env:NAME}` and `{file:PATH}`, as OpenCode does. */
function fill(value: unknown, folder: string): unknown {
  const filled = (_: string, kind: string, name: string): string =>
    kind === "env" ? (process.env[name] ?? "") : Configuration.textOf(place(folder, name)).trim()
  return (
    value &&
    JSON.parse(JSON.stringify(value), (_, item: unknown) =>
      typeof item === "string" ? item.replace(/\{(env|file):([^}]+)\}/g, filled) : item,
    )
  )
}

function place(folder: string, name: string): string {
  return name.startsWith("~/") ? path.join(homedir(), name.slice(2)) : path.resolve(folder, name)
}
