export * as Returned from "./returned.js"

import { Effect } from "effect"
import { z } from "zod"
import { attempt } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Status } from "../git/status.js"
import { Host } from "../host.js"
import { Disposable } from "../inventory/disposable.js"
import type { Journal } from "../store/journal.js"
import { Store } from "../store/store.js"
import { Print } from "../system/print.js"

// A worktree as an undo has brought it back. Undoing that undo removes it again, which must not take later work along.

/** Its commit, and for each path with a change, the prints of the file and of what is staged. */
const Info = z.object({ head: z.string(), changes: z.array(z.tuple([z.string(), z.string()])) })
type Info = z.infer<typeof Info>

const store = Store.files("operations/*/returned.json", Info)

export function note({ repository, id }: Journal.Key, root: string): Host.Step {
  return Effect.flatMap(read(root), (info) => store.write(repository, id, info))
}

/** Whether its commit is another by now, and the paths that have changed, in the form of `Bytes`. */
export const since = Effect.fnUntraced(function* (
  { repository, id }: Journal.Key,
  root: string,
): Host.Steps<{ readonly moved: boolean; readonly names: string[] }> {
  const then = yield* store.read(repository, id)
  if (!then) return { moved: false, names: [] }
  const now = yield* read(root)
  const [before, after] = [new Map(then.changes), new Map(now.changes)]
  const names = [...new Set([...before.keys(), ...after.keys()])].filter((name) => before.get(name) !== after.get(name))
  return { moved: now.head !== then.head, names }
})

const read = Effect.fnUntraced(function* (root: string): Host.Steps<Info> {
  const status = yield* Status.read(yield* Checkout.open(root), "work", { branch: true })
  const disposable = Disposable.rule((yield* Host.Service).options.disposable)
  const byTools = Disposable.holding({ root, disposable }, status.untracked)
  const names = Status.changed(status).filter((name) => !byTools.has(name))
  const prints = yield* attempt(() => Print.readable(root, names))
  const staged = new Map(status.staged.map(({ name, to }) => [name, to ? Print.ofBlob(to) : Print.NONE]))
  const changes = names.map((name): [string, string] => [name, `${prints.get(name)} ${staged.get(name)}`])
  return { head: status.branch.get("oid") ?? "", changes }
})
