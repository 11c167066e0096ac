export * as Status from "./status.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Bytes } from "../system/bytes.js"
import type { Checkout } from "./checkout.js"
import { Git } from "./git.js"
import { Trees } from "./trees.js"

/** What git says of one checkout. Paths are in the form of `Bytes`. */
export interface Info {
  /** The `# branch.NAME` lines, by name. */
  readonly branch: Map<string, string>
  /** How the index differs from HEAD. */
  readonly staged: Trees.Change[]
  /** Tracked files and symlinks that differ from the index. */
  readonly edited: string[]
  /** Those of them that `git add -N` has only announced. */
  readonly announced: string[]
  readonly deleted: string[]
  readonly submodules: string[]
  readonly unmerged: string[]
  /** In these two, a folder has a slash at its end. */
  readonly untracked: string[]
  readonly ignored: string[]
  /** What git complained of. It goes on past a file that it cannot look at, and calls that unchanged. */
  readonly warning: string
}

const settings = ["fsmonitor=false", "untrackedCache=false", "trustctime=true", "checkStat=default"]
/** Arguments that override every setting that could hide a change. */
export const strict = settings.flatMap((setting) => ["-c", `core.${setting}`])

const depths = {
  /** Enough to show: an untracked folder is one item. */
  brief: ["-c", "core.fsmonitor=false", "status", "--untracked-files=normal", "--ignore-submodules=none"],
  /** Every change. */
  work: [...strict, "status", "--untracked-files=all", "--ignore-submodules=none"],
  /** Every file that is not as the index has it, apart from those in submodules. */
  everything: [...strict, "status", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty"],
}

export interface Options {
  /** Whether to fill in `branch`. */
  readonly branch?: boolean | undefined
  /** A copy of the index, to read in its place. */
  readonly index?: string | undefined
}

/** Reads the status of a checkout. */
export const read = Effect.fnUntraced(function* (
  checkout: Checkout,
  depth: keyof typeof depths,
  { branch, index: copy }: Options = {},
): Effect.fn.Return<Info, LifecycleError> {
  const args = [...depths[depth], "--porcelain=v2", "-z", "--no-renames", ...(branch ? ["--branch"] : [])]
  const result = yield* checkout.exec(args, { encoding: "latin1", env: copy ? { GIT_INDEX_FILE: copy } : {} })
  if (result.code !== 0) return yield* Git.failed(checkout.root, args, result)
  const info = { ...blank(), warning: result.stderr.trim() }
  for (const line of Git.split(result.stdout)) {
    const [kind, state = "", ...fields] = line.split(" ")
    if (kind === "#") info.branch.set(state.replace("branch.", ""), Bytes.text(fields.join(" ")))
    else if (kind === "!") info.ignored.push(line.slice(2))
    else if (kind === "?") info.untracked.push(line.slice(2))
    else if (kind === "u") {
      const name = fields.slice(8).join(" ")
      info.unmerged.push(name)
      if (fields[4] !== Trees.GITLINK) info[fields[4] === Trees.ABSENT ? "deleted" : "edited"].push(name)
    } else if (kind === "1") {
      const [, headMode, indexMode, mode, head, index] = fields
      const name = fields.slice(6).join(" ")
      if (state[0] !== ".")
        info.staged.push({ name, from: Trees.item(headMode, head), to: Trees.item(indexMode, index) })
      if (state[1] === "A" && mode !== Trees.GITLINK) info.announced.push(name)
      if (state[1] !== ".")
        info[mode === Trees.GITLINK ? "submodules" : mode === Trees.ABSENT ? "deleted" : "edited"].push(name)
    }
  }
  return info
})

/** Every path that is staged, changed or untracked. */
export function changed({ staged, edited, deleted, submodules, unmerged, untracked }: Info): string[] {
  const all = [staged.map((change) => change.name), edited, deleted, submodules, unmerged, untracked].flat()
  return Array.from(new Set(all)).toSorted()
}

/** The status of a folder that git knows nothing of. */
export function blank(): Info {
  const lists = { staged: [], edited: [], deleted: [], submodules: [], unmerged: [], untracked: [], ignored: [] }
  return { branch: new Map(), warning: "", announced: [], ...lists }
}
