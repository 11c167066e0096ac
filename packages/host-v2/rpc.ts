export * as Rpc from "./rpc.js"

import type { Plugin } from "@opencode/plugin/effect"
import type { RpcHandlers } from "@opencode/plugin/effect/rpc"
import { Effect } from "effect"
import { Engine, type Host, type LifecycleError, type Requests } from "../engine/index.js"
import type { Refusal, WorktreeRpc } from "../sdk/rpc.js"
import { Operations } from "./operations.js"
import { Patch } from "./patch.js"
import { Project } from "./project.js"
import type { Seam } from "./seam/seam.js"
import { status } from "./status.js"

type Handlers = RpcHandlers<typeof WorktreeRpc>
type Name = Exclude<keyof Handlers, "status">

/** The patch that each method needs. */
const needs: Record<Name, Seam.Patch> = {
  create: "create",
  prepare: "create",
  serve: "create",
  log: "create",
  restore: "create",
  handoff: "create",
  snapshots: "create",
  discard: "create",
  reconnect: "create",
  list: "create",
  pin: "create",
  init: "create",
  diff: "create",
  branches: "create",
  publish: "reset",
  carry: "reset",
  rename: "reset",
  history: "create",
  cancel: "create",
  remove: "remove",
  land: "remove",
  cleanup: "remove",
  undo: "remove",
  reset: "reset",
  switch: "reset",
  update: "reset",
}

/** The methods of docs/rpc.md. */
export function handlers(context: Plugin.Context): Handlers {
  const method =
    (name: Name) =>
    <Failure>(
      { environment, ...input }: { readonly environment?: NodeJS.ProcessEnv },
      call: { error: (type: "WorktreeError", message: string, data: Refusal) => Failure },
    ) =>
      run(context, name, input as never, { environment }).pipe(
        Effect.mapError((error) => call.error("WorktreeError", error.message, refusal(error))),
      )
  const methods = Object.fromEntries((Object.keys(needs) as Name[]).map((name) => [name, method(name)]))
  return { ...(methods as unknown as Omit<Handlers, "status">), status: () => status(context) }
}

/** The same methods, for the command. */
export function requests(context: Plugin.Context): Requests.Handler {
  return Engine.requested((name, input, caller) =>
    name === "status" ? status(context) : run(context, name, input, caller),
  )
}

function run(
  context: Plugin.Context,
  name: Name,
  input: never,
  caller: Omit<Host.Caller, "hooks">,
): Effect.Effect<unknown, LifecycleError> {
  return Effect.andThen(
    Effect.sync(Patch.complete),
    Project.use<unknown>(
      context.location,
      needs[name],
      (project) => Operations.engine(project, context)[name](input),
      caller,
    ),
  )
}

function refusal({ reason, forceRequired = false, files, operation }: LifecycleError): Refusal {
  return { reason, forceRequired, ...(files && { files: [...files] }), ...(operation && { operation }) }
}
