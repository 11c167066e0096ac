export * as Logs from "./logs.js"

import { Result } from "effect"
import { appendFileSync, lstatSync, rmSync } from "node:fs"
import path from "node:path"
import { stripVTControlCharacters } from "node:util"
import { printable } from "../error.js"
import { Output } from "../process/output.js"
import { Repository } from "../git/repository.js"
import { Record } from "./record.js"
import { Paths } from "../system/paths.js"

// A log outlives its worktree, since the message of a failed create points to it.
const KEEP_MILLIS = 7 * 24 * 3_600_000
const KEEP_COUNT = 20
const TAIL_LENGTH = 64 * 1024

/** Makes a worktree's log if need be, and returns its path. Undefined if it cannot be made, as on a full disk. */
export function file(repository: Repository.Info, slug: string): string | undefined {
  return Result.getOrUndefined(
    Result.try(() => {
      const log = path.join(Repository.makeFolder(repository, "logs"), `${slug}.log`)
      // Commands can print secrets.
      appendFileSync(log, "", { mode: 0o600 })
      Repository.share(repository, log)
      return log
    }),
  )
}

/** Adds a line of our own, or a hook's output, to a worktree's log. */
export function note(repository: Repository.Info, slug: string, text: string): void {
  Output.open(file(repository, slug)).note(text)
}

/** Adds something that the person should know, where no answer can say it. The command shows these lines. */
export function remark(repository: Repository.Info, slug: string, text: string): void {
  note(repository, slug, `note: ${printable(text)}`)
}

/** Where a worktree's log is, and how it ends. */
export function tail(repository: Repository.Info, slug: string): { path: string; text: string } {
  const log = file(repository, slug) ?? path.join(repository.state, "logs", `${slug}.log`)
  return {
    path: log,
    text: printable(stripVTControlCharacters((Paths.read(log) ?? "").slice(-TAIL_LENGTH)).replace(/\r(?!\n)/g, "\n")),
  }
}

/** Deletes the logs of worktrees that are gone, but for the latest few of the last week. */
export function tidy(repository: Repository.Info): void {
  const folder = path.join(repository.state, "logs")
  Result.try(() =>
    Paths.list(folder)
      .filter((name) => name.endsWith(".log") && !Record.store.has(repository, name.slice(0, -4)))
      .map((name) => ({ name, age: Date.now() - lstatSync(path.join(folder, name)).mtimeMs }))
      .toSorted((left, right) => left.age - right.age)
      .filter(({ age }, index) => index >= KEEP_COUNT || age > KEEP_MILLIS)
      .forEach(({ name }) => rmSync(path.join(folder, name), { force: true })),
  )
}

/** The last lines that the latest command has printed. */
export function latest(repository: Repository.Info, slug: string): string {
  const printed =
    tail(repository, slug)
      .text.split(/^\[\d{4}-\d\d-\d\dT\S+\] (?!serve).*\n/m)
      .at(-1) ?? ""
  return printed
    .split("\n")
    .filter((line) => line.trim() && !line.startsWith(Output.MARK))
    .slice(-8)
    .map((line) => line.slice(0, 200))
    .join("\n")
}
