import { setTimeout } from "node:timers/promises"
import type { Events, Hooks } from "../schema/payload.js"
import { type HostEvent, Registry } from "./registry.js"

export type { Draft, Events, Hooks, Worktree } from "../schema/payload.js"
export type { HostEvent } from "./registry.js"

/** What the host passes to a plugin: the context on OpenCode 2, or the input on OpenCode 1. */
export type PluginContext =
  | { readonly location: { readonly directory: string }; readonly event?: unknown }
  | { readonly directory: string; readonly project: object }

export interface Options {
  /** The plugin's name, for error messages and the log. */
  readonly id?: string
}

export interface HandlerOptions {
  /** Run in the instances loaded at or under the worktree, in place of the primary checkout's. */
  readonly own?: boolean
}

/** One plugin's hooks and subscriptions. Each method returns a function that undoes it. */
export interface Worktrees {
  /** Adds a hook. It is awaited, and refuses by throwing. `signal` aborts when it has timed out. */
  readonly hook: <Name extends keyof Hooks>(
    name: Name,
    run: (input: Hooks[Name], signal: AbortSignal) => unknown,
  ) => () => void
  /** Adds an event handler. A plugin's handlers run in event order, one at a time. */
  readonly on: <Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name]) => unknown,
    options?: HandlerOptions,
  ) => () => void
  /** Adds a handler for the host's own events in this instance, in the same queue as the others. */
  readonly onEvent: (handler: (event: HostEvent) => unknown) => () => void
  /** Drops what arrives from now on, and waits for the handlers that are running or queued. */
  readonly dispose: () => Promise<void>
}

const hookNames = [
  "create.before",
  "create.after",
  "remove.before",
  "remove.evicted",
  "reset.before",
  "reset.after",
  "land.before",
]
const eventNames = ["created", "removed", "reset", "prepared", "landed"]

/**
 * Connects a plugin to the worktree lifecycle. It works whether `opencode-worktree-lifecycle` loads before or after it.
 *
 * @example
 * const tree = worktrees(ctx, { id: "branch-database" })
 * tree.on("removed", ({ slug }) => dropDatabase(slug))
 * return tree.dispose
 */
export function worktrees(context: PluginContext, options: Options = {}): Worktrees {
  const place = locate(context)
  const hooks: Registry.Member["hooks"][number][] = []
  const handlers: { readonly topic: Registry.Topic; readonly run: (payload: never) => unknown }[] = []
  const closed = new AbortController()
  let queue = Promise.resolve()

  const enqueue: Registry.Member["enqueue"] = (topic, payload, log) => {
    const due = closed.signal.aborted ? [] : handlers.filter((handler) => handler.topic === topic)
    // The removal does not wait for these, so its answer goes out first.
    if (topic === "removed" && due.length > 0) queue = queue.then(() => setTimeout(1))
    for (const handler of due)
      queue = queue
        .then(async () => void (await handler.run(payload as never)))
        .catch((error: unknown) =>
          log(`A worktree handler (${topic}) of ${options.id ?? "a plugin"} failed: ${String(error)}`),
        )
    return due.length > 0 ? queue : Promise.resolve()
  }
  const dispose = (): Promise<void> => {
    closed.abort()
    leave()
    return queue
  }
  const leave = Registry.join({ id: options.id, ...place, hooks, enqueue, dispose })
  if ("event" in context) void unloaded(context.event, closed.signal).then((ended) => (ended ? dispose() : undefined))

  return {
    hook: (name, run) => {
      known("hook", name, hookNames)
      return add(hooks, { name, run: async (input, signal) => run(input, signal) })
    },
    on: (name, run, handlerOptions) => {
      known("event", name, eventNames)
      return add(handlers, { topic: handlerOptions?.own ? `own:${name}` : name, run })
    },
    onEvent: (run) => add(handlers, { topic: "host", run }),
    dispose,
  }
}

function locate(context: PluginContext): Pick<Registry.Member, "directory" | "instance"> {
  if (Object(context).location?.directory && "location" in context)
    return { directory: context.location.directory, instance: context.location }
  if (Object(context).project && "directory" in context)
    return { directory: context.directory, instance: context.project }
  throw new TypeError("worktrees() takes the context or input that OpenCode passed to the plugin")
}

function known(kind: string, name: string, names: readonly string[]): void {
  if (!names.includes(name)) throw new TypeError(`Unknown worktree ${kind} "${name}". Use one of: ${names.join(", ")}`)
}

function add<A>(list: A[], item: NoInfer<A>): () => void {
  list.push(item)
  return () => void (list.includes(item) && list.splice(list.indexOf(item), 1))
}

/** OpenCode 2 ends a plugin's subscriptions when it unloads, so a plugin that forgets `dispose` does not run twice. */
async function unloaded(events: unknown, signal: AbortSignal): Promise<boolean> {
  const subscription: Partial<AsyncIterable<unknown>> = Object(
    Object(events).subscribe?.({ types: ["worktree.updated"], signal }),
  )
  const iterator = subscription[Symbol.asyncIterator]?.()
  if (!iterator) return false
  while (!(await iterator.next().catch(() => ({ done: true }))).done);
  return true
}
