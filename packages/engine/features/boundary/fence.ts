export * as Fence from "./fence.js"

import { Effect } from "effect"
import { homedir } from "node:os"
import path from "node:path"
import { Entry } from "../../git/entry.js"
import type { Here } from "../../inventory/here.js"
import { Paths } from "../../system/paths.js"
import { Stash } from "./stash.js"

// Keeps an agent's mistakes in its own worktree. Each function gives the reason to stop, or undefined. The host has
// taken the command line apart, so only the words of a plain `git` or `cd` are read here.

const reading = new Set(
  `annotate archive blame cat-file check-attr check-ignore cherry count-objects describe diff diff-files diff-index diff-tree
  for-each-ref fsck grep help log ls-files ls-remote ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show
  show-branch show-ref status var verify-commit version whatchanged`.split(/\s+/),
)
/** Commands that only read when all their words match. */
const listing: Readonly<Record<string, RegExp>> = {
  branch: /^((-[arv]+|--(all|remotes|verbose|show-current)|(-l|--(list|contains|merged|no-merged)).*) ?)*$/,
  tag: /^((-l|--list|-n\d*).*)?$/,
  remote: /^(-v|(show|get-url).*)?$/,
  config: /^(--\w+ )?((--get|--list|-l|get|list)\b.*|[\w.-]+)$/,
  stash: /^(list|show)\b/,
  worktree: /^list\b/,
  reflog: /^(?!expire|delete|drop)/,
  submodule: /^(status.*)?$/,
}

const WORD = String.raw`(?:"[^"]*"|'[^']*'|\\ |[^\s;&|()])+`
const changing = new RegExp(
  String.raw`(?<=^|[;&|({\n]|\b(?:then|do|else) )\s*(?:cd|pushd)\s+(?:-[LP-]\s+)?(${WORD})`,
  "g",
)

/** Why a file tool may not change a path. */
export function edit(here: Here.Info, file: string): string | undefined {
  const real = Paths.realOrGiven(file)
  const other = owner(here, real)
  if (!other) return undefined
  const own = path.join(here.entry.directory, path.relative(other, real))
  const instead = Paths.contains(here.repository.common, real) ? "Use git's commands instead" : `Change ${own} instead`
  return `${file} belongs to another checkout of this project, ${other}. You work in the worktree ${here.entry.directory}. ${instead}.`
}

/** Why a command that goes into a folder needs approval. */
export function enter(here: Here.Info, folder: string): string | undefined {
  const other = owner(here, Paths.realOrGiven(folder))
  return (
    other &&
    `This command enters ${other}, another checkout of this project. The agent's worktree is ${here.entry.directory}.`
  )
}

/**
 * Why some commands, which run one after another from `cwd`, need approval. The host leaves each `cd` out of those, and
 * takes its folder from `cwd` though another came before it. So they are looked for in the whole `line` too.
 */
export const commands = Effect.fnUntraced(function* (
  here: Here.Info,
  cwd: string,
  all: readonly string[],
  line = "",
): Effect.fn.Return<string | undefined> {
  const folders = [{ at: -1, folder: cwd }]
  for (const { 1: word = "", index } of line.matchAll(changing)) {
    // A subshell may have ended since the last one, so it starts from the latest folder in which it can.
    const folder = folders
      .map((from) => resolve(from.folder, unquote(word)))
      .findLast((found) => !Paths.closed(found) && Paths.isDirectory(found))
    if (folder) folders.push({ at: index, folder })
  }
  const entered = folders.map(({ folder }) => enter(here, folder)).find(Boolean)
  if (entered) return entered
  let [pushed, position] = [false, 0]
  for (const command of all) {
    position = Math.max(position, line.indexOf(command, position))
    const git = gitOf(command, folders.findLast(({ at }) => at < position)?.folder ?? cwd)
    if (!git || reading.has(git.name) || listing[git.name]?.test(git.args.join(" "))) continue
    const [verb = "", ...rest] = git.args
    const named =
      git.name === "worktree" && verb !== "add"
        ? rest.filter((word) => !word.startsWith("-")).map((word) => resolve(git.cwd, word))
        : []
    const other = [...git.places, ...named].map((place) => owner(here, Paths.realOrGiven(place))).find(Boolean)
    if (other)
      return `\`git ${git.name}\` would change ${other}, another checkout of this project. The agent's worktree is ${here.entry.directory}.`
    if (git.name !== "stash" || !git.places.every((place) => Paths.leadsInto(here.entry.directory, place))) continue
    if (!["pop", "apply", "drop", "clear", "branch"].includes(verb)) pushed = true
    else if (yield* Stash.foreign(here, verb, rest, pushed))
      return `All checkouts share one stash, and \`git stash ${verb}\` would take work that was not stashed in ${here.entry.directory}.`
  }
  return undefined
})

/** The other checkout that a real path is in. One worktree may lie inside another, so the innermost decides. */
function owner({ repository, entry }: Here.Info, real: string): string | undefined {
  if (Paths.contains(entry.gitdir, real)) return undefined
  for (let folder = real; ; folder = path.dirname(folder)) {
    if (Paths.same(folder, entry.directory)) return undefined
    if (Entry.gitdir(folder) && Entry.common(folder) === repository.common) return folder
    if (path.dirname(folder) === folder) return undefined
  }
}

interface GitCommand {
  readonly name: string
  readonly args: string[]
  readonly cwd: string
  /** The folders that it works on. */
  readonly places: string[]
}

function gitOf(command: string, from: string): GitCommand | undefined {
  const words = Array.from(command.matchAll(new RegExp(WORD, "g")), ([word]) => unquote(word))
  const at = words.findIndex((word) => !/^(\w+=.*|env|command|sudo|time|nice|exec)$/s.test(word))
  if (!/(^|[/\\])git(\.exe)?$/.test(words[at] ?? "")) return undefined
  const given = words.slice(0, at).flatMap((word) => word.match(/^GIT_(?:DIR|WORK_TREE)=(.*)/s)?.[1] ?? [])
  const rest = words.slice(at + 1)
  let cwd = from
  while (rest[0]?.startsWith("-")) {
    const [flag, joined] = (rest.shift() ?? "").split(/=(.*)/s)
    const value =
      joined ??
      (["-C", "-c", "--git-dir", "--work-tree", "--namespace"].includes(flag ?? "") ? rest.shift() : undefined)
    if (flag === "-C") cwd = resolve(cwd, value ?? "")
    if (flag === "--git-dir" || flag === "--work-tree") given.push(value ?? "")
  }
  const [name, ...args] = rest
  return name === undefined
    ? undefined
    : { name, args, cwd, places: [cwd, ...given.map((place) => resolve(cwd, place))] }
}

function unquote(word: string): string {
  return word.replace(/"([^"]*)"|'([^']*)'|\\( )/g, "$1$2$3")
}

function resolve(cwd: string, word: string): string {
  return path.resolve(cwd, word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, homedir))
}
