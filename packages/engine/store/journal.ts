export * as Journal from "./journal.js"

import { Result } from "effect"
import { randomBytes } from "node:crypto"
import { appendFileSync, mkdirSync, readFileSync, statSync, truncateSync } from "node:fs"
import path from "node:path"
import { z } from "zod"
import { Repository } from "../git/repository.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"
import { Lease } from "./lease.js"
import { Record } from "./record.js"
import { ID, Owed, Step } from "./steps.js"
import { Store } from "./store.js"

// An operation's record: a file of JSON lines that only grows. It is `pending/ID` until the operation is settled, and
// then `operations/ID/journal`, beside all that the operation moved aside.

export { ID }

export const DAY_MILLIS = 24 * 60 * 60 * 1000

/** One operation, which may not have a journal yet. */
export interface Key {
  readonly repository: Repository.Info
  readonly id: string
}

const Header = z.object({
  id: ID,
  kind: z.string(),
  at: z.number(),
  /** The checkout that it is about, and that worktree as it was. */
  directory: z.string(),
  record: Record.Info.optional(),
  /** The operation that it is a part of, and the one that it takes back. */
  parent: ID.optional(),
  undoes: ID.optional(),
})
export type Header = z.infer<typeof Header>

/** A checkout whose index is being locked, and the commit that it is at. */
const Locked = z.object({ root: z.string(), head: Record.ObjectID.nullable() })
export type Locked = z.infer<typeof Locked>
/** One taking of that lock. */
export type Lock = Locked & { readonly file: string; readonly firstStep: number }

const Line = z.union([
  /** With `at`, it replaces an earlier step, now that more is known. */
  z.object({ step: Step, at: z.int().optional() }),
  z.object({ reverted: z.int() }),
  /** One of git's lock files or the like, which is ours while it has this text. */
  z.object({ holds: z.string(), text: z.string(), locked: Locked.optional() }),
  /** A folder of the operation's on another file system. */
  z.object({ side: z.string() }),
  /** A stage has ended after this many steps. */
  z.object({ stage: z.int() }),
  /** A rollback leaves this many steps in place. */
  z.object({ keep: z.int() }),
  z.object({ committed: z.array(Owed), ended: z.number().optional() }),
  z.object({ paid: z.int() }),
  z.object({ child: ID }),
  /** Something that the person has to look at, for as long as this path exists. */
  z.object({ trouble: z.string(), path: z.string() }),
  /** The parts of its folder that never expire, as they may have the only copy of somebody's work. */
  z.object({ lasting: z.array(z.string()) }),
  /** All else that it had moved aside has been deleted. */
  z.object({ emptied: z.literal(true) }),
])
export type Line = z.infer<typeof Line>

/** What a journal's lines come to. */
export interface Info extends Header {
  readonly repository: Repository.Info
  readonly steps: Step[]
  readonly reverted: Set<number>
  readonly holds: Map<string, string>
  readonly locks: Lock[]
  readonly stages: number[]
  readonly sides: string[]
  readonly paid: Set<number>
  readonly children: string[]
  readonly troubles: { readonly trouble: string; readonly path: string }[]
  keep?: number
  committed?: readonly Owed[]
  ended?: number
  lasting?: readonly string[]
  emptied?: true
}

/** A new id, such as `20260131-093000-1a2b3c`. */
export function id(now: number): string {
  const time = new Date(now).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-")
  return `${time}-${randomBytes(3).toString("hex")}`
}

/** A path in an operation's folder, which is closed to other users. */
export function folder({ repository, id }: Key, ...parts: string[]): string {
  return path.join(repository.state, "operations", id, ...parts)
}

export function makeFolder(key: Key): string {
  Repository.makeFolder(key.repository, "operations")
  mkdirSync(folder(key), { recursive: true, mode: 0o700 })
  return folder(key)
}

/** Where a journal is while its operation is not settled. */
export function pendingFile({ repository, id }: Key): string {
  return path.join(repository.state, "pending", id)
}

/** Whether an operation is running, or has yet to be settled. */
export function unsettled(key: Key): boolean {
  return Paths.exists(pendingFile(key)) || Lease.held(key.repository, "operation", key.id)
}

/** The places that have some of what an operation moved aside, the later ones first. */
export function places(journal: Info, part: string): string[] {
  return [...journal.sides, folder(journal)].map((side) => path.join(side, part)).filter(Paths.exists)
}

/** The places that never expire, and that the person has not deleted. */
export function lasting(journal: Info): string[] {
  return (journal.lasting ?? []).flatMap((part) => places(journal, part))
}

/** A journal with no line yet. */
export function blank(repository: Repository.Info, header: Header): Info {
  const lists = { steps: [], locks: [], stages: [], sides: [], children: [], troubles: [] }
  return { repository, ...header, ...lists, reverted: new Set(), paid: new Set(), holds: new Map() }
}

