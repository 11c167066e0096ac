import { Effect } from "effect"
import { refuse } from "../../error.js"
import { Host } from "../../host.js"
import { Target } from "../../inventory/target.js"
import { Land } from "../../operations/land.js"
import { logged } from "../../report.js"
import { homeFor } from "../instance.js"
import { Submodules } from "../provisioning/submodules.js"
import { Commands } from "./commands.js"
import { Preparation } from "./preparation.js"

/** Lands a worktree, with the option `check` run on the result. */
export function land(input: Omit<Land.Input, "check">): Host.Step<Land.Landed> {
  return Host.Service.use(({ options }) => Land.run({ ...input, check: options.check.length > 0 ? check : undefined }))
}

const check = Effect.fnUntraced(function* (target: Target.Info, cwd: string): Host.Steps {
  const { check: commands, hookTimeout: seconds, shell } = (yield* Host.Service).options
  if (Preparation.read(target.repository, target.slug).state === "preparing")
    return yield* refuse("busy", "It is still being prepared, and the check needs that. Try again when it is ready.")
  yield* Submodules.initialise(target.directory, cwd, seconds).pipe(logged("The check runs without submodules"))
  const worktree = yield* Target.payload(yield* Target.describe(target))
  const how = { label: "check", cwd, seconds, shell, env: { OPENCODE_WORKTREE_PATH: cwd }, leaves: "nothing" } as const
  yield* Commands.run(yield* homeFor(target), worktree, how, commands)
})
