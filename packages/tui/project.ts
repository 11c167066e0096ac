export * as Project from "./project.js"

import type { RpcCallOptions, RpcClient } from "@opencode/client"
import type { Plugin } from "@opencode/plugin/tui"
import { type Status, WorktreeRpc } from "../sdk/rpc.js"

/** The project that the terminal is working in, on its server. */
export interface Info {
  /** The root of the terminal's own checkout. */
  readonly here: string
  readonly rpc: RpcClient<typeof WorktreeRpc>
  /** The options for each RPC call. They name the terminal's Location, so a cleanup keeps its worktree. */
  readonly at: RpcCallOptions
  readonly status: Status
  /** Removes a worktree, and returns its branch if that was kept. */
  readonly remove: (directory: string, force: boolean) => Promise<string | undefined>
}

/** Why the server said no. */
export interface Refusal {
  readonly message: string
  readonly forceRequired: boolean
}

/** Asks the server which project the terminal is in now. */
export async function open({ client, data, location }: Plugin.Context): Promise<Info> {
  const at = { location: { directory: (location ?? data.location.default()).directory } }
  const { project } = await client.location.get(at)
  const rpc = client.rpc(WorktreeRpc)
  const status = await rpc.status({}, at)
  const remove: Info["remove"] = async (directory, force) => {
    // The host's route answers with nothing. The event says more, but may come a little later, or not at all.
    const kept = Promise.withResolvers<string | undefined>()
    const stop = rpc.events.on("removed", ({ data: event }) => {
      if (event.directory === directory) kept.resolve(event.keptBranch)
    })
    try {
      await client.worktree.remove({ projectID: project.id, directory, force })
      setTimeout(() => kept.resolve(undefined), 1000)
      return await kept.promise
    } finally {
      stop()
    }
  }
  return { here: project.directory, rpc, at, status, remove }
}

/** Reads what the client threw. An RPC error has its message beside `data`, and a route's has it inside. */
export function refusal(error: unknown): Refusal {
  const { data, message } = Object(error)
  return { message: data?.message ?? message ?? String(error), forceRequired: data?.forceRequired === true }
}
