export * as Listing from "./listing.js"

import { Effect } from "effect"
import path from "node:path"
import { Checkout } from "../git/checkout.js"
import type { IndexFile } from "../git/index-file.js"
import { Trees } from "../git/trees.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"
import { Untracked } from "./untracked.js"

// Git is silent on some of what a checkout holds, so each tracked folder is listed here too.

/** Where one checkout of a worktree is. */
export interface Place {
  /** Where its files are now. */
  readonly root: string
  /** Its path in the worktree, and "" for the worktree itself. */
  readonly folder: string
  /** The worktree's own path, and git's entry for it. */
  readonly directory: string
  readonly entry: string
}

export interface Info {
  /** The tracked files that are there. */
  readonly present: IndexFile.Line[]
  readonly others: Untracked.Item[]
  readonly submodules: { readonly item: IndexFile.Line; readonly gitdir: string; readonly head: string | null }[]
}

/** Sets what is in a checkout's tracked folders against its index. */
export const read = Effect.fnUntraced(function* (
  place: Place,
  indexed: readonly IndexFile.Line[],
): Effect.fn.Return<Info> {
  const index = new Map(indexed.map((item) => [item.path, item]))
  const folders = Tree.parents(index.keys())
  const { present, others, submodules }: Info = { present: [], others: [], submodules: [] }
  const queue = [""]
  for (const parent of queue) {
    const children = yield* Effect.promise(() => Tree.children(place.root, parent).catch(() => undefined))
    if (!children) others.push({ name: Tree.under(place.folder, parent), kind: "folder" })
    for (const child of children ?? []) {
      const name = Tree.under(parent, child.name)
      const item = index.get(name)
      const isSubmodule = item?.mode === Trees.GITLINK
      if (name === ".git" || !Tree.isData(child)) continue
      if (child.isDirectory() && (isSubmodule || folders.has(name))) {
        const gitdir = isSubmodule && moduleOf(place, name)
        // One whose repository git cannot read is a folder like any other.
        const known = gitdir && (yield* Effect.orElseSucceed(new Checkout(gitdir).head(), () => undefined))
        if (known) submodules.push({ item, gitdir, head: known.head })
        else queue.push(name)
      } else if (item && !isSubmodule && !child.isDirectory()) present.push(item)
      else others.push(Untracked.item(Tree.under(place.folder, parent), child))
    }
  }
  return { present, others, submodules }
})

/** A submodule's repository, if the worktree's entry holds it. The path to it starts where the files belong. */
function moduleOf({ root, folder, directory, entry }: Place, name: string): string | undefined {
  const dotgit = path.join(root, Bytes.text(name), ".git")
  const pointer = Paths.isDirectory(dotgit) ? undefined : Paths.read(dotgit)?.match(/^gitdir: (.+)$/s)?.[1]
  const gitdir = pointer && Paths.real(path.resolve(directory, Bytes.text(Tree.under(folder, name)), pointer))
  return gitdir && Paths.contains(entry, gitdir) && Paths.exists(path.join(gitdir, "HEAD")) ? gitdir : undefined
}
