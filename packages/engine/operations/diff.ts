export * as Diff from "./diff.js"

import { Effect } from "effect"
import type { Difference } from "../../sdk/rpc.js"
import { refuse } from "../error.js"
import { Trees } from "../git/trees.js"
import type { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Merged } from "../inventory/merged.js"
import { Target } from "../inventory/target.js"
import { Bytes } from "../system/bytes.js"
import { Transaction } from "../transaction/transaction.js"
import { Work } from "../work/work.js"

/** A worktree's work, as two trees that git can compare. It changes nothing, and waits for nobody. */
export const run = Effect.fn("Worktree.diff")(function* (directory: string): Host.Steps<Difference> {
  const target = yield* Lookup.resolve(directory)
  const { repository, record } = target
  if (Target.state(target) !== "live") return yield* refuse("missing", `${directory} is no longer there.`)
  const [tip] = yield* Merged.baseTips(repository, record)
  const { head } = yield* Target.describe(target)
  const { value: work } = yield* Transaction.run({ kind: "diff", repository }, (tx) =>
    Work.read(tx, target, tip ?? record?.start?.outside[0] ?? head ?? ""),
  )
  return {
    from: work.start.files,
    to: work.tree,
    files: Work.files(yield* Trees.diff(work.checkout, work.start.files, work.tree)),
    left: work.left.map(Bytes.text),
    review: [...work.review.keys()].map(Bytes.text),
  }
})
