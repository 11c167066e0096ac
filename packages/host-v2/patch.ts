export * as Patch from "./patch.js"

import { type Context, Effect } from "effect"
import path from "node:path"
import { z } from "zod"
import { Here, messageOf, Paths } from "../engine/index.js"
import { wrap } from "../patching/wrap.js"
import { Registry } from "../sdk/registry.js"
import { Boundary } from "./boundary.js"
import { Evict } from "./evict.js"
import { Gone } from "./gone.js"
import { Messages } from "./messages.js"
import { Operations } from "./operations.js"
import { Project } from "./project.js"
import { Refusal } from "./refusal.js"
import { Reverts } from "./reverts.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"
import { Sessions } from "./sessions.js"
import { Subagents } from "./subagents.js"

/** The host's terminal sends the message to the primary checkout at once when its create has failed. */
const FALLBACK_MILLIS = 10_000

const Body = z.object({ projectID: z.string(), name: z.string().optional(), directory: z.string().optional() })

/** Patches the server, and the Location whose context this is. */
export function install(context: Context.Context<never>): void {
  apply(context)
  const strategies = Seam.local(context, "WorktreeStrategies")
  if (typeof strategies?.get === "function")
    wrap(strategies, "get", (stock) => () => decorate(complete(), strategies.directory, stock()))
}

/** Looks for what is still missing in the running fiber, since a request has services that a session lacks. */
export function complete(): Seam.Info | undefined {
  const context = Server.state.seam?.missing.length ? Seam.current() : undefined
  if (context) apply(context)
  return Server.state.seam
}

/** Applies every patch that has its seams. Applying them again replaces them. */
function apply(context: Context.Context<never>): void {
  const seam = Seam.capture(context, Server.state.seam)
  Server.state.seam = seam
  if (!seam.off.eviction) Evict.install(seam)
  if (!seam.off.isolate) for (const install of [Messages.install, Gone.install]) install(seam)
  if (!seam.off.revert) Reverts.install(seam)
  if (!seam.off.subagents) Subagents.install(seam)
  Boundary.install(seam)
  if (!seam.off.create) {
    if (!Server.state.listening.has(seam.Bus)) Effect.runFork(seam.Bus.listen(Operations.listener))
    Server.state.listening.add(seam.Bus)
    wrap(
      seam.Worktree,
      "create",
      (stock) => (input, current) =>
        route(
          seam,
          input.projectID,
          current,
          () => stock(input, current),
          (project) => Effect.map(create(project, input), ({ directory }) => ({ directory })),
        ).pipe(current ? (create) => create : watched(input.projectID)),
    )
  }
  if (!seam.off.remove)
    wrap(
      seam.Worktree,
      "remove",
      (stock) => (input, current) =>
        route(
          seam,
          input.projectID,
          current,
          () => stock(input, current),
          (project) => Effect.asVoid(Operations.remove(project, input)),
        ),
    )
  if (!seam.off.refresh)
    wrap(
      seam.Worktree,
      "refresh",
      (stock) => (input, current) =>
        route(seam, input.projectID, current, () => stock(input, current), Operations.refresh),
    )
}

/** The agent's tool names no source, and the host would take the primary checkout even for an agent in a worktree. */
const create = Effect.fnUntraced(function* (
  project: Project.Info,
  input: Seam.CreateInput,
): Effect.fn.Return<{ readonly directory: string }, unknown> {
  const asking = yield* Refusal.Asking
  const own = asking && !input.from && !input.branch ? yield* project.seam.Session.get(asking) : undefined
  const source = own && Sessions.checkout(Paths.realOrGiven(own.location.directory))
  return yield* source && source !== project.host.primary && (yield* Here.find(source))
    ? Operations.forSession(project, { source, name: input.name, base: "HEAD" })
    : Operations.create(project, input)
})

/** Remembers that a create on the host's own route failed, as its terminal goes on in the primary checkout. */
function watched(projectID: string) {
  const { failedCreates } = Server.state
  return <A, R>(create: Effect.Effect<A, unknown, R>): Effect.Effect<A, unknown, R> =>
    Effect.tapError(create, (error) =>
      Effect.sync(() => {
        const failed = { projectID, message: messageOf(error) || "A worktree could not be made." }
        failedCreates.add(failed)
        setTimeout(() => failedCreates.delete(failed), FALLBACK_MILLIS).unref()
      }),
    )
}

/** `Worktree` serves every project on the server, and those without this plugin get the host's own behaviour. */
function route<A>(
  seam: Seam.Info,
  projectID: string,
  current: Seam.Current | undefined,
  stock: () => Effect.Effect<A, unknown>,
  patched: (project: Project.Info) => Effect.Effect<A, unknown>,
): Effect.Effect<A, unknown> {
  const call = { current, directory: current?.directory, hooks: Registry.calling() }
  // This request may have the services for eviction, which the patch can be applied without.
  return Effect.suspend(() => Project.open(complete() ?? seam, projectID, call)).pipe(
    Effect.flatMap((project) => (project ? Effect.map(patched(project), (value) => ({ value })) : Effect.undefined)),
    Project.detached,
    Effect.flatMap((outcome) => (outcome ? Effect.succeed(outcome.value) : stock())),
    Refusal.toHost,
  )
}

/**
 * The request that first loads plugins is already inside the host's own function, past the wrappers above.
 * It has yet to call a strategy, though, so each strategy hands over to the same operations.
 */
function decorate(seam: Seam.Info | undefined, primary: string, settings: Seam.Settings): Seam.Settings {
  const binding = Server.state.bindings.get(primary)
  if (!seam || !binding) return settings
  // The host takes a bare repository's own folder for a project of its own.
  const asked = Effect.map(Seam.requestBody, (body) => Body.safeParse(body).data?.projectID ?? binding.projectID)
  const opened = <A>(
    patch: Seam.Patch,
    stock: () => Seam.Within<A>,
    patched: (project: Project.Info) => Seam.Within<A>,
  ): Seam.Within<A> =>
    (seam.off[patch] ? Effect.undefined : Effect.flatMap(asked, (id) => Project.open(seam, id, { hooks: [] }))).pipe(
      Effect.flatMap((project) => (project ? patched(project) : stock())),
      Refusal.toHost,
    )
  let refreshed = false
  const strategies = Array.from(settings.strategies.values(), (strategy): Seam.Strategy => ({
    id: strategy.id,
    create: (offer) =>
      opened(
        "create",
        () => strategy.create(offer),
        (project) => firstCreate(project, offer),
      ).pipe(watched(binding.projectID)),
    remove: (input) =>
      opened(
        "remove",
        () => strategy.remove(input),
        (project) => Project.detached(Effect.asVoid(Operations.remove(project, input))),
      ),
    list: (directory) =>
      opened(
        "refresh",
        () => strategy.list(directory),
        (project) => {
          const refresh = refreshed ? Effect.void : Project.detached(Operations.refresh(project))
          refreshed = true
          return Effect.as(refresh, [])
        },
      ),
  }))
  return { ...settings, strategies: new Map(strategies.map((strategy) => [strategy.id, strategy])) }
}

/** The host has joined the name to the parent by now. The request still has them apart, as the limits and hooks need them. */
const firstCreate = Effect.fnUntraced(function* (project: Project.Info, offer: Parameters<Seam.Strategy["create"]>[0]) {
  const body = Body.safeParse(yield* Seam.requestBody).data
  return yield* Operations.asStrategy(project, {
    source: offer.sourceDirectory,
    parent: body ? (body.directory ?? project.settings.directory) : path.dirname(offer.directory),
    name: body?.name ?? path.basename(offer.directory),
    base: offer.branch,
  })
})
