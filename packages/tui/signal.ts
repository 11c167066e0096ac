export * as Signal from "./signal.js"

import type { Plugin } from "@opencode/plugin/tui"

/** A value that redraws the dialog that has read it. */
export interface Info<A> {
  readonly get: () => A
  readonly set: (value: A) => void
}

/** The host redraws a dialog when one of its own stores changes, so a counter there stands for the value. */
export function make<A>(context: Plugin.Context, key: string, initial: A): Info<A> {
  const [store, update] = context.storage.memory(key, { initial: { version: 0 } })
  let value = initial
  return {
    get: () => (void store.version, value),
    set: (next) => {
      value = next
      update((draft) => void draft.version++)
    },
  }
}

/** Reads again and again until it is stopped. A slow answer is asked for less often, to spare the server. */
export function poll(read: () => Promise<unknown>): () => void {
  let stopped = false
  const turn = async (): Promise<void> => {
    const started = Date.now()
    // What is shown stays through a failure, and the next turn tries again.
    await read().catch(() => undefined)
    if (!stopped) timer = setTimeout(turn, Math.max(1000, 4 * (Date.now() - started)))
  }
  let timer = setTimeout(turn, 1000)
  return () => {
    stopped = true
    clearTimeout(timer)
  }
}
