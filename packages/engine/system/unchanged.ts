import { type BigIntStats, statSync } from "node:fs"
import { Paths } from "./paths.js"

// Each operation looks at a few small files of every worktree. With hundreds of those, reading them is most of its cost.

const MAX_FILES = 10_000
const MAX_BYTES = 4096
/** A file that is younger could change again without its time moving on. */
const SETTLED_MILLIS = 2500

/** Wraps a function of a file's content, so that it runs again only when that file has changed. */
export function whileUnchanged<A>(read: (file: string) => A): (file: string) => A {
  const known = new Map<string, { readonly stamp: string; readonly value: A }>()
  return (file) => {
    const stats = Paths.orMissing(() => statSync(file, { bigint: true, throwIfNoEntry: false }))
    const last = known.get(file)
    if (last && stats && last.stamp === stampOf(stats)) return last.value
    const settled = stats && stats.size <= MAX_BYTES && Date.now() - Number(stats.ctimeMs) > SETTLED_MILLIS
    const value = read(file)
    if (known.size >= MAX_FILES) known.clear()
    if (settled) known.set(file, { stamp: stampOf(stats), value })
    else known.delete(file)
    return value
  }
}

/** Whether two looks at a path found one file, unchanged. */
export function sameFile(left: BigIntStats, right: BigIntStats): boolean {
  return stampOf(left) === stampOf(right)
}

function stampOf({ ino, size, ctimeNs, mtimeNs }: BigIntStats): string {
  return [ino, size, ctimeNs, mtimeNs].join()
}
