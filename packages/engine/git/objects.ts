export * as Objects from "./objects.js"

import { Effect } from "effect"
import { mkdir } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Checkout } from "./checkout.js"
import { Git } from "./git.js"
import type { Repository } from "./repository.js"

// Keeps git's objects in a folder of ours. A ref would do that too, but `git push --mirror` publishes every ref, and
// `git fetch --prune` in a mirror deletes it.

/** A branch of somebody's that is damaged holds nothing, and must not stop us. */
const listing = [
  "rev-list",
  "--objects",
  "--no-object-names",
  "--missing=allow-promisor",
  "--ignore-missing",
  "--stdin",
]

/** Keeps some objects, and all that they need and the revisions `held` do not have. When this returns, they are on disk. */
export const keep = Effect.fnUntraced(function* (
  repository: Repository.Info,
  folder: string,
  tips: readonly string[],
  held: readonly string[],
): Effect.fn.Return<void, LifecycleError> {
  const git = new Checkout(repository.common)
  const all =
    tips.length > 0 ? Git.split(yield* git.git([...listing, "--not", ...held], { input: lines(tips) }), "\n") : []
  if (all.length === 0) return
  const [from, to] = [path.join(repository.common, "objects"), path.join(folder, "objects")]
  const file = (id: string): string => `${id.slice(0, 2)}/${id.slice(2)}`
  // An object that is a file of its own gets a second name, which takes no room.
  const { loose = [], packed = [] } = Object.groupBy(all, (id) =>
    Paths.exists(path.join(from, file(id))) ? "loose" : "packed",
  )
  yield* attempt(async () => {
    await mkdir(path.join(to, "pack"), { recursive: true })
    await mirror(from, to, loose.map(file))
  })
  // `git gc` may have packed one meanwhile.
  const rest = [...packed, ...loose.filter((id) => !Paths.exists(path.join(to, file(id))))]
  // Quoted, as a path may have a colon in it.
  const env = { GIT_OBJECT_DIRECTORY: to, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(from) }
  const pack = ["-c", "pack.packSizeLimit=0", "pack-objects", "--quiet", "--window=0", path.join(to, "pack", "pack")]
  if (rest.length > 0) yield* git.git(pack, { input: lines(rest), env })
  yield* keepLfs(repository, folder, all)
  yield* attempt(async () => {
    const kept = await Tree.leaves(to, "")
    await Tree.each([...kept, ...Tree.parents(kept), ""], (name) => Tree.sync(path.join(to, name)))
  })
})

/** Gives the repository those of the kept objects that it lacks. */
export function load(repository: Repository.Info, folder: string): Effect.Effect<void, LifecycleError> {
  return attempt(async () => {
    for (const [from, to] of [
      [path.join(folder, "objects"), path.join(repository.common, "objects")],
      [path.join(folder, "lfs"), lfs(repository)],
    ] as const) {
      if (!Paths.exists(from)) continue
      await mkdir(to, { recursive: true })
      // Git passes over a pack until its index is there too.
      await Transfer.copy({ from, to, whole: true })
    }
  })
}

/** Those of some objects that git has. */
export const present = Effect.fnUntraced(function* (
  checkout: Checkout,
  ids: readonly string[],
): Effect.fn.Return<string[], LifecycleError> {
  if (ids.length === 0) return []
  const answers = (yield* checkout.git(["cat-file", "--batch-check"], { input: lines(ids) })).split("\n")
  return ids.filter((_, at) => !answers[at]?.endsWith(" missing"))
})

/** Whether git has these objects, and all that they need and no branch, tag or remote holds. */
export function sound(repository: Repository.Info, tips: readonly string[]): Effect.Effect<boolean> {
  const git = new Checkout(repository.common)
  return git.git([...listing, "--not", "--branches", "--tags", "--remotes"], { input: lines(tips) }).pipe(
    Effect.map((listed) => [...tips, ...Git.split(listed, "\n")]),
    Effect.flatMap((all) => Effect.map(present(git, all), (found) => found.length === all.length)),
    // A `git gc` moves objects about, so one failure shows nothing.
    Effect.retry({ times: 2 }),
    Effect.orElseSucceed(() => false),
  )
}

/** `git lfs prune` does not know of these objects, so the contents that they point to are kept too. */
const keepLfs = Effect.fnUntraced(function* (
  repository: Repository.Info,
  folder: string,
  ids: readonly string[],
): Effect.fn.Return<void, LifecycleError> {
  if (!Paths.exists(lfs(repository))) return
  const git = new Checkout(repository.common)
  const sizes = yield* git.git(["cat-file", "--batch-check"], { input: lines(ids) })
  const pointers = yield* git.git(["cat-file", "--batch"], {
    input: lines(sizes.match(/^\w+(?= blob \d{1,3}$)/gm) ?? []),
  })
  const names = Array.from(pointers.matchAll(/^oid sha256:((\w\w)(\w\w)\w{60})$/gm), (m) => `${m[2]}/${m[3]}/${m[1]}`)
  if (names.length > 0) yield* attempt(() => mirror(lfs(repository), path.join(folder, "lfs"), names))
})

async function mirror(from: string, to: string, names: readonly string[]): Promise<void> {
  for (const folder of Tree.parents(names)) await mkdir(path.join(to, folder), { recursive: true })
  const missing = Array.from(new Set(names)).filter((name) => !Paths.exists(path.join(to, name)))
  await Tree.each(missing, (name) => Transfer.mirror({ from, to }, name))
}

function lfs(repository: Repository.Info): string {
  return path.join(repository.common, "lfs", "objects")
}

function lines(items: readonly string[]): string {
  return items.map((item) => `${item}\n`).join("")
}
