export * as Exposed from "./exposed.js"

import { Effect } from "effect"
import path from "node:path"
import { attempt, type LifecycleError, some } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import { Status } from "../git/status.js"
import { Submodule } from "../git/submodule.js"
import { Trees } from "../git/trees.js"
import { Disposable } from "../inventory/disposable.js"
import { Compare } from "../snapshot/compare.js"
import { Kept } from "../store/kept.js"
import { Bytes } from "../system/bytes.js"
import { destroy } from "../system/destroy.js"
import { Tree } from "../system/tree.js"
import { RefStep } from "../transaction/ref-step.js"
import { Copies } from "./copies.js"

// The work that a command may destroy, besides a worktree's own changed files. None of it is ever put back: a password
// in an ignored file may be new, and a submodule may have gone. Names are in the form of `Bytes`.

/** An ignored file or folder that is larger is taken for a tool's. */
const IGNORED = { bytes: 5 * 1024 ** 2, items: 1000 }

export interface Info extends Pick<Kept.Info, "staged" | "heads"> {
  /** The changes in submodules, and perhaps ignored files and those of other repositories inside. */
  readonly files: readonly string[]
}

export const NONE: Info = { files: [], staged: [], heads: [] }

/** `status` has the ignored files too, and the branch if the worktree's own commit is to be guarded. */
export const read = Effect.fnUntraced(function* (
  place: Disposable.Place,
  own: Checkout,
  status: Status.Info,
  ignored: boolean,
): Effect.fn.Return<Info, LifecycleError> {
  const whole = (found: Status.Info): string[] => [
    ...found.ignored,
    ...found.untracked.filter((name) => name.endsWith("/")),
  ]
  const [changes, tops] = [[] as string[][], [whole(status)]]
  const headOf = ({ gitdir, root }: Checkout, { branch }: Status.Info, usual?: string): Info["heads"] => {
    const head = branch.get("oid")
    return head && head !== usual && head !== "(initial)" ? [{ gitdir, root, head }] : []
  }
  const heads = [...headOf(own, status)]
  const folders = [""]
  // In a submodule that git cannot read, no git command can discard anything.
  for (const parent of folders)
    for (const { folder, commit } of yield* Effect.orElseSucceed(
      Submodule.list(path.join(place.root, parent)),
      () => [],
    )) {
      const name = Tree.under(parent, folder)
      const checkout = Checkout.at(path.join(place.root, name))
      if (!checkout) continue
      const reading = Status.read(checkout, "everything", { branch: true })
      const inner = yield* Effect.orElseSucceed(reading, Status.blank)
      const outer = (names: string[]): string[] => names.map((item) => Tree.under(Bytes.of(name), item))
      const byTools = Disposable.holding(place, outer(inner.untracked))
      folders.push(name)
      changes.push(outer(Status.changed(inner)).filter((item) => !byTools.has(item)))
      tops.push(outer(whole(inner)))
      heads.push(...headOf(checkout, inner, commit))
    }
  const files = yield* Copies.files(place.root, changes.flat())
  yield* attempt(async () => {
    for (const top of ignored ? tops.flat() : [])
      for (const name of await small(place, top.replace(/\/$/, "")))
        if (!(await Compare.every([name], () => Compare.provisioned(place, name)))) files.push(name)
  })
  const unstaged = new Set([...status.edited, ...status.deleted])
  return {
    files,
    heads,
    staged: status.staged.flatMap(({ name, to }) => (to && unstaged.has(name) ? { name, to } : [])),
  }
})

/** Saves what git had before a command and has no longer. `say` takes what the person should know. */
export const rescue = Effect.fnUntraced(function* (
  copies: Copies.Info,
  say: (note: string) => void,
): Effect.fn.Return<void, LifecycleError> {
  const { directory, command, staged, heads } = copies.run
  const checkout = Checkout.at(directory)
  if (!checkout) return
  const index = staged.length > 0 ? yield* IndexFile.byPath(checkout) : undefined
  const gone = staged.filter(({ name, to }) => !Trees.same(index?.get(name)?.[0], to))
  if (gone.length > 0) {
    const [folder, draft] = [Kept.folder(copies, "staged"), Kept.folder(copies, "index")]
    yield* IndexFile.render(checkout, draft, gone, folder)
    yield* destroy(draft)
    const names = gone.map(({ name }) => Bytes.text(name))
    say(`The index changed for ${some(names, 20)} while \`${command}\` ran. What was staged is in ${folder}.`)
  }
  for (const { gitdir, root, head } of heads) {
    const now = Checkout.at(root) && (yield* new Checkout(gitdir, root).head()).head
    if (now === head) continue
    // A submodule's settings name its folder, which may have gone.
    const [git, branch] = [new Checkout(gitdir), `rescued-${head.slice(0, 12)}`]
    const held = ["--branches", "--remotes", ...(now ? [now] : [])]
    if (!(yield* git.git(["rev-list", "--max-count=1", head, "--not", ...held, "--"]))) continue
    yield* git.git([...(yield* git.withoutHooks()), "update-ref", RefStep.nameOf(branch), head])
    const which = root === directory ? "The worktree" : `The submodule ${path.relative(directory, root)}`
    say(`${which} left its commit while \`${command}\` ran. The branch ${branch} there has that commit.`)
  }
})

/** The files at or under an ignored name, or none if they are many or large. */
async function small({ root, disposable }: Disposable.Place, top: string): Promise<string[]> {
  const queue = [top]
  const found: string[] = []
  let bytes = 0
  for (const name of queue) {
    const stats = await Tree.stat(root, name).catch(() => undefined)
    if (!stats || !Tree.isData(stats)) continue
    if (!stats.isDirectory()) found.push(name)
    else if (!disposable(root, name))
      for (const child of await Tree.children(root, name).catch(() => [])) queue.push(Tree.under(name, child.name))
    bytes += stats.isFile() ? stats.size : 0
    if (bytes > IGNORED.bytes || queue.length > IGNORED.items) return []
  }
  return found
}
