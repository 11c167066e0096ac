export * as Pack from "./pack.js"

import { Effect } from "effect"
import { statSync } from "node:fs"
import { mkdir, rename, rm, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Git } from "../git/git.js"
import { Branch } from "../git/branch.js"
import { Repository } from "../git/repository.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Commits } from "./commits.js"
import { Folder } from "./folder.js"
import type { Raw } from "./raw.js"
import { Stash } from "./stash.js"

// A snapshot's objects enter the repository as one pack, checked and on disk before any ref names them. A `.keep`
// file shields it from a `git gc` that began before that ref was made.

const MARK = "OpenCode snapshot "

/** Packs all that a commit needs and no branch, tag or remote will hold. `leaving` is a branch that is about to move. */
export const write = Effect.fnUntraced(function* (
  key: Folder.Key,
  raw: Raw.Info,
  commit: string,
  leaving: string | null,
): Effect.fn.Return<number, LifecycleError> {
  const { repository } = key
  // A large staged file is an object already, and the index holds it until the ref does.
  const small = `--filter=blob:limit=${Stash.FILE_BYTES + 1}`
  const moving = leaving ? [`--exclude=${yield* Branch.listedAs(repository.common, leaving)}`] : []
  const held = ["--not", ...moving, "--branches", "--tags", "--remotes"]
  const input = yield* raw.real([...Commits.listObjects, small, commit, ...held])
  const base = path.join(raw.objects, "pack", "pack")
  const whole = ["-c", "pack.packSizeLimit=0", "-c", "pack.writeReverseIndex=false"]
  const hash = (yield* raw.real([...whole, "pack-objects", "--quiet", "--window=0", base], { input })).trim()
  yield* raw.real(["verify-pack", `${base}-${hash}.idx`])
  yield* keepLfs(key, raw, input)
  return yield* attempt(async () => {
    const to = path.join(folder(repository), `pack-${hash}`)
    await mkdir(folder(repository), { recursive: true })
    await writeFile(`${to}.keep`, `${MARK}${key.id}\n`)
    Repository.share(repository, `${to}.keep`)
    // Git finds a pack by its index, so that goes last.
    for (const ending of [".pack", ".idx"]) {
      await Tree.sync(`${base}-${hash}${ending}`)
      await rename(`${base}-${hash}${ending}`, to + ending)
    }
    await Tree.sync(folder(repository))
    return statSync(`${to}.pack`).size
  })
})

/** Leaves the packs of some snapshots to `git gc`. They are not deleted, as later commits may rest on their objects. */
export async function release(repository: Repository.Info, wanted: (id: string) => boolean): Promise<void> {
  for (const name of Paths.list(folder(repository)).filter((item) => item.endsWith(".keep"))) {
    const text = Paths.read(path.join(folder(repository), name))
    if (text?.startsWith(MARK) && wanted(text.slice(MARK.length)))
      await rm(path.join(folder(repository), name), { force: true })
  }
}

/** Where Git LFS keeps the contents of its files. */
export function lfs(repository: Repository.Info): string {
  return path.join(repository.common, "lfs", "objects")
}

/** `git lfs prune` does not look at our refs, so the contents that these objects point to get a second name. */
const keepLfs = Effect.fnUntraced(function* (
  key: Folder.Key,
  raw: Raw.Info,
  objects: string,
): Effect.fn.Return<void, LifecycleError> {
  const from = lfs(key.repository)
  if (!Paths.exists(from)) return
  const sizes = Git.split(yield* raw.real(["cat-file", "--batch-check"], { input: objects }), "\n")
  const input = sizes.map((line) => line.match(/^(\w+) blob \d{1,3}$/)?.[1]?.concat("\n") ?? "").join("")
  const pointers = yield* raw.real(["cat-file", "--batch"], { input })
  const names = new Set(
    Array.from(pointers.matchAll(/^oid sha256:((\w\w)(\w\w)\w{60})$/gm), (m) => `${m[2]}/${m[3]}/${m[1]}`),
  )
  const wanted = new Set(["", ...names, ...Tree.parents(names)])
  const way = { from, to: Folder.home(key, "lfs"), skip: (name: string) => !wanted.has(name) }
  if (names.size > 0) yield* destroy(way.to).pipe(Effect.andThen(attempt(() => Transfer.mirror(way))))
})

function folder(repository: Repository.Info): string {
  return path.join(repository.common, "objects", "pack")
}
