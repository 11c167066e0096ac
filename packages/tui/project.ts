export * as Project from "./project.js"

import type { RpcCallOptions, RpcClient } from "@opencode/client"
import type { Plugin } from "@opencode/plugin/tui"
import { existsSync } from "node:fs"
import { type Status, WorktreeRpc } from "../sdk/rpc.js"

/** The project that the terminal is working in, on its server. */
export interface Info {
  readonly id: string
  /** The root of the terminal's own checkout. */
  readonly here: string
  /** The terminal's session is in a worktree that has gone, so `here` is the primary checkout instead. */
  readonly stranded?: true
  /** The project's primary checkout. */
  readonly canonical: string
  readonly rpc: RpcClient<typeof WorktreeRpc>
  /** The options for each RPC call. They name the terminal's Location, so a cleanup keeps its worktree. */
  readonly at: RpcCallOptions
  readonly status: Status
}

/** Why the server said no. */
export interface Refusal {
  readonly message: string
  readonly reason: string | undefined
  readonly forceRequired: boolean
}

/** Asks the server which project the terminal is in now. */
export function open(context: Plugin.Context): Promise<Info> {
  const { data, location, ui } = context
  return from(context, (location ?? data.location.default()).directory).catch(async (error: unknown): Promise<Info> => {
    // A session whose worktree has gone needs the dialog to get it back.
    const route = ui.router.current()
    const session = route.type === "session" ? data.session.get(route.sessionID) : undefined
    const primary = session && data.project.get(session.projectID)?.canonical
    if (!primary) throw error
    return { ...(await from(context, primary)), stranded: true }
  })
}

async function from({ client }: Plugin.Context, directory: string): Promise<Info> {
  const at = { location: { directory } }
  const rpc = client.rpc(WorktreeRpc)
  const [{ project }, status] = await Promise.all([client.location.get(at), rpc.status({}, at)])
  return {
    id: project.id,
    here: project.directory,
    canonical: project.canonical,
    rpc: asThisTerminal(rpc, status),
    at,
    status,
  }
}

/**
 * The shared service has the variables of whichever terminal started it, so each call takes this one's along, as the
 * host's own sessions do. They never go to a server that was named, or that is on another machine.
 */
function asThisTerminal(rpc: Info["rpc"], { log }: Status): Info["rpc"] {
  if (process.argv.some((word) => word.startsWith("--server")) || !log || !existsSync(log)) return rpc
  const environment = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^OPENCODE_(SERVER_)?PASSWORD$|=/.test(name)),
  )
  const methods = Object.keys(WorktreeRpc.methods).map((name) => [
    name,
    (input: object, options: RpcCallOptions) => Object(rpc)[name]({ ...input, environment }, options),
  ])
  return { ...rpc, ...Object.fromEntries(methods) }
}

/** Whether the option `prepare` has a command. */
export function prepares({ status }: Info): boolean {
  return [status.options?.prepare ?? []].flat().length > 0
}

/** Reads what the client threw. An RPC error has its message beside `data`, and a route's has it inside. */
export function refusal(error: unknown): Refusal {
  const { data, message } = Object(error)
  return {
    message: data?.message ?? message ?? String(error),
    reason: data?.reason,
    forceRequired: data?.forceRequired === true,
  }
}
