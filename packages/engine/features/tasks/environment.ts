export * as Environment from "./environment.js"

import { Result } from "effect"
import { homedir } from "node:os"
import path from "node:path"
import type { Worktree } from "../../../schema/payload.js"
import { Entry } from "../../git/entry.js"
import type { Options } from "../../options.js"
import { Paths } from "../../system/paths.js"

// The variables of everything that runs in a worktree: commands, the agent's shell and terminals.

export type Variables = Readonly<Record<string, string | undefined>>

export interface Input extends Pick<Worktree, "name" | "directory" | "branch" | "slug"> {
  readonly source: string
  readonly port: number | null
}

/** What a worktree changes in an environment. A variable that has to go is undefined. */
export function changes(base: Variables, worktree: Input, option: Options.Info["env"]): Variables {
  const { name, directory, branch, slug, source, port } = worktree
  const values: Readonly<Record<string, string>> = { slug, name, path: directory }
  const fill = (value: string): string =>
    value.replace(
      /\{(slug|name|path|port)(?:\+(\d))?\}/g,
      (_, key: string, more = "0") => values[key] ?? String(port === null ? "" : port + Number(more)),
    )
  return {
    ...withoutForeign(base, directory),
    OPENCODE_WORKTREE_PATH: directory,
    OPENCODE_WORKTREE_BASE: source,
    OPENCODE_WORKTREE_NAME: name,
    OPENCODE_WORKTREE_BRANCH: branch ?? "",
    OPENCODE_WORKTREE_SLUG: slug,
    OPENCODE_WORKTREE_PORT: String(port ?? ""),
    ...(port !== null && { PORT: String(port) }),
    ...Object.fromEntries(Object.entries(option).map(([key, value]) => [key, fill(value)])),
  }
}

/** The same for a host that can only add variables, where an empty one has to stand for none. */
export function added(variables: Variables): Record<string, string> {
  return Object.fromEntries(Object.entries(variables).map(([key, value]) => [key, value ?? ""]))
}

/** An install would point another checkout's virtualenv at this worktree, and a test would run that checkout's code. */
function withoutForeign(base: Variables, directory: string): Variables {
  const foreign = (folder: string | undefined): boolean =>
    !!folder &&
    path.isAbsolute(folder) &&
    Result.getOrElse(
      Result.try(() => isVirtualenv(folder) && inAnother(Paths.real(folder), directory)),
      () => false,
    )
  const key = Object.keys(base).find((name) => name.toUpperCase() === "PATH") ?? "PATH"
  const folders = base[key]?.split(path.delimiter) ?? []
  const kept = folders.filter((folder) => !foreign(path.dirname(folder)))
  const gone = ["VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX"].filter((name) => foreign(base[name]))
  if (gone.includes("VIRTUAL_ENV")) gone.push("VIRTUAL_ENV_PROMPT")
  return {
    ...Object.fromEntries(gone.map((name) => [name, undefined])),
    ...(kept.length < folders.length && { [key]: kept.join(path.delimiter) }),
  }
}

function isVirtualenv(folder: string): boolean {
  return ["pyvenv.cfg", "conda-meta"].some((name) => Paths.exists(path.join(folder, name)))
}

/** Some people keep their home folder in git, and their tools' own virtualenvs in it. */
function inAnother(folder: string, directory: string): boolean {
  if (Paths.same(folder, directory) || Paths.same(folder, homedir()) || path.dirname(folder) === folder) return false
  return Entry.gitdir(folder) !== undefined || inAnother(path.dirname(folder), directory)
}
