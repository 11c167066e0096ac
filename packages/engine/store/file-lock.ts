export * as FileLock from "./file-lock.js"

import { Result } from "effect"
import { type BigIntStats, closeSync, constants, fstatSync, openSync, statSync, unlinkSync } from "node:fs"
import { Repository } from "../git/repository.js"
import { Paths } from "../system/paths.js"
import { shared } from "../system/shared.js"

// The system holds a file lock for exactly as long as its process lives. Node has no call to take one, but SQLite
// does: a lock here is an open exclusive transaction on an empty file.

interface Database {
  exec(sql: string): unknown
  close(): void
}

const SQLITE_BUSY = 5

// Closing any descriptor of a file drops all the process's POSIX locks on it, so a held file must never be opened
// again. They are known by inode, since a repository can be reached by several paths.
const held = shared("file-locks/v1", () => new Map<string, Database>())

/** Whether this process has the lock on a file. */
export function ours(file: string): boolean {
  return held.has(inodeAt(file) ?? "")
}

/** Locks a file, making it if need be. Returns the way to release and delete it, or undefined if it is in use. */
export function take(repository: Repository.Info, file: string): (() => void) | undefined {
  while (!ours(file)) {
    const descriptor = open(file)
    if (descriptor === undefined) return undefined
    // The open descriptor keeps this number from passing to another file.
    const inode = inodeOf(fstatSync(descriptor, { bigint: true }))
    let database: Database | undefined
    const close = (): void => {
      held.delete(inode)
      database?.close()
      closeSync(descriptor)
    }
    try {
      Repository.share(repository, file)
      database = connect(file)
      // With no journal file, a lock needs no disk space. Some builds of SQLite ignore the mode OFF.
      database.exec("PRAGMA journal_mode = MEMORY")
      database.exec("BEGIN EXCLUSIVE")
      if (inodeAt(file) === inode) {
        held.set(inode, database)
        return () => release(file, inode, close)
      }
    } catch (error) {
      const { errcode, errno }: { errcode?: unknown; errno?: unknown } = Object(error)
      const busy = (errcode ?? errno) === SQLITE_BUSY
      if (busy || inodeAt(file) === inode) {
        close()
        if (busy) return undefined
        throw error
      }
    }
    // Its last holder deleted the file after we had opened it.
    close()
  }
  return undefined
}

/** Deletes a file unless it is locked. Returns whether nobody had it. */
export function clear(repository: Repository.Info, file: string): boolean {
  if (!Paths.exists(file)) return true
  const release = take(repository, file)
  release?.()
  return release !== undefined
}

function release(file: string, inode: string, close: () => void): void {
  if (process.platform === "win32") {
    // Windows will not delete a file that SQLite has open, so this fails if the next holder has come.
    close()
    Result.try(() => unlinkSync(file))
    return
  }
  // Deleted while still locked, or it might be the next holder's by then.
  try {
    if (inodeAt(file) === inode) unlinkSync(file)
  } finally {
    close()
  }
}

function open(file: string): number | undefined {
  try {
    return openSync(file, constants.O_RDWR | constants.O_CREAT)
  } catch (error) {
    // Another user has made it, and has not yet opened it to the group.
    if (Object(error).code === "EACCES" && Paths.exists(file)) return undefined
    throw error
  }
}

function connect(file: string): Database {
  const sqlite: typeof import("node:sqlite") | undefined = process.getBuiltinModule("node:sqlite")
  if (sqlite) return new sqlite.DatabaseSync(file)
  // The Bun in OpenCode 1.18 has only its own module.
  const bun = process.getBuiltinModule("bun:sqlite") as { Database: new (file: string) => Database }
  return new bun.Database(file)
}

function inodeAt(file: string): string | undefined {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false })
  return stats && inodeOf(stats)
}

function inodeOf(stats: BigIntStats): string {
  return `${stats.dev}:${stats.ino}`
}
