export * as Init from "./init.js"

import { Effect } from "effect"
import { mkdirSync, writeFileSync } from "node:fs"
import path from "node:path"
import type { Initialised } from "../../../sdk/rpc.js"
import { Configuration } from "../../configuration.js"
import { attempt, refuse } from "../../error.js"
import { Git } from "../../git/git.js"
import { Host } from "../../host.js"
import { Tools } from "../../inventory/tools.js"
import { Paths } from "../../system/paths.js"

/** Writes an options file from the project's lockfiles and scripts. It runs none of them, and replaces no file. */
export const run = Effect.fn("Worktree.init")(function* (): Host.Steps<Initialised> {
  const { primary } = yield* Host.Service
  const file = path.join(primary, Configuration.FILE)
  const tools = yield* attempt(() => Tools.find(primary))
  const serve = tools.find((tool) => tool.serve)?.serve
  const options = {
    prepare: tools.map(({ install }) => install),
    check: tools.flatMap(({ check }) => check),
    ...(serve && { serve }),
  }
  const text = `${JSON.stringify(options, undefined, 2)}\n`
  if (Paths.exists(file))
    return yield* refuse(
      "taken",
      `${file} exists, and was left as it is.${tools.length > 0 ? ` A new one would have:\n${text.trimEnd()}` : ""}`,
    )
  const ignored = (name: string): Effect.Effect<boolean> =>
    Effect.orElseSucceed(Effect.map(Git.ask(primary, ["check-ignore", "--", name]), Boolean), () => false)
  const secrets = Paths.exists(path.join(primary, ".worktreeinclude"))
    ? []
    : yield* Effect.filter(
        Paths.list(primary).filter((name) => /^\.env(\.|$)/.test(name)),
        ignored,
      )
  yield* attempt(() => (mkdirSync(path.dirname(file), { recursive: true }), writeFileSync(file, text, { flag: "wx" })))
  const notes = [
    ...(tools.length === 0
      ? ["No lockfile that it knows is in the project's root, so fill in the commands yourself."]
      : []),
    ...tools.flatMap(({ doubt }) => doubt ?? []),
    ...(secrets.length > 0
      ? [`To have ${secrets.join(" and ")} copied to each worktree, add that to a file named .worktreeinclude.`]
      : []),
    ...((yield* ignored(Configuration.FILE)) ? ["Git ignores this file, so add it with `git add -f`."] : []),
  ]
  return { path: file, options, notes }
})
