export * as Status from "./status.js"

import { Effect, Result } from "effect"
import { lstatSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { type LifecycleError, refuse } from "../error.js"
import { Git } from "../git/git.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"

const GITLINK = "160000"
const ABSENT = "000000"

/** One line of the index. */
export interface Indexed {
  /** `H` for an ordinary file; `S` or a small letter for one that git was told not to look at. */
  readonly flag: string
  readonly mode: string
  readonly object: string
  readonly stage: string
  readonly path: string
}

/** How one checkout differs from its HEAD, submodules' contents aside. Paths are in the form of `Bytes`. */
export interface Info {
  readonly index: readonly Indexed[]
  readonly staged: string[]
  /** Files and symlinks that differ from the index, or are not in it. */
  readonly edited: string[]
  readonly deleted: string[]
  /** Submodules that are at another commit than the index says. */
  readonly moved: string[]
  /** Repositories that were cloned or started inside the checkout. */
  readonly embedded: string[]
  /** Ignored files that are not inside an ignored directory, and others that stay out of git objects. */
  readonly ignored: string[]
  /** Ignored directories, each with a slash at its end. */
  readonly ignoredFolders: string[]
  /** Tracked files that are there, though git was told not to look at them. */
  readonly hidden: readonly string[]
  readonly submodules: readonly string[]
}

// Every setting that could hide a change is overridden.
const status = [
  "-c",
  "core.fsmonitor=false",
  "-c",
  "core.untrackedCache=false",
  "status",
  "--porcelain=v2",
  "-z",
  "--untracked-files=all",
  "--ignored=matching",
  "--ignore-submodules=dirty",
  "--no-renames",
]
const listIndex = ["ls-files", "--stage", "-v", "-z"]

/** Reads the status of a checkout. */
export const read = Effect.fnUntraced(function* (directory: string): Effect.fn.Return<Info, LifecycleError> {
  const [{ stdout, stderr }, listed] = yield* Effect.all(
    [Git.output(directory, status, { encoding: "latin1" }), Git.run(directory, listIndex, { encoding: "latin1" })],
    { concurrency: 2 },
  )
  const info = blank(listed)
  for (const line of Git.split(stdout)) {
    const folder = line.endsWith("/")
    if (line.startsWith("! ")) info[folder ? "ignoredFolders" : "ignored"].push(line.slice(2))
    if (line.startsWith("? ")) info[folder ? "embedded" : "edited"].push(line.slice(2, folder ? -1 : undefined))
    if (!/^[1u] /.test(line)) continue
    const fields = line.split(" ")
    const unmerged = fields[0] === "u"
    const path = fields.slice(unmerged ? 10 : 8).join(" ")
    const mode = fields[unmerged ? 6 : 5]
    if (line[2] !== ".") info.staged.push(path)
    if (line[3] === ".") continue
    if (mode === GITLINK) info[info.submodules.includes(path) ? "moved" : "embedded"].push(path)
    else info[mode === ABSENT ? "deleted" : "edited"].push(path)
  }
  // Git only warns of a folder that it cannot open, and leaves out what is in it.
  const closed = stderr === "" ? undefined : unreadable(directory, new Set(info.ignoredFolders), "")
  if (closed)
    return yield* refuse("permission", `${closed} cannot be read. Correct its permissions, or have git ignore it.`)
  const hidden = info.index.flatMap((item) => {
    const stats = /[Sa-z]/.test(item.flag)
      ? Paths.orMissing(() => lstatSync(Bytes.file(directory, item.path)))
      : undefined
    return stats && !stats.isDirectory() ? { ...item, file: stats.isFile() } : []
  })
  const edits = yield* hiddenEdits(
    directory,
    hidden.filter((item) => item.file),
  )
  return { ...info, hidden: hidden.map((item) => item.path), edited: [...info.edited, ...edits] }
})

/** What is left to read when the checkout is gone: its index. */
export const readIndex = Effect.fnUntraced(function* (gitdir: string): Effect.fn.Return<Info, LifecycleError> {
  const info = blank(yield* Git.run(gitdir, Git.at(gitdir, listIndex), { encoding: "latin1" }))
  if (info.index.length === 0) return info
  const staged = ["diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"]
  return { ...info, staged: Git.split(yield* Git.run(gitdir, Git.at(gitdir, staged), { encoding: "latin1" })) }
})

/** Every path that is not as it was committed. */
export function changed(info: Info): string[] {
  return Array.from(new Set([info.staged, info.edited, info.deleted, info.moved, info.embedded].flat()))
}

/** Has some untracked files kept as the ignored ones are. */
export function setAside(info: Info, names: readonly string[]): Info {
  const moved = new Set(names)
  return { ...info, edited: info.edited.filter((name) => !moved.has(name)), ignored: [...info.ignored, ...moved] }
}

/** The first folder under `name` that cannot be listed, passing over the ignored ones. */
function unreadable(directory: string, ignored: ReadonlySet<string>, name: string): string | undefined {
  const names = Result.try(() => readdirSync(Bytes.file(directory, name), "latin1"))
  if (Result.isFailure(names)) return join(directory, Bytes.text(name.slice(0, -1)))
  for (const child of names.success) {
    if (child === ".git" || ignored.has(`${name}${child}/`)) continue
    const stats = Paths.orMissing(() => lstatSync(Bytes.file(directory, name + child)))
    const found = stats?.isDirectory() && unreadable(directory, ignored, `${name}${child}/`)
    if (found) return found
  }
  return undefined
}

function blank(listed: string): Info {
  const index = Git.split(listed).map((line) => {
    const tab = line.indexOf("\t")
    const [flag = "", mode = "", object = "", stage = ""] = line.slice(0, tab).split(" ")
    return { flag, mode, object, stage, path: line.slice(tab + 1) }
  })
  const submodules = Array.from(new Set(index.flatMap((item) => (item.mode === GITLINK ? item.path : []))))
  return {
    index,
    submodules,
    staged: [],
    edited: [],
    deleted: [],
    moved: [],
    embedded: [],
    ignored: [],
    ignoredFolders: [],
    hidden: [],
  }
}

// `git status` passes over files marked assume-unchanged or skip-worktree, which is how people hide local edits.
const hiddenEdits = Effect.fnUntraced(function* (
  directory: string,
  present: readonly Indexed[],
): Effect.fn.Return<string[], LifecycleError> {
  if (present.length === 0) return []
  const quote = (name: string): string =>
    `"${name.replace(/[^\w/.-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`)}"\n`
  const input = present.map((item) => quote(item.path)).join("")
  const objects = Git.split(yield* Git.run(directory, ["hash-object", "--stdin-paths"], { input }), "\n")
  return present.flatMap((item, position) => (item.object === objects[position] ? [] : item.path))
})
