export * as DatedIndex from "./dated-index.js"

import { Effect, Result } from "effect"
import { type BigIntStats, statSync } from "node:fs"
import { readFile, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt } from "../error.js"
import { sameFile } from "../system/unchanged.js"

// Git cannot tell by its time whether a file from the same second as the index has changed, so each `git status` reads
// all of those again. In a new worktree that can be every file. Once one status has found them all unchanged, a copy of
// the index that dates from just before it spares the next one that work, and the user's own index needs no lock.

export interface Info {
  readonly file: string
  /** Whether the checkout's index is still the one that was copied. */
  readonly current: () => boolean
}

/** Copies the index of a git directory to a path that is free. Undefined if that fails, as on a full disk. */
export function make(gitdir: string, place: () => string): Effect.Effect<Info | undefined> {
  const index = path.join(gitdir, "index")
  const stat = (): BigIntStats => statSync(index, { bigint: true })
  const copy = async (): Promise<Info> => {
    const [file, copied] = [place(), stat()]
    // Some systems give a copied file the original's time.
    await writeFile(file, await readFile(index))
    return {
      file,
      current: () =>
        Result.getOrElse(
          Result.try(() => sameFile(stat(), copied)),
          () => false,
        ),
    }
  }
  return Effect.orElseSucceed(attempt(copy), () => undefined)
}
