export * as Blobs from "./blobs.js"

import { Effect } from "effect"
import { type LifecycleError, refuse } from "../error.js"
import type { Checkout } from "./checkout.js"

// Reads many files' contents with few calls of git, and with little in memory at a time.

const LARGE = 20 * 2 ** 20
const BATCH = 2 ** 20

/** Gives `use` the bytes of those objects that are files of up to 20 MiB, until it has had `enough`. */
export const each = Effect.fnUntraced(function* (
  checkout: Checkout,
  objects: Iterable<string>,
  use: (object: string, text: string) => void,
  enough: () => boolean = () => false,
): Effect.fn.Return<void, LifecycleError> {
  const asked = [...new Set(objects)]
  if (asked.length === 0) return
  const listed = yield* checkout.git(["cat-file", "--batch-check"], { input: `${asked.join("\n")}\n` })
  const [, missing] = listed.match(/^(\w+) missing$/m) ?? []
  if (missing)
    return yield* refuse("git", `Git lacks the object ${missing}. Run \`git fsck\` in ${checkout.root}, and try again.`)
  const blobs = Array.from(listed.matchAll(/^(\w+) blob (\d+)$/gm), ([, id = "", size]) => ({ id, size: Number(size) }))
  const small = blobs.filter(({ size }) => size <= LARGE)
  let total = 0
  const batches = Map.groupBy(small, ({ size }) => Math.floor((total += size) / BATCH))
  for (const batch of batches.values()) {
    if (enough()) return
    const input = batch.map(({ id }) => `${id}\n`).join("")
    const printed = yield* checkout.raw(["cat-file", "--batch"], { input, encoding: "latin1" })
    let at = 0
    for (const { id, size } of batch) {
      at = printed.indexOf("\n", at) + 1
      use(id, printed.slice(at, at + size))
      at += size + 1
    }
  }
})
