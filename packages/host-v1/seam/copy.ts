export * as Copy from "./copy.js"

import { type Context, Effect, Layer } from "effect-v1"
import { original, wrap } from "../../patching/wrap.js"
import type { Seam } from "../seam.js"

// The `copy` routes, which the terminal's `/move` uses. Each Location has a service of its own for them.

export interface CreateInput {
  readonly strategy: string
  readonly sourceDirectory: string
  /** The parent folder. */
  readonly directory: string
  readonly name?: string | undefined
}

export interface RemoveInput {
  readonly directory: string
  readonly force: boolean
}

/** `discover` is the host's own refresh, which brings its list of copies up to date and announces that. */
export interface Operations {
  readonly create: (input: CreateInput) => Promise<{ readonly directory: string }>
  readonly remove: (input: RemoveInput) => Promise<unknown>
  readonly refresh: (discover: () => Promise<unknown>) => Promise<unknown>
}

interface Project {
  readonly projectID: string
}

interface Service {
  readonly create: (input: CreateInput & Project) => Seam.Call<unknown>
  readonly remove: (input: RemoveInput & Project) => Seam.Call<unknown>
  readonly refresh: (input: Project) => Seam.Call<unknown>
}

interface Locations {
  readonly get: (ref: { readonly directory: string }) => Layer.Layer<never, unknown>
}

type Patched = (directory: string) => Promise<Operations | undefined>

/** Sends each operation on git's copies to `patched`. Where that gives nothing, the host's own runs. */
export function patch(link: Seam.Link, patched: Patched): void {
  const locations = link.optional<Locations>("example/LocationServiceMap", "get")
  if (!locations) return
  wrap(
    locations,
    "get",
    (stock) => (ref) => Layer.tap(stock(ref), (context) => Effect.sync(() => adopt(context, ref.directory, patched))),
  )
}

function adopt(context: Context.Context<never>, directory: string, patched: Patched): void {
  const service: Service | undefined = context.mapUnsafe.get("@opencode/ProjectCopy")
  if (!service || [service.create, service.remove, service.refresh].some((item) => typeof item !== "function")) return
  const discover = original(service, "refresh")
  const crossed = <A>(run: () => Promise<A>): Seam.Call<A> =>
    Effect.catch(Effect.tryPromise({ try: run, catch: (error) => error }), (error) => failure(context, service, error))
  const either = (stock: Seam.Call<unknown>, ours: (found: Operations) => Seam.Call<unknown>): Seam.Call<unknown> =>
    Effect.flatMap(
      crossed(() => patched(directory)),
      (found) => (found ? ours(found) : stock),
    )
  const change = (input: Project, run: () => Promise<unknown>): Seam.Call<unknown> =>
    Effect.tap(crossed(run), () => Effect.ignore(discover(input)))

  wrap(
    service,
    "create",
    (stock) => (input) =>
      input.strategy === "git_worktree"
        ? either(stock(input), (ours) => change(input, () => ours.create(input)))
        : stock(input),
  )
  wrap(service, "remove", (stock) => (input) => either(stock(input), (ours) => change(input, () => ours.remove(input))))
  wrap(
    service,
    "refresh",
    (stock) => (input) =>
      either(stock(input), (ours) => crossed(() => ours.refresh(() => Effect.runPromiseWith(context)(stock(input))))),
  )
}

/**
 * The route passes `forceRequired` on only from an instance of git's error class, and the terminal offers force only
 * then. No service offers that class, so it is taken from the host's failure to make a copy beneath a file.
 */
function failure(context: Context.Context<never>, service: Service, error: unknown): Seam.Call<never> {
  const { message, forceRequired } = Object(error)
  if (!forceRequired) return Effect.fail(new Error(message))
  return Effect.suspend(() => {
    const { id, directory } = context.mapUnsafe.get("@opencode/Location").project
    const impossible = {
      projectID: id,
      strategy: "git_worktree",
      sourceDirectory: directory,
      directory,
      name: ".git/HEAD/none",
    }
    return Effect.flip(original(service, "create")(impossible))
  }).pipe(
    Effect.map(Object),
    Effect.filterOrFail((sample) => sample._tag === "Git.WorktreeError"),
    Effect.map((sample) => new sample.constructor({ operation: "remove", message, forceRequired })),
    Effect.catchCause(() => Effect.succeed(new Error(message))),
    Effect.flatMap(Effect.fail),
  )
}
