export * as Tracked from "./tracked.js"

import { Effect } from "effect"
import { lstatSync, type Stats } from "node:fs"
import { attempt, type LifecycleError } from "../error.js"
import type { Checkout } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import type { Status } from "../git/status.js"
import { Bytes } from "../system/bytes.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"
import { Compare } from "./compare.js"

// "Unchanged" from git does not mean that it can give a file back byte for byte. A filter may drop lines, line endings
// are converted, and git does not look at a file that is marked assume-unchanged or skip-worktree.

const COMPARED_BYTES = 256 * 1024 * 1024
const rewriting = ["filter", "ident", "working-tree-encoding"]

/** What decides how git converts a checkout's files. */
export interface Rules {
  readonly attributes: ReadonlyMap<string, ReadonlyMap<string, string>>
  readonly settings: ReadonlyMap<string, string>
  readonly ruleFiles: readonly string[]
}

/** Asks git for the rules of the files in an index. */
export const rules = Effect.fnUntraced(function* (
  checkout: Checkout,
  index: readonly IndexFile.Line[],
): Effect.fn.Return<Rules, LifecycleError> {
  const names = index.flatMap((item) => (item.flag === "H" ? item.path : []))
  const [attributes, settings] = yield* Effect.all([checkout.attributes(names), checkout.settings()], {
    concurrency: 2,
  })
  const ruleFiles = index.map((item) => item.path).filter((name) => /(^|\/)\.gitattributes$/.test(name))
  return { attributes, settings, ruleFiles }
})

/** Those of some unchanged files that git may not be able to give back. `checkedOut` is when git wrote them all. */
export const doubtful = Effect.fnUntraced(function* (
  checkout: Checkout,
  status: Status.Info,
  { attributes, settings, ruleFiles }: Rules,
  unchanged: readonly IndexFile.Line[],
  checkedOut = 0,
): Effect.fn.Return<string[], LifecycleError> {
  const { root } = checkout
  // Only the index holds a staged file's object, and nothing has shown that it can be read.
  const staged = new Set(status.staged.map((change) => change.name))
  const { hidden = [], seen = [] } = Object.groupBy(unchanged, (item) =>
    item.flag === "H" && !staged.has(item.path) && !status.warning ? "seen" : "hidden",
  )
  // Under rules that have changed since, git would write an untouched file differently.
  const newRules = checkedOut > 0 && ruleFiles.some((name) => (stat(root, name)?.ctimeMs ?? 0) > checkedOut)
  const autocrlf = yield* checkout.enabled("core.autocrlf")
  const writesCrlf = autocrlf
    ? settings.get("core.autocrlf")?.toLowerCase() !== "input"
    : settings.get("core.eol")?.toLowerCase() === "crlf" || process.platform === "win32"

  const has = (item: IndexFile.Line, ...wanted: string[]): boolean =>
    wanted.some((name) => attributes.get(item.path)?.has(name))
  const converted = seen.filter((item) => newRules || autocrlf || has(item, ...rewriting, "text", "eol", "crlf"))
  const touched = yield* attempt(() =>
    Tree.filter(converted, (item) => newRules || (stat(root, item.path)?.ctimeMs ?? 0) >= checkedOut),
  )
  const { rewritten = [], normalised = [] } = Object.groupBy(touched, (item) =>
    writesCrlf || has(item, ...rewriting) || attributes.get(item.path)?.get("eol") === "crlf"
      ? "rewritten"
      : "normalised",
  )
  return [hidden, rewritten, yield* shortened(checkout, normalised)].flat().map((item) => item.path)
})

/** Whether git writes each of these files exactly as it is. It does so into `scratch`. */
export const givesBack = Effect.fnUntraced(
  function* (checkout: Checkout, names: readonly string[], scratch: string): Effect.fn.Return<boolean, LifecycleError> {
    let bytes = 0
    yield* attempt(() => Tree.filter(names, (name) => (bytes += stat(checkout.root, name)?.size ?? 0) > 0))
    if (bytes > COMPARED_BYTES) return false
    const flags = [yield* IndexFile.prefix(scratch), "--ignore-skip-worktree-bits", "-z", "--stdin"]
    // A filter may go to the network.
    yield* checkout.git(["checkout-index", ...flags], { ...Bytes.input(names), seconds: 30, group: true })
    return yield* attempt(() => Compare.every(names, (name) => Compare.same(checkout.root, scratch, name)))
  },
  (effect, _checkout, _names, scratch) =>
    effect.pipe(
      Effect.orElseSucceed(() => false),
      Effect.ensuring(Effect.ignore(destroy(scratch))),
    ),
)

/** Where git only takes carriage returns out, a file differs from its blob exactly when their sizes do. */
const shortened = Effect.fnUntraced(function* (
  checkout: Checkout,
  items: readonly IndexFile.Line[],
): Effect.fn.Return<IndexFile.Line[], LifecycleError> {
  if (items.length === 0) return []
  const input = items.map((item) => `${item.object}\n`).join("")
  const printed = yield* checkout.git(["cat-file", "--batch-check=%(objectsize)"], { input })
  const sizes = printed.split("\n").values()
  return yield* attempt(() =>
    Tree.filter(items, (item) => Number(sizes.next().value) !== stat(checkout.root, item.path)?.size),
  )
})

function stat(root: string, name: string): Stats | undefined {
  return Paths.orMissing(() => lstatSync(Bytes.file(root, name)))
}
