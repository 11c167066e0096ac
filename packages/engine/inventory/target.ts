export * as Target from "./target.js"

import { Clock, Effect } from "effect"
import path from "node:path"
import { isDeepStrictEqual } from "node:util"
import type { Worktree } from "../../schema/payload.js"
import { Checkout, type Head } from "../git/checkout.js"
import { Entry } from "../git/entry.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Name } from "../name.js"
import { Record } from "../store/record.js"
import { Paths } from "../system/paths.js"
import { Leftover } from "./leftover.js"
import { Primary } from "./primary.js"

/** All that git, the host and our records know of one directory. */
export interface Info {
  readonly repository: Repository.Info
  readonly directory: string
  readonly slug: string
  readonly strategy: string
  /** Whether another plugin's strategy owns it. That may be registered as "git" too. */
  readonly foreign: boolean
  readonly entry?: Entry.Info | undefined
  readonly record?: Record.Info | undefined
  /** Whether the host has a row for it. */
  readonly listed: boolean
}

/** Every worktree of the project, and every trace of one. */
export const scan = Effect.fnUntraced(function* (hostRows?: readonly Host.Row[]): Host.Steps<readonly Info[]> {
  const host = yield* Host.Service
  const inventory = hostRows ?? (yield* host.inventory.list)
  const repositories = yield* Repository.all(inventory)
  const rows = new Map(inventory.map((row) => [Paths.key(row.directory), row]))
  const found = new Map<string, Info>()
  const add = (repository: Repository.Info, directory: string, slug: string, known: Partial<Info>): void => {
    const key = Paths.key(directory)
    // In a bare repository, the primary checkout is a linked worktree too.
    if (!found.has(key) && !Paths.same(directory, host.primary))
      found.set(key, complete(host, rows.get(key), { ...known, repository, directory, slug }))
  }
  const slugs = new Set<string>()
  const vacated = new Set<string | null>()
  for (const repository of repositories) {
    const entries = Entry.list(repository.common)
    const identities = new Set(entries.map((entry) => entry.identity))
    const records = yield* Record.store.all(repository)
    const byEntry = new Map(records.map((record) => [record.entry, record]))
    const loose = records.filter((record) => !identities.has(record.entry ?? ""))
    for (const record of records) {
      slugs.add(record.slug)
      vacated.add(record.directory).add(record.former)
    }
    for (const entry of entries) {
      const record = byEntry.get(entry.identity) ?? loose.find((item) => Paths.same(item.directory, entry.directory))
      add(repository, entry.directory, record?.slug ?? freeSlug(entry.directory, (slug) => slugs.has(slug)), {
        entry,
        record,
      })
    }
    for (const record of loose) add(repository, record.directory, record.slug, { record })
  }
  for (const [key, row] of rows) {
    if (
      row.strategy === undefined ||
      found.has(key) ||
      (Primary.isRoot(row.directory) && row.strategy === "git" && !host.strategies.has("git"))
    )
      continue
    // The row of a worktree that has moved is no leftover, and must not be reported as removed.
    const moved = vacated.has(row.directory) || slugs.has(Name.slug(row.directory))
    if (!moved || Paths.exists(row.directory))
      add(
        repositories[0],
        row.directory,
        freeSlug(row.directory, (slug) => slugs.has(slug)),
        {},
      )
  }
  return Array.from(found.values())
})

/** What is known of one real path. A live worktree that has its usual record is found without a look at the others. */
export const find = Effect.fnUntraced(function* (
  directory: string,
  known?: readonly Host.Row[],
): Host.Steps<Info | undefined> {
  const host = yield* Host.Service
  const rows = known ?? (yield* host.inventory.list)
  const entry = Entry.of(directory)
  const repository =
    entry && (yield* Repository.all(rows)).find(({ common }) => Paths.same(common, path.resolve(entry.gitdir, "../..")))
  const record = repository && (yield* Record.store.read(repository, Name.slug(directory)))
  const key = Paths.key(directory)
  const here = (other: string): boolean => Paths.key(other) === key
  if (!entry || !record || record.entry !== entry.identity || here(host.primary))
    return (yield* places(rows)).some(here) ? (yield* scan(rows)).find((target) => here(target.directory)) : undefined
  const row = rows.find((item) => here(item.directory))
  return complete(host, row, { repository, directory: entry.directory, slug: record.slug, entry, record })
})

