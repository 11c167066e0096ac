export * as Strays from "./strays.js"

import { Effect } from "effect"
import type { LifecycleError } from "../../error.js"
import { Clients } from "../../process/clients.js"
import { Eviction } from "../../process/eviction.js"
import { Groups } from "../../process/groups.js"
import { Processes } from "../../process/processes.js"
import type { Worktrees } from "../../../sdk/effect.js"
import type { Instance } from "../instance.js"

/** Deals with the processes that OpenCode does not own but that work inside a worktree, such as a dev server. */
export function attach(tree: Worktrees, instance: Instance): Effect.Effect<void> {
  return tree.hook("remove.evicted", ({ directory }) =>
    Effect.flatMap(instance.options, (options) => handle(directory, options.stopProcesses)),
  )
}

const handle = Effect.fnUntraced(function* (directory: string, stop: boolean): Effect.fn.Return<void, LifecycleError> {
  // Eviction has seen to the server's children, and whatever started the server is not ours to stop.
  const strays = (yield* Processes.inside(directory)).filter(
    (item) => item.parent !== process.pid && item.pid !== process.ppid,
  )
  const asking = Clients.among(stop ? strays.map((item) => item.pid) : [])
  // What our own commands left always goes. One with a terminal is somebody's shell or editor.
  const spared = strays.filter((item) => !Groups.lingers(item) && (!stop || item.terminal || asking.has(item.pid)))
  const stopping = strays.filter((item) => !spared.includes(item))
  if (spared.length > 0)
    yield* Effect.logWarning(
      `Still working inside ${directory}: ${Processes.names(spared)}. The option stopProcesses ends those that have no terminal and no connection to this server.`,
    )
  if (stopping.length === 0) return
  yield* Effect.logInfo(`Stopping what works inside ${directory}: ${Processes.names(stopping)}`)
  const left = yield* Processes.stop(
    stopping.map((item) => item.pid),
    { kill: true },
  )
  if (left.length > 0) return yield* Eviction.stuck(directory, `process ${left.join(", ")} cannot be stopped`)
})
