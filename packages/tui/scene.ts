export * as Scene from "./scene.js"

import type { RpcCallOptions } from "@opencode/client"
import type { Plugin } from "@opencode/plugin/tui"
import type { Listed, Running } from "../sdk/rpc.js"
import { Dialogs } from "./dialogs.js"
import { Progress } from "./progress.js"
import { Project } from "./project.js"

/** What each action works with. */
export interface Info {
  readonly context: Plugin.Context
  readonly dialog: Dialogs.Info
  readonly project: Project.Info
  /** Git may not have been asked about these, so an action reads its own worktree again. */
  readonly worktrees: readonly Listed[]
  readonly primary: string
  /** Sends a call to the primary checkout. One that removes a worktree goes there, as that ends the worktree's requests. */
  readonly outside: RpcCallOptions
  /** Fails if what the user was asked about is no longer what a change would reach. */
  readonly verify?: () => Promise<void>
}

/** An action's result when it has taken the user to a session, so that the list does not come back. */
export const LEFT: unique symbol = Symbol("left")

/** What to tell the user, or nothing if they backed out. */
export type Outcome = Promise<string | typeof LEFT | undefined>

/** Reads the project and its worktrees. */
export async function read(context: Plugin.Context): Promise<Info> {
  const project = await Project.open(context)
  const { worktrees } = await project.rpc.list({ quick: true }, project.at)
  // Two clones are one project to the host, so its own idea of the primary checkout comes second.
  const primary = worktrees.some((item) => item.directory === project.here) ? project.canonical : project.here
  return {
    context,
    dialog: Dialogs.make(context),
    project,
    worktrees,
    primary,
    outside: { location: { directory: primary } },
  }
}

/** One worktree as it is now, or nothing if it has gone. */
export async function current({ project, outside }: Info, directory: string): Promise<Listed | undefined> {
  return (await project.rpc.list({ only: [directory] }, outside)).worktrees[0]
}

/** Asks a question, with the verb on its button. */
export async function confirm({ dialog }: Info, title: string, message: string, verb: string): Promise<boolean> {
  return (await dialog.confirm({ title, message, label: { confirm: verb } })) === true
}

/** Makes a change whose result is a message, and shows its progress. With `directory`, that has its steps, and it can be cancelled. */
export function work(
  { context, verify, project, outside }: Info,
  title: string,
  change: () => Promise<string>,
  directory?: string,
): Promise<string> {
  const operation =
    directory === undefined
      ? undefined
      : {
          read: async (): Promise<Running | undefined> => (await project.rpc.log({ directory }, outside)).operation,
          cancel: (): Promise<unknown> => project.rpc.cancel({ directory }, outside),
        }
  return Progress.show(context, title, verify ? verify().then(change) : change(), (message) => message, operation)
}
