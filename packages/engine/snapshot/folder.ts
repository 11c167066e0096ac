export * as Folder from "./folder.js"

import { mkdir } from "node:fs/promises"
import path from "node:path"
import { Repository } from "../git/repository.js"
import type { Record } from "../store/record.js"
import { Paths } from "../system/paths.js"

// A snapshot's folder is closed to other users. It has the worktree's `files`, its `git` state, and its `lfs` objects.

/** One operation on one worktree, which may come to have a snapshot. */
export interface Key {
  readonly repository: Repository.Info
  readonly id: string
  readonly record: Record.Info
}

type Part = "files" | "git" | "lfs" | "tmp" | ""

/** The folder in the repository. */
export function home({ repository, id }: Omit<Key, "record">, part: Part = ""): string {
  return path.join(repository.state, "snapshots", id, part)
}

/** Where the files of a worktree on another file system go first, since only a rename takes them all at once. */
export function beside({ id, record }: Key, part: Part = ""): string {
  return path.join(path.dirname(record.directory), `.opencode-snapshot-${id}`, part)
}

/** The places that have some of its files, the later ones first. */
export function files(key: Key): string[] {
  return [beside(key, "files"), home(key, "files")].filter((folder) => Paths.exists(folder))
}

/** Makes the folder in the repository. */
export async function make(key: Key): Promise<void> {
  Repository.makeFolder(key.repository, "snapshots")
  await mkdir(home(key), { recursive: true, mode: 0o700 })
}

/** Runs a step that renames files into the folder, beside the worktree if it has to. Returns where they are. */
export async function gather(key: Key, step: (files: string) => Promise<void>): Promise<string> {
  await make(key)
  try {
    await step(home(key, "files"))
    return home(key, "files")
  } catch (error) {
    if (Object(error).code !== "EXDEV") throw error
  }
  await mkdir(beside(key), { recursive: true, mode: 0o700 })
  await step(beside(key, "files"))
  return beside(key, "files")
}
