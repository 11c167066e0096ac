export * as Extract from "./extract.js"

import { Effect } from "effect"
import { mkdir, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Trees } from "../git/trees.js"
import { Journal } from "../store/journal.js"
import { Bytes } from "../system/bytes.js"
import { destroy } from "../system/destroy.js"
import { Tree } from "../system/tree.js"

/** Writes some files of a tree into a folder, and waits for the disk. `raw` lets no filter or line-ending rule change them. */
export const files = Effect.fnUntraced(function* (
  key: Journal.Key,
  tree: string,
  names: readonly string[],
  to: string,
  how: "raw" | "converted",
): Effect.fn.Return<void, LifecycleError> {
  if (names.length === 0) return
  const own = Journal.folder(key, "tmp")
  // Only a git directory's own attributes outrank those of the tree.
  const contents = {
    HEAD: "ref: refs/heads/none\n",
    config: `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${Trees.algorithm(tree)}\n`,
    "info/attributes": "* -text -eol -filter -ident -working-tree-encoding\n",
  }
  yield* destroy(own)
  yield* attempt(async () => {
    for (const folder of [to, path.join(own, "refs"), path.join(own, "info")]) await mkdir(folder, { recursive: true })
    for (const [name, text] of Object.entries(contents)) await writeFile(path.join(own, name), text)
  })
  const checkout = new Checkout(how === "raw" ? own : key.repository.common, to)
  const env = {
    GIT_INDEX_FILE: path.join(own, "index"),
    GIT_OBJECT_DIRECTORY: path.join(key.repository.common, "objects"),
  }
  const plain = ["core.splitIndex", "core.sparseCheckout", "core.fsmonitor"].flatMap((name) => ["-c", `${name}=false`])
  const base = [...plain, ...(yield* checkout.withoutHooks())]
  yield* checkout.git([...base, "read-tree", tree], { env })
  yield* checkout.git([...base, "checkout-index", "--force", "-z", "--stdin"], {
    env,
    group: true,
    ...Bytes.input(names),
  })
  yield* attempt(() =>
    Tree.each([...names, ...Tree.parents(names), ""], async (name) => {
      if ((await Tree.stat(to, name))?.isSymbolicLink() === false) await Tree.sync(Bytes.file(to, name))
    }),
  )
  yield* destroy(own)
})

/** The paths that differ between two trees: those that the second has, and those that it lacks. */
export function changes(
  { repository }: Journal.Key,
  from: string,
  to: string,
): Effect.Effect<readonly [written: string[], deleted: string[]], LifecycleError> {
  const some = (filter: string): Effect.Effect<string[], LifecycleError> =>
    new Checkout(repository.common).list([
      "diff-tree",
      "-r",
      "-z",
      "--name-only",
      `--diff-filter=${filter}`,
      from,
      to,
      "--",
    ])
  return Effect.all([some("d"), some("D")])
}
