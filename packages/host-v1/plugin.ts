import type { Hooks, PluginInput } from "@opencode-ai/plugin"
import { Effect, Exit, Scope } from "effect"
import {
  Agent,
  Configuration,
  Features,
  Here,
  Host,
  type LifecycleError,
  logged,
  Recover,
  Refresh,
  refuse,
} from "../engine/index.js"
import { Registry } from "../sdk/registry.js"
import { Boundary } from "./boundary.js"
import { SlashCommands } from "./commands.js"
import { Copies } from "./copies.js"
import { Engines } from "./engine.js"
import { Instances } from "./instances.js"
import { Isolate } from "./isolate.js"
import { Messages } from "./messages.js"
import { Operations } from "./operations.js"
import { Primary } from "./primary.js"
import { Project } from "./project.js"
import { Seam } from "./seam.js"
import { Server } from "./server.js"
import { adapter } from "./workspace.js"

/** The plugin on OpenCode 1. The host runs it once for each instance. */
export async function server(input: PluginInput, values: unknown): Promise<Hooks & { readonly id: string }> {
  const { directory } = input
  const reached = Promise.withResolvers<Seam.Link>()
  const log: Seam.Link["log"] = (level, message) => void reached.promise.then((link) => link.log(level, message))
  const scope = Scope.makeUnsafe()
  const run = <A>(step: Host.Step<A>): Effect.Effect<A, LifecycleError> =>
    Effect.promise(() => reached.promise).pipe(
      Effect.flatMap((link) => Project.open(link, { hooks: [], handler: true })),
      Effect.flatMap((host) =>
        host ? Recover.before(host, step) : refuse("off", "The primary checkout does not have this plugin"),
      ),
    )

  const candidates = Primary.candidates(input)
  const primary = candidates.includes(input.worktree) ? input.worktree : (candidates[0] ?? input.project.worktree)
  const options = Configuration.options(values, primary)
  Server.state.options.set(directory, options)
  Server.state.entries.set(directory, values)
  // A request that comes during a disposal can make the host load the plugins again, before these have gone.
  const current = (): boolean => Server.state.options.get(directory) === options

  await Effect.gen(function* () {
    // Each candidate gets the features, though only the primary checkout's hooks and handlers are ever called.
    if (directory === primary) yield* Configuration.report(options)
    const instance = {
      directory,
      checkout: input.worktree,
      primary,
      options,
      run,
      activated: Effect.asVoid(Effect.promise(() => reached.promise)),
      primaryOptions: () => Server.state.options.get(primary),
    }
    yield* Features.attach(input, instance)
    if (directory === primary) yield* Features.attachPrimary(input, instance)
    yield* Features.takeRequests(input.worktree, Engines.requests(reached.promise))
    // This host has no refresh, so leftovers are pruned here.
    const upkeep = run(Refresh.run(Refresh.catchUp())).pipe(logged("Could not look after the worktrees"))
    if (directory === primary && input.project.vcs === "git")
      yield* upkeep.pipe(
        Effect.uninterruptible,
        Effect.forkDetach,
        Effect.andThen(Effect.sleep("1 hour")),
        Effect.forever,
        Effect.forkScoped,
      )
  }).pipe(Scope.provide(scope), (effect) => Project.promise(log, effect))

  return {
    id: Host.ID,
    // The start of this hook is the only part of a plugin that runs in the host's own fiber.
    async config(config) {
      const captured = Seam.capture()
      config.command = { ...SlashCommands.declared(), ...config.command }
      if (captured.kind === "off") return off(input, captured.reason)
      const { link } = captured
      Instances.watch(link)
      link.patch((caller) => {
        const opened = Effect.map(
          Project.open(caller, { hooks: Registry.calling() }),
          (host) => host && Operations.make(caller, host),
        )
        return Project.promise(caller.log.bind(caller), opened)
      })
      Copies.install(link)
      Boundary.install(link)
      Messages.install(link)
      input.experimental_workspace.register("worktree", adapter(link))
      reached.resolve(link)
    },
    "shell.env": (shell, { env }) =>
      Project.promise(log, Boundary.variables(shell, env, Server.state.options.get(primary) ?? options)),
    async "chat.message"({ sessionID }, { message, parts }) {
      await Isolate.holdSubagent(input, primary, sessionID, message.agent)
      await Isolate.holdBack(input, sessionID, parts)
    },
    "command.execute.before": (_, { parts }) => SlashCommands.holdBack(input, parts),
    async "experimental.chat.system.transform"(_, { system }) {
      const told = Effect.map(Here.find(input.worktree), (here) =>
        system.push(...[(here && Agent.notReady(here)) ?? []].flat()),
      )
      await Project.promise(log, told.pipe(logged("Could not describe the worktree to the agent")))
    },
    async event({ event }) {
      Registry.relay(directory, event, (message) => log("Warn", message))
    },
    async dispose() {
      // All of an instance's plugins go together, so one that forgets its `dispose` is not left behind. The host
      // awaits them in turn, and a later one may have to begin its own cleanup before its handlers can end.
      if (current())
        for (const member of Registry.members((item) => item.instance === input.project)) void member.dispose()
      await Project.promise(log, Scope.close(scope, Exit.void))
      if (!current()) return
      Server.state.options.delete(directory)
      Server.state.entries.delete(directory)
      Server.state.instances.delete(directory)
    },
  }
}

function off(input: PluginInput, reason: string): void {
  const message = `The worktree patches are off: ${reason}. Removing or resetting a worktree saves nothing.`
  // A request waits for this instance to finish loading, so these must not be awaited.
  input.client.app.log({ body: { service: Host.ID, level: "warn", message } }).catch(() => {})
  input.client.tui.showToast({ body: { title: Host.ID, variant: "warning", message } }).catch(() => {})
}