/** The checkouts, and traces of them, that lie inside a directory. */
export const inside = Effect.fnUntraced(function* (
  directory: string,
  rows?: readonly Host.Row[],
): Host.Steps<string[]> {
  const all = yield* places(rows ?? (yield* (yield* Host.Service).inventory.list))
  return all.filter((other) => Paths.contains(directory, other) && !Paths.same(directory, other))
})

/** Every directory that a scan could find, and the clones, at a fraction of its cost. */
const places = Effect.fnUntraced(function* (rows: readonly Host.Row[]): Host.Steps<string[]> {
  const found = [(yield* Host.Service).primary, ...rows.map((row) => row.directory)]
  for (const repository of yield* Repository.all(rows)) {
    found.push(...Entry.checkouts(repository.common))
    found.push(...(yield* Record.store.all(repository)).map((record) => record.directory))
  }
  return Array.from(new Set(found))
})

function complete(
  host: Host.Interface,
  row: Host.Row | undefined,
  known: Omit<Info, "strategy" | "foreign" | "listed">,
): Info {
  const strategy = known.record?.strategy ?? row?.strategy ?? "git"
  const foreign = strategy !== "git" || host.strategies.has(strategy)
  return { ...known, strategy, foreign, listed: row?.strategy !== undefined }
}

/** Looks at the directory as it is now. */
export function state(target: Info): "live" | Leftover.State {
  // Only a strategy knows what its own worktrees look like.
  const live = (target.entry && Entry.isLive(target.entry)) || (target.foreign && Paths.isDirectory(target.directory))
  return live ? "live" : Leftover.state(target.directory, target.entry, target.record)
}

/** The record, unless somebody else has made a new worktree at its path: having made the old one gives no rights over that. */
export function origin({ entry, record }: Info): Record.Info | undefined {
  return entry && record?.entry && record.entry !== entry.identity ? undefined : record
}

/** The record as it would be written now. Without `head`, git is asked. */
export const describe = Effect.fnUntraced(function* (target: Info, head?: Head): Host.Steps<Record.Info> {
  const gitdir = target.entry?.gitdir ?? (target.foreign ? Entry.gitdir(target.directory) : undefined)
  const last = { branch: target.record?.branch ?? null, head: target.record?.head ?? null }
  const now = head ?? (gitdir ? yield* new Checkout(gitdir).head() : last)
  const made = origin(target)
  const parent = state(target) === "live" ? Leftover.parent(target.directory) : target.record?.parent
  const { away: _, ...remembered } = made ?? {}
  return {
    ...remembered,
    slug: target.slug,
    directory: target.directory,
    former: made && made.directory !== target.directory ? made.directory : (made?.former ?? null),
    entry: target.entry?.identity ?? target.record?.entry ?? null,
    strategy: target.strategy,
    branch: now.branch,
    head: now.head,
    ownBranch: made?.ownBranch ?? null,
    managed: made?.managed ?? false,
    source: made?.source ?? target.repository.checkout,
    base: made?.base ?? null,
    created: made?.created ?? (yield* Clock.currentTimeMillis),
    ...(parent && { parent }),
  }
})

/** The fields that every hook and event has. */
export const payload = Effect.fnUntraced(function* (
  record: Pick<Record.Info, "directory" | "branch" | "head" | "slug">,
): Host.Steps<Worktree> {
  const host = yield* Host.Service
  return {
    projectID: host.projectID,
    name: path.basename(record.directory),
    directory: record.directory,
    branch: record.branch,
    head: record.head,
    slug: record.slug,
  }
})

/** The directory's slug, or another if a worktree that has since moved away still has it. */
export function freeSlug(directory: string, taken: (slug: string) => boolean, attempt = 1): string {
  const slug = Name.slug(directory, attempt)
  return taken(slug) ? freeSlug(directory, taken, attempt + 1) : slug
}

/** Writes a record if it has changed. An unreadable one stays as it is, and the operation goes on without it. */
export const remember = Effect.fnUntraced(function* (repository: Repository.Info, record: Record.Info): Host.Steps {
  const stored = yield* Record.store.read(repository, record.slug)
  if (stored ? isDeepStrictEqual(stored, record) : Record.store.has(repository, record.slug)) return
  yield* Record.store.write(repository, record.slug, record)
})
