export * as Include from "./include.js"

import { Effect } from "effect"
import path from "node:path"
import { attempt, type LifecycleError, messageOf, some } from "../../error.js"
import { Git } from "../../git/git.js"
import { WorktreeInclude } from "../../git/worktreeinclude.js"
import { Disposable } from "../../inventory/disposable.js"
import { Primary } from "../../inventory/primary.js"
import { Bytes } from "../../system/bytes.js"
import { Paths } from "../../system/paths.js"
import { Tree } from "../../system/tree.js"
import { LeftOut } from "../../transaction/left-out.js"
import type { Worktrees } from "../../../sdk/effect.js"
import { homeOf, type Instance } from "../instance.js"
import { Transplant } from "./transplant.js"

const NAMED = 20

/** Copies what `.worktreeinclude` names, and git's hooks if they are ignored, into each new or reset worktree. */
export const attach = Effect.fnUntraced(function* (tree: Worktrees, instance: Instance): Effect.fn.Return<void> {
  for (const name of ["create.after", "reset.after"] as const)
    yield* tree.hook(name, (worktree) =>
      Effect.flatMap(Effect.all([homeOf(instance, worktree), instance.options]), ([{ source }, options]) =>
        copy(source, worktree.directory, Disposable.rule(options.disposable)),
      ),
    )
})

/** Copies the source's files that both match and are ignored. Nothing that is in the worktree is overwritten. */
const copy = Effect.fn("Worktree.include")(function* (
  source: string,
  directory: string,
  disposable: Disposable.Rule,
): Effect.fn.Return<void, LifecycleError> {
  if (Primary.isBareRoot(source)) return
  const patterns = [...(yield* WorktreeInclude.patterns(source)), ...(yield* hooks(source))]
  if (patterns.length === 0) return
  const matcher = WorktreeInclude.matcher(patterns)
  // Git does not enter an ignored folder here. It lists one that holds only ignored files together with those files.
  const ignored = yield* Git.excluded(source, "--exclude-standard", "--directory")
  const problems: string[] = []
  const report = (name: string, why: string): void => void problems.push(`${JSON.stringify(Bytes.text(name))}: ${why}`)
  const transplant = Transplant.between(source, directory, report)

  const visit = async (name: string): Promise<void> => {
    if (matcher.matches(Bytes.text(name))) return transplant.copy(name.replace(/\/$/, ""))
    if (!name.endsWith("/")) return
    if (disposable(source, name) && !matcher.leadsThrough(Bytes.text(name))) return
    const children = await Tree.children(source, name).catch((error: unknown) => (report(name, messageOf(error)), []))
    // Another repository, or another worktree.
    if (children.some((child) => child.name === ".git")) return
    for (const child of children) await visit(name + child.name + (child.isDirectory() ? "/" : ""))
  }
  let folder: string | undefined
  for (const name of ignored) {
    if (folder && name.startsWith(folder)) continue
    folder = name.endsWith("/") ? name : undefined
    yield* attempt(() => visit(name))
  }
  transplant.checkLinks()
  if (problems.length > 0)
    yield* LeftOut.report(directory, `Not copied from ${source} to ${directory}: ${some(problems, NAMED)}`)
})

/** With `core.hooksPath` in an ignored folder, as husky has it, a worktree's commits would go unchecked. */
const hooks = Effect.fnUntraced(function* (source: string): Effect.fn.Return<string[], LifecycleError> {
  const folder = yield* Git.ask(source, ["config", "--type=path", "core.hooksPath"])
  if (!folder || path.isAbsolute(folder)) return []
  const relative = path.relative(source, path.resolve(source, folder))
  if (relative === "" || !Paths.contains(source, path.resolve(source, folder))) return []
  return [`/${relative.replaceAll(path.sep, "/").replace(/[*?[\\]/g, "\\$&")}`]
})
