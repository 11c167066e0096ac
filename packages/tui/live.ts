export * as Live from "./live.js"

import type { Listed } from "../sdk/rpc.js"
import type { Scene } from "./scene.js"
import { Signal } from "./signal.js"

// The open list. It starts with what the server has recorded, which takes no git. The worktrees in view are read
// next, and then the rest, a batch at a time, so that no answer takes long however many there are.

const BATCH = 25

/** A worktree of the open list. One that is `removed` keeps its line, or the cursor would slip to another. */
export type Shown = Listed & { readonly removed?: true }

export interface Info {
  readonly get: () => readonly Shown[]
  readonly stop: () => void
}

/** Whether git has not been asked about it yet. */
export function unread({ dirty, diagnostic, removed }: Shown): boolean {
  return dirty === null && !diagnostic && !removed
}

/** Keeps a scene's worktrees up to date. `inView` gives the paths of those on the screen. */
export function watch({ context, project, outside, worktrees }: Scene.Info, inView: () => readonly string[]): Info {
  // The one that was read longest ago comes first.
  const known = new Map<string, Shown>(worktrees.map((item) => [item.directory, item]))
  const shown = Signal.make<readonly Shown[]>(context, "worktrees", worktrees)
  let stopped = false
  const show = (): void => {
    if (!stopped) shown.set([...known.values()].toSorted((a, b) => a.directory.localeCompare(b.directory)))
  }
  const among = (directories: Iterable<string>, wanted: (item: Shown) => boolean): string[] =>
    [...directories].filter((directory) => known.has(directory) && wanted(known.get(directory)!))
  const present = (item: Shown): boolean => !item.removed

  const read = async (only: string[]): Promise<void> => {
    if (stopped || only.length === 0) return
    // The terminal's own worktree may be removed while the list is open.
    const answer = (await project.rpc.list({ only, work: true }, outside)).worktrees
    for (const directory of only) {
      const now: Shown = answer.find((item) => item.directory === directory) ?? {
        ...known.get(directory)!,
        removed: true,
      }
      known.delete(directory)
      known.set(directory, now)
    }
    show()
  }
  const recorded = async (): Promise<void> => {
    const answer = (await project.rpc.list({ quick: true }, outside)).worktrees
    const there = new Set(answer.map(({ directory }) => directory))
    for (const [directory, item] of known) if (!there.has(directory)) known.set(directory, { ...item, removed: true })
    for (const item of answer) {
      const last = known.get(item.directory)
      const { activity, state, operation, title } = item
      known.set(item.directory, last && present(last) ? { ...last, activity, state, operation, title } : item)
    }
    show()
  }
  const fill = async (): Promise<void> => {
    // Who is waiting may change while many are being read.
    for (const end = Date.now() + 3000; Date.now() < end;) {
      const first = among(inView(), unread)
      const only = first.length > 0 ? first : among(known.keys(), unread).slice(0, BATCH)
      if (stopped || only.length === 0) return
      await read(only)
    }
    await recorded()
    return stopped ? undefined : fill()
  }

  let stopPolling: (() => void) | undefined
  // The host has drawn the list by the next tick, so `inView` is known then.
  void Promise.resolve()
    .then(fill)
    .catch(() => undefined)
    .then(() => {
      if (stopped) return
      stopPolling = Signal.poll(async () => {
        await recorded()
        await read([...new Set([...among(inView(), present), ...among(known.keys(), present).slice(0, BATCH)])])
      })
    })
  return {
    get: shown.get,
    stop: () => {
      stopped = true
      stopPolling?.()
    },
  }
}
