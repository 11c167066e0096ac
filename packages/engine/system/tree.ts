export * as Tree from "./tree.js"

import type { Dirent, Stats } from "node:fs"
import { lstat, open, readdir, rmdir, unlink, utimes } from "node:fs/promises"
import { setImmediate, setTimeout } from "node:timers/promises"
import { Bytes } from "./bytes.js"

// Looking through a tree of any size without holding up the server. Names are in the form of `Bytes`, and "" is the
// root. Nothing here follows a symlink.

const AT_ONCE = 16
const SLICE_MILLIS = 10

/** A child's name. */
export function under(folder: string, child: string): string {
  return folder === "" || child === "" ? folder + child : `${folder}/${child}`
}

/** What is there, if anything. Fails when it cannot tell. */
export function stat(root: string, name: string): Promise<Stats | undefined> {
  return lstat(Bytes.file(root, name)).catch(unless("ENOENT", "ENOTDIR"))
}

/** What a folder holds. */
export async function children(root: string, name: string): Promise<Dirent[]> {
  const folder = Bytes.file(root, name)
  if (process.platform !== "win32") return readdir(folder, { withFileTypes: true, encoding: "latin1" })
  // On Windows, Bun gives text whatever encoding is asked for.
  const all = await readdir(folder, { withFileTypes: true })
  return all.map((child) => Object.assign(child, { name: Bytes.of(child.name) }))
}

/** Sockets, pipes and devices hold nothing to keep. */
export function isData(item: Stats | Dirent): boolean {
  return item.isFile() || item.isDirectory() || item.isSymbolicLink()
}

/** The folders that some names are in, at every depth. */
export function parents(names: Iterable<string>): Set<string> {
  const folders = new Set<string>()
  for (const name of names)
    for (let end = name.lastIndexOf("/"); end > 0; end = name.lastIndexOf("/", end - 1)) {
      if (folders.has(name.slice(0, end))) break
      folders.add(name.slice(0, end))
    }
  return folders
}

/** Runs a step for each item, several at a time. After a failure it waits for those under way, so none runs on. */
export async function each<A>(items: readonly A[], step: (item: A) => Promise<unknown>): Promise<void> {
  for (let at = 0; at < items.length; at += AT_ONCE)
    for (const outcome of await Promise.allSettled(items.slice(at, at + AT_ONCE).map(step)))
      if (outcome.status === "rejected") throw outcome.reason
}

/** Filters by a quick, synchronous look at each item, and lets the server work in between. */
export async function filter<A>(items: Iterable<A>, test: (item: A) => boolean): Promise<A[]> {
  const passed: A[] = []
  let began = performance.now()
  for (const item of items) {
    if (test(item)) passed.push(item)
    if (performance.now() - began < SLICE_MILLIS) continue
    await setImmediate()
    began = performance.now()
  }
  return passed
}

/** The bytes in all the files that can be seen. */
export async function size(root: string, name = ""): Promise<number> {
  const stats = await stat(root, name).catch(() => undefined)
  if (!stats?.isDirectory()) return stats?.size ?? 0
  const all = await children(root, name).catch(() => [])
  let bytes = 0
  const add = (child: Dirent): Promise<number> => size(root, under(name, child.name)).then((more) => (bytes += more))
  const { files = [], folders = [] } = Object.groupBy(all, (child) => (child.isDirectory() ? "folders" : "files"))
  await each(files, add)
  for (const folder of folders) await add(folder)
  return bytes
}

/** The files, links and empty folders at or under a name. */
export async function leaves(root: string, name: string): Promise<string[]> {
  const stats = await stat(root, name)
  const all = stats?.isDirectory() ? await children(root, name) : []
  if (all.length === 0) return stats && isData(stats) ? [name] : []
  const found: string[][] = []
  for (const child of all.filter(isData))
    found.push(child.isDirectory() ? await leaves(root, under(name, child.name)) : [under(name, child.name)])
  return found.flat()
}

/** Removes those of some folders that are empty, innermost first. */
export async function removeEmpty(root: string, folders: Iterable<string>): Promise<void> {
  for (const name of Array.from(folders).toSorted((left, right) => right.length - left.length))
    await rmdir(Bytes.file(root, name)).catch(() => {})
}

/** Removes every folder that holds no data. Returns whether any data is left, apart from what `skip` names. */
export async function prune(root: string, skip: ReadonlySet<string> = new Set(), name = ""): Promise<boolean> {
  const all = await children(root, name).catch((error: unknown) => (Object(error).code === "ENOENT" ? [] : undefined))
  let left = all === undefined
  for (const child of all ?? []) {
    const inner = under(name, child.name)
    if (skip.has(inner)) continue
    if (!isData(child)) await unlink(Bytes.file(root, inner)).catch(() => {})
    else if (!child.isDirectory() || (await prune(root, skip, inner))) left = true
  }
  await rmdir(Bytes.file(root, name)).catch(() => {})
  return left
}

/**
 * A time on the clock of a folder's file system, which runs in coarse steps: every earlier change there has an
 * earlier time, and no later one has.
 */
export async function now(folder: string): Promise<number> {
  const read = (): Promise<Stats> => utimes(folder, new Date(), new Date()).then(() => lstat(folder))
  const { ctimeMs: first } = await read()
  // A clock that stands still leaves files looking newer than they are, and those are kept.
  for (let round = 0; round < 2000; round++) {
    const { ctimeMs } = await read()
    if (ctimeMs > first) return ctimeMs
    await setTimeout(1)
  }
  return first
}

/** Waits until a file, or the list of a folder, is on disk. Some systems have no way to do that for a folder. */
export async function sync(file: string | Buffer): Promise<void> {
  // Windows flushes only what is open for writing, which a read-only file cannot be.
  const writable = process.platform === "win32" ? await open(file, "r+").catch(() => undefined) : undefined
  const handle = writable ?? (await open(file, "r"))
  await handle
    .sync()
    .catch(unless("EPERM", "EINVAL", "ENOTSUP"))
    .finally(() => handle.close())
}

/** A handler that passes on every error but these. */
export function unless(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!codes.includes(Object(error).code)) throw error
    return undefined
  }
}
