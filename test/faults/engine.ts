import { Effect, Exit, Logger, Scope } from "effect"
import { Standalone } from "../../packages/engine/standalone.js"
import { arm, busy } from "./faults.js"

// The engine as promises. Run as a program, it makes one call with a fault, so that the process can really be killed.

export interface Place {
  primary: string
  parent: string
  /** More options. */
  commands?: object
}
export type Call = [method: string, input?: object]

export const options = { branch: "work/{name}" }

// Release 0.2.0 has no way to wait for its background work.
const janitor = await import("../../packages/engine/store/janitor.js").catch(() => undefined)
const run = (effect) => Effect.runPromise(Effect.provide(effect, Logger.layer([])))

/** Waits for the work in the background. */
export async function idle() {
  if (janitor) await run(janitor.Janitor.idle)
  for (let quiet = 0; quiet < (janitor ? 1 : 6); quiet = busy() ? 0 : quiet + 1) await Bun.sleep(2)
}

export async function open({ primary, parent, commands }: Place) {
  const scope = Scope.makeUnsafe()
  const { engine } = await run(
    Scope.provide(Standalone.open({ primary, parent, options: { ...options, ...commands } }), scope),
  )
  await idle()
  const call = (...[method, input]: Call) => run(Effect.suspend(() => engine[method](input ?? {})))
  return {
    has: (method: string) => method in engine,
    call: (...args: Call) => call(...args).finally(idle),
    async [Symbol.asyncDispose]() {
      await run(Scope.close(scope, Exit.void))
      await idle()
    },
  }
}

/** Drops what the engine keeps for the life of a process, with its locks, as the end of that process would. */
export function forget() {
  const maps = Object.getOwnPropertySymbols(globalThis)
    .filter((key) => key.description?.startsWith("opencode-worktree-lifecycle/"))
    .flatMap((key) => [globalThis[key], ...Object.values(globalThis[key] ?? {})])
    .filter((kept) => kept instanceof Map)
  for (const map of maps) {
    for (const value of map.values()) value?.close?.()
    map.clear()
  }
}

if (import.meta.main) {
  const { place, call, fault } = JSON.parse(process.argv[2])
  const engine = await open(place)
  arm(fault)
  await engine.call(...call)
  process.exit()
}
