export * as Registry from "./registry.js"

import { AsyncLocalStorage } from "node:async_hooks"
import type { Events, Hook, Hooks } from "../schema/payload.js"

/** An event of the host's own, in the host's shape: its payload is `data` on OpenCode 2 and `properties` on 1. */
export type HostEvent = { readonly type: string; readonly data?: unknown; readonly properties?: unknown }

/** Reports a handler's failure to the host's log. */
export type Log = (message: string) => void

/** One call of `worktrees()`: a plugin, as loaded for one directory. */
export interface Member {
  readonly id: string | undefined
  readonly directory: string
  /** An object that the host gives to all the plugins it loads together. */
  readonly instance: object
  readonly hooks: readonly { readonly name: keyof Hooks; readonly run: Hook<never>["run"] }[]
  /** Queues the handlers of one topic, and returns when they have run. */
  readonly enqueue: (topic: Topic, payload: unknown, log: Log) => Promise<void>
  readonly dispose: () => Promise<void>
}

export type Topic = keyof Events | `own:${keyof Events}` | "host"

interface Call {
  readonly chain: readonly string[]
  active: boolean
}

interface State {
  readonly members: Set<Member>
  readonly superseded: WeakSet<object>
  readonly calls: AsyncLocalStorage<Call>
  /** The `removed` handlers that have not ended, by slug. */
  readonly removals: Map<string, Promise<unknown>>
}

// Every plugin brings its own copy of this file, of any release. Under this key, the shapes above may only gain fields.
const key = Symbol.for("opencode-worktree-lifecycle/registry/v1")
const globals: Record<symbol, State> = Object(globalThis)
const state = (globals[key] ??= {
  members: new Set(),
  superseded: new WeakSet(),
  calls: new AsyncLocalStorage(),
  removals: new Map(),
})

/** Adds a member, and returns the function that takes it out. */
export function join(member: Member): () => void {
  state.members.add(member)
  return () => state.members.delete(member)
}

/** Passes over an instance that the host has replaced, though it may take a while to unload. */
export function supersede(instance: object): void {
  state.superseded.add(instance)
}

/** The members that pass a test, in the order their plugins loaded. */
export function members(test: (member: Member) => boolean): Member[] {
  return Array.from(state.members).filter((member) => !state.superseded.has(member.instance) && test(member))
}

/** The worktrees whose hooks are waiting for the code that is running now. */
export function calling(): readonly string[] {
  const call = state.calls.getStore()
  return call?.active ? call.chain : []
}

/** A member's registrations for one hook. */
export function hooksOf<Name extends keyof Hooks>(member: Member, name: Name): Hook<Hooks[Name]>[] {
  return member.hooks.flatMap((hook) =>
    hook.name === name ? [{ plugin: member.id, run: hook.run as Hook<Hooks[Name]>["run"] }] : [],
  )
}

/** Makes a hook known to `calling` while it runs. */
export function tracked<Input extends Hooks[keyof Hooks]>(hook: Hook<Input>, chain: readonly string[]): Hook<Input> {
  return {
    plugin: hook.plugin,
    run: async (input, signal) => {
      // A worktree made at the same path has the same slug, and must not lose its database to the old one's handler.
      if ("slug" in input) await state.removals.get(input.slug)
      const call = { chain: [...chain, "directory" in input ? input.directory : ""], active: true }
      return state.calls.run(call, async () => hook.run(input, signal)).finally(() => (call.active = false))
    },
  }
}

/** Hands an event to the primary checkout's handlers, and to the `own` handlers inside the worktree. Nobody need wait for them. */
export function deliver<Name extends keyof Events>(
  name: Name,
  payload: Events[Name],
  to: { readonly primary: string; readonly inside: (directory: string) => boolean; readonly log: Log },
): Promise<unknown> {
  const send = (topic: Topic, test: (directory: string) => boolean): Promise<void>[] =>
    members((member) => test(member.directory)).map((member) =>
      state.calls.exit(() => member.enqueue(topic, structuredClone(payload), to.log)),
    )
  const handled = [...send(name, (directory) => directory === to.primary), ...send(`own:${name}`, to.inside)]
  if (name !== "removed") return Promise.all(handled)
  // The handler may itself be making that worktree again, so the wait for it is bounded.
  const ended = Promise.race([Promise.all(handled), new Promise((resolve) => setTimeout(resolve, 30_000).unref())])
  state.removals.set(payload.slug, ended)
  void ended.then(() => state.removals.get(payload.slug) === ended && state.removals.delete(payload.slug))
  return Promise.all(handled)
}

/** Hands one of the host's own events to the plugins loaded for a directory. */
export function relay(directory: string, event: HostEvent, log: Log): void {
  for (const member of members((item) => item.directory === directory)) void member.enqueue("host", event, log)
}
