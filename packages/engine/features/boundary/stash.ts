export * as Stash from "./stash.js"

import { Effect } from "effect"
import { statSync } from "node:fs"
import path from "node:path"
import { Checkout } from "../../git/checkout.js"
import { Reflog } from "../../git/reflog.js"
import { Status } from "../../git/status.js"
import type { Here } from "../../inventory/here.js"

// Git does not note which checkout a stash came from, only its branch and its time.

/** Files are dated by a coarser clock than git's, which can be a little behind it. */
const LAG_MILLIS = 20

/** Whether a `git stash` command would take an entry that may be another checkout's. `pushed` says that a push comes first. */
export const foreign = Effect.fnUntraced(
  function* ({ repository, entry }: Here.Info, verb: string, words: readonly string[], pushed: boolean) {
    const checkout = new Checkout(entry.gitdir, entry.directory)
    const all = (yield* Reflog.read(repository.common, "refs/stash")).toReversed()
    if (all.length === 0) return false
    // With nothing to stash, a push adds no entry, and the pop after it takes somebody else's.
    const added = pushed && Status.changed({ ...(yield* Status.read(checkout, "brief")), untracked: [] }).length > 0
    const named = words.filter((word) => !word.startsWith("-") && !/[<>]/.test(word))[verb === "branch" ? 1 : 0] ?? "0"
    const number = named.match(/^(?:stash@\{)?(\d{1,4})\}?$/)?.[1]
    if (verb !== "clear" && number === undefined) return true
    const taken = verb === "clear" ? all : all.filter((_, at) => at === Number(number) - Number(added))

    const [{ branch }, moves] = [yield* checkout.head(), yield* Reflog.read(entry.gitdir)]
    // A push ends with a reset, which leaves its time in the checkout that made it.
    const resets = [
      ...moves.flatMap(({ subject, time }) => (subject === "reset: moving to HEAD" ? time : [])),
      statSync(path.join(entry.gitdir, "ORIG_HEAD"), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    ]
    const own = ({ subject, time }: Reflog.Move): boolean => {
      const label = subject.match(/^(?:WIP on|On) ([^:]*):/)?.[1]
      return (
        label === branch ||
        (label === "(no branch)" && resets.some((reset) => reset >= time - LAG_MILLIS && reset - time < 2000))
      )
    }
    return !taken.every(own)
  },
  Effect.orElseSucceed(() => true),
)
