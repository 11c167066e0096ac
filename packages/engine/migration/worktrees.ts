export * as Worktrees from "./worktrees.js"

import { Effect } from "effect"
import { renameSync, rmSync } from "node:fs"
import path from "node:path"
import { Checkout } from "../git/checkout.js"
import { Entry } from "../git/entry.js"
import { Objects } from "../git/objects.js"
import { Repository } from "../git/repository.js"
import type { Host } from "../host.js"
import { Merged } from "../inventory/merged.js"
import { Record } from "../store/record.js"
import { Paths } from "../system/paths.js"
import { Old } from "./old.js"

// What was stored of a worktree in a folder for each kind goes into that worktree's own folder.

/** The record goes last, so that whoever finds it finds the rest. */
const kinds = { pins: "pin.json", ports: "ports.json", preparations: "preparation.json", worktrees: "record.json" }

/** These formats are still read, so each file is only renamed. A damaged one means in its new place what it meant in the old. */
export function move(repository: Repository.Info): void {
  for (const [folder, name] of Object.entries(kinds))
    for (const item of Paths.list(Old.at(repository, folder))) {
      const slug = item.replace(/\.json$/, "")
      if (slug === item || !Record.Slug.safeParse(slug).success) continue
      const to = path.join(Repository.makeFolder(repository, path.join("worktrees", slug)), name)
      // An earlier release that runs after the migration knows nothing of the worktree, and writes it down afresh.
      if (Paths.exists(to)) rmSync(Old.at(repository, folder, item))
      else renameSync(Old.at(repository, folder, item), to)
    }
}

/** 0.2.0 left a worktree where it was when it landed, so its work now begins at the files that it had then. */
export const landed = Effect.fnUntraced(function* (repository: Repository.Info, slug: string): Host.Steps {
  const last = yield* Old.landed.read(repository, slug)
  const record = yield* Record.store.read(repository, slug)
  if (!last || (!record && Record.store.has(repository, slug))) return
  const entry = Entry.list(repository.common).find(({ identity }) => identity === last.entry)
  const git = new Checkout(repository.common)
  const head = entry && (yield* new Checkout(entry.gitdir).head()).head
  const known = (yield* Objects.present(git, [last.head, last.tree, last.commit])).length === 3
  if (record && record.entry === last.entry && !record.start && head && known) {
    const has = (tip: string, commit: string): Host.Step<boolean> =>
      Effect.map(git.ask(["merge-base", "--is-ancestor", commit, tip]), (answer) => answer !== undefined)
    const into = yield* Merged.base(repository, record)
    // If the base lacks that land, to leave its work out of the next would lose it.
    const arrived = yield* Effect.filter(yield* Merged.tips(repository, into, record), (tip) => has(tip, last.commit))
    if (into && arrived.length > 0 && (yield* has(head, last.head)) && !(yield* has(head, last.commit))) {
      yield* Objects.keep(repository, Record.folder(repository, slug), [last.tree], [last.head])
      const from = yield* git.ask(["rev-parse", "--quiet", "--verify", `${last.commit}^`])
      const start = {
        outside: [last.head],
        files: { commit: last.head, tree: last.tree },
        ...(from && { landed: { into, from, to: last.commit } }),
      }
      yield* Record.store.write(repository, slug, { ...record, start }, "synced")
    }
  }
  yield* Old.landed.remove(repository, slug)
})