/** Adds lines, all or none, and returns the file. The first call writes the header too. */
export function append(journal: Info, ...lines: Line[]): string {
  const file = fileOf(journal)
  const size = statSync(file, { throwIfNoEntry: false })?.size
  if (size === undefined) Repository.makeFolder(journal.repository, "pending")
  const header = { version: Store.VERSION, common: journal.repository.common, ...Header.parse(journal) }
  // Each line begins with its newline, so that one which was cut short does not spoil the next.
  const text = (size ? "" : JSON.stringify(header)) + lines.map((line) => `\n${JSON.stringify(line)}`).join("")
  try {
    appendFileSync(file, text)
    if (size === undefined) Repository.share(journal.repository, file)
  } catch (error) {
    Result.try(() => truncateSync(file, size ?? 0))
    throw error
  }
  for (const line of lines) apply(journal, line)
  return file
}

/** Reads a journal. It is undefined if it is missing or has no whole header, and this throws if it is unreadable. */
export function read(key: Key): Info | undefined {
  const whole = (line: string): unknown => Result.getOrUndefined(Result.try(() => JSON.parse(line)))
  const [first = "", ...rest] = Paths.orMissing(() => readFileSync(fileOf(key), "utf8"))?.split("\n") ?? []
  if (whole(first) === undefined && rest.length === 0) return undefined
  Store.checkVersion(JSON.parse(first))
  // The repository may have been moved or copied since.
  const [was, now] = [Object(JSON.parse(first)).common, key.repository.common].map((common: string) =>
    JSON.stringify(path.basename(common) === ".git" ? path.dirname(common) : common).slice(0, -1),
  )
  const here = (line: string): string =>
    was === now ? line : ['"', "/", "\\\\"].reduce((text, next) => text.replaceAll(was + next, () => now + next), line)
  const journal = blank(key.repository, Header.parse(JSON.parse(here(first))))
  for (const json of rest.map(here).map(whole)) if (json !== undefined) apply(journal, Line.parse(json))
  return journal
}

/** The same, but undefined if it is unreadable too. */
export function peek(key: Key): Info | undefined {
  return Result.getOrUndefined(Result.try(() => read(key)))
}

/** The ids of the operations that are not settled, or of those that have a folder. */
export function ids(repository: Repository.Info, which: "pending" | "operations"): string[] {
  return Paths.list(path.join(repository.state, which)).filter((name) => ID.safeParse(name).success)
}

/** The same, read. Those that are unreadable are left out. */
export function all(repository: Repository.Info, which: "pending" | "operations"): Info[] {
  return ids(repository, which).flatMap((id) => peek({ repository, id }) ?? [])
}

/** The settled ones that have begun or been written to since a time, and perhaps a few more. */
export async function recent(repository: Repository.Info, since: number): Promise<Info[]> {
  const second = id(since).slice(0, 15)
  // Some file systems round a time down by as much as two seconds.
  const written = (key: Key): boolean =>
    Result.getOrElse(
      Result.try(() => statSync(fileOf(key)).mtimeMs >= since - 2000),
      () => false,
    )
  const keys = ids(repository, "operations").map((name) => ({ repository, id: name }))
  return (await Tree.filter(keys, (key) => key.id >= second || written(key))).flatMap((key) => peek(key) ?? [])
}

/** The steps that were taken and not taken back. */
export function standing({ steps, reverted }: Info): Step[] {
  return steps.filter((_, at) => !reverted.has(at))
}

/** The steps of the stage that ended after `count` steps, or none if none did. */
export function stage({ steps, stages }: Info, count: number): Step[] {
  return stages.includes(count) ? steps.slice(stages.findLast((end) => end < count) ?? 0, count) : []
}

/** The checkouts that an operation is about, or has changed. */
export function roots({ directory, steps }: Info): string[] {
  const changed = steps.map((step) => (step.type === "add" ? step.record.directory : "root" in step && step.root))
  return [...new Set([directory, ...changed].filter((root) => typeof root === "string" && root !== ""))] as string[]
}

/** What a sentence calls an operation. */
export function noun({ kind }: Pick<Header, "kind">): string {
  return kind === "remove" ? "removal" : kind
}

/** What it keeps that the person has yet to look at. */
export function unseen({ troubles }: Info): string[] {
  return troubles.flatMap(({ trouble, path: file }) => (Paths.exists(file) ? trouble : []))
}

export function troubled(journal: Info): boolean {
  return unseen(journal).length > 0
}

function fileOf(key: Key): string {
  return Paths.exists(folder(key, "journal")) ? folder(key, "journal") : pendingFile(key)
}

function apply(journal: Info, line: Line): void {
  if ("step" in line) journal.steps[line.at ?? journal.steps.length] = line.step
  else if ("reverted" in line) journal.reverted.add(line.reverted)
  else if ("holds" in line) {
    journal.holds.set(line.holds, line.text)
    if (line.locked) journal.locks.push({ ...line.locked, file: line.holds, firstStep: journal.steps.length })
  } else if ("side" in line) journal.sides.push(line.side)
  else if ("stage" in line) journal.stages.push(line.stage)
  else if ("paid" in line) journal.paid.add(line.paid)
  else if ("child" in line) journal.children.push(line.child)
  else if ("trouble" in line) journal.troubles.push(line)
  else Object.assign(journal, line)
}
