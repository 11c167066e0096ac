export * as Health from "./health.js"

import { Effect } from "effect"
import { rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Git } from "../git/git.js"
import { Objects } from "../git/objects.js"
import type { Repository } from "../git/repository.js"
import { Journal } from "../store/journal.js"
import { Manifest } from "../store/manifest.js"
import { Paths } from "../system/paths.js"

// One ref that leads to a lost object stops `git fetch`, `gc` and `log --all` for the whole repository.

/** Mends or deletes each of our refs whose objects cannot all be read, as after a power cut. */
export const check = Effect.fnUntraced(function* (repository: Repository.Info): Effect.fn.Return<void, LifecycleError> {
  const loose = Paths.list(path.join(repository.common, Manifest.NAMESPACE))
  if (loose.length === 0 && !(yield* Manifest.store.all(repository)).some(({ work }) => work)) return
  const git = new Checkout(repository.common)
  const listed = Git.split(
    (yield* git.exec(["for-each-ref", "--format=%(refname:lstrip=3)", Manifest.NAMESPACE])).stdout,
    "\n",
  )
  const ids = Array.from(new Set([...loose, ...listed])).filter(
    (id) => Journal.ID.safeParse(id).success && !Paths.exists(Journal.pendingFile({ repository, id })),
  )
  if (ids.length === 0 || (yield* Objects.sound(repository, ids.map(Manifest.ref)))) return
  // If the repository's own refs are damaged, that is not the snapshots' fault.
  if ((yield* git.exec(["rev-list", "--no-walk", "--quiet", "--branches", "--tags", "--remotes"])).code !== 0) return
  for (const id of ids) {
    if (yield* Objects.sound(repository, [Manifest.ref(id)])) continue
    // Git will not delete a ref whose own file is damaged.
    yield* attempt(() => rm(path.join(repository.common, Manifest.ref(id)), { force: true }))
    yield* git.git([...(yield* git.withoutHooks()), "update-ref", "-d", Manifest.ref(id)])
    const manifest = yield* Manifest.store.read(repository, id)
    if (manifest) yield* load(repository, manifest)
  }
})

/** Gives git a snapshot's objects, and tells whether it now has them all. */
export const load = Effect.fnUntraced(function* (
  repository: Repository.Info,
  manifest: Manifest.Info,
): Effect.fn.Return<boolean, LifecycleError> {
  const { id, record, tips } = manifest
  yield* Objects.load(repository, Journal.folder({ repository, id }))
  const sound = yield* Objects.sound(repository, [...tips, ...(record.entry && record.head ? [record.head] : [])])
  if (sound === Boolean(manifest.broken)) yield* Manifest.store.write(repository, id, { ...manifest, broken: !sound })
  if (!sound) yield* Effect.logWarning(describe(id))
  return sound
})

/** What is wrong with a repository's snapshots. */
export function problems(repository: Repository.Info): string[] {
  return Journal.ids(repository, "operations").flatMap((id) => {
    const key = { repository, id }
    if (Manifest.store.peek(repository, id)?.broken) return describe(id)
    if (Paths.closed(Journal.folder(key, "journal")) || Paths.exists(Journal.pendingFile(key))) return []
    return Paths.exists(Journal.folder(key, "files")) && !Paths.exists(Journal.folder(key, "journal"))
      ? `${Journal.folder(key, "files")} holds files that an operation took before a power cut. ` +
          "They are left as they are. Take what you need, and delete the folder."
      : []
  })
}

function describe(id: string): string {
  return (
    `Snapshot ${id} is broken: git cannot read all of its commits and staged files. ` +
    "`restore` still brings back its other files, and `discard` deletes it."
  )
}
