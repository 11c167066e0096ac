export * as Cleanup from "./cleanup.js"

import { Say } from "../schema/say.js"
import type { Cleanup as Result } from "../sdk/rpc.js"
import { Notices } from "./notices.js"
import { Progress } from "./progress.js"
import { Scene } from "./scene.js"
import { Screen } from "./screen.js"
import { Words } from "./words.js"

/** A cleanup removes no more worktrees than its question has room to name. */
const AT_ONCE = 25
/** The lines of the question that are not names. */
const OTHER_LINES = 5

/** Shows the merged worktrees and those that `keep` has no room for, and removes them if the user agrees. */
export async function run(scene: Scene.Info): Scene.Outcome {
  const { context } = scene
  const { rpc, at } = scene.project
  const planning = Promise.all([rpc.cleanup({ dryRun: true, merged: true }, at), rpc.cleanup({ dryRun: true }, at)])
  const [merged, old] = await Progress.show(context, "Planning the cleanup", planning)
  const all = [...new Set([...merged.removed, ...old.removed])]
  if (all.length === 0)
    return "There is nothing to clean up. A cleanup removes merged worktrees, and old ones beyond the option keep, unless they are pinned or in use."
  const marked = (directory: string): string =>
    Say.nameOf(directory) +
    (scene.worktrees.some((item) => item.directory === directory && item.dirty) ? " (changes)" : "")
  const group = (label: string, some: string[]): string[] =>
    some.length > 0 ? [`${label}: ${some.map(marked).join(", ")}`] : []
  const isMerged = (directory: string): boolean => merged.removed.includes(directory)
  const names = (some: string[]): string =>
    [
      ...group("Merged", some.filter(isMerged)),
      ...group(
        "Old",
        some.filter((item) => !isMerged(item)),
      ),
    ].join("\n")
  const only = all.slice(0, AT_ONCE)
  const room = Screen.rows(context) - OTHER_LINES
  while (only.length > 1 && Screen.wrap(names(only), Screen.columns(context)).length > room) only.pop()
  const later = all.length > only.length ? ` Clean up again for ${all.length - only.length} more.` : ""
  const stay = old.kept.filter((item) => !all.includes(item.directory)).length
  const preview = `${names(only)}\n\n${stay} will stay.${later} ${Words.DISCARDS}`
  if (!(await Scene.confirm(scene, `Remove ${only.length} of the worktrees?`, preview, "clean up"))) return undefined
  const clean = async (): Promise<string> => {
    // Each goes only for the reason that was shown. The old ones are first: with the merged ones gone,
    // `keep` would have room for some of them.
    const results: Result[] = []
    for (const merged of [false, true]) {
      const some = only.filter((directory) => isMerged(directory) === merged)
      if (some.length > 0) results.push(await rpc.cleanup({ only: some, merged }, at))
    }
    return summary(only, results)
  }
  return Scene.work(scene, "Cleaning up", () => Notices.expecting(only, clean))
}

function summary(named: readonly string[], results: readonly Result[]): string {
  const removed = results.flatMap((result) => result.removed)
  const kept = results.flatMap((result) => result.kept)
  const failed = new Set(kept.flatMap((item) => (item.error ? `${Say.nameOf(item.directory)}: ${item.error}` : [])))
  const told = [...removed, ...kept.flatMap((item) => (item.error ? item.directory : []))]
  const spared = named.filter(
    (directory) => !told.includes(directory) && kept.some((item) => item.directory === directory),
  )
  const back = removed.length > 0 ? ' To get back any work they held, choose "Restore a snapshot".' : ""
  return [
    `Removed ${removed.length} of the worktrees.${back}`,
    ...(spared.length > 0
      ? [`These stay, as they have changed or are in use:\n${Say.lines(spared.map(Say.nameOf))}`]
      : []),
    ...(failed.size > 0 ? [`These could not be removed:\n${Say.lines([...failed])}`] : []),
  ].join("\n\n")
}
