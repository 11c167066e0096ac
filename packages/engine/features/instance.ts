import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import type { Target } from "../inventory/target.js"
import type { Options } from "../options.js"
import { Record } from "../store/record.js"
import type { Worktree } from "../../schema/payload.js"

/** This plugin as a host has loaded it for one directory. */
export interface Instance {
  readonly directory: string
  /** The root of the checkout that the directory is in. */
  readonly checkout: string
  readonly primary: string
  /** The options in this instance's own configuration, as they are when this runs. */
  readonly options: Effect.Effect<Options.Info, LifecycleError>
  /** The primary checkout's options, if it is loaded. */
  readonly primaryOptions: () => Effect.Effect<Options.Info, LifecycleError> | undefined
  /** Waits until the host has loaded its plugins, which `run` needs. */
  readonly activated: Effect.Effect<void>
  /** Runs a step in the project, loading the primary checkout if need be. */
  readonly run: <A>(step: Host.Step<A>) => Effect.Effect<A, LifecycleError>
}

/** Where a worktree's state is kept, and the checkout that it was made from. */
export interface Home {
  readonly repository: Repository.Info
  readonly source: string
  readonly untrusted: boolean
}

/** Finds the home of a worktree that exists. One that another strategy made may have no repository in common with ours. */
export const homeOf = Effect.fnUntraced(function* (
  instance: Instance,
  worktree: Worktree,
): Effect.fn.Return<Home, LifecycleError> {
  const own = Repository.find(worktree.directory)
  const recorded = own && Record.store.has(own, worktree.slug)
  const repository = recorded ? own : yield* Repository.open(instance.primary)
  const record = yield* Record.store.read(repository, worktree.slug)
  return { repository, source: sourceOf(record, instance.primary), untrusted: record?.untrusted !== undefined }
})

/** The same for a worktree that an operation has found. */
export function homeFor({ repository, record }: Target.Info): Host.Step<Home> {
  return Host.Service.useSync(({ primary }) => ({
    repository,
    source: sourceOf(record, primary),
    untrusted: record?.untrusted !== undefined,
  }))
}

function sourceOf(record: Record.Info | undefined, primary: string): string {
  return record && Repository.find(record.source) ? record.source : primary
}
