export * as Project from "./project.js"

import type { RpcCallOptions, RpcClient } from "@opencode/client"
import type { Plugin } from "@opencode/plugin/tui"
import { WorktreeRpc } from "../sdk/rpc.js"

/** The project that the terminal is working in, on its server. */
export interface Info {
  /** The root of the terminal's own checkout. */
  readonly here: string
  readonly rpc: RpcClient<typeof WorktreeRpc>
  /** The options for each RPC call. They name the terminal's Location, so a cleanup keeps its worktree. */
  readonly at: RpcCallOptions
  readonly remove: (directory: string, force: boolean) => Promise<void>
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
  return {
    here: project.directory,
    rpc: client.rpc(WorktreeRpc),
    at,
    remove: (directory, force) => client.worktree.remove({ projectID: project.id, directory, force }),
  }
}

/** Reads what the client threw. An RPC error has its message beside `data`, and a route's has it inside. */
export function refusal(error: unknown): Refusal {
  const { data, message } = Object(error)
  return { message: data?.message ?? message ?? String(error), forceRequired: data?.forceRequired === true }
}
