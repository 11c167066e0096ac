export * as Ports from "./ports.js"

import { Effect } from "effect"
import { once } from "node:events"
import { connect, createServer } from "node:net"
import { z } from "zod"
import { type LifecycleError, refuse } from "../../error.js"
import type { Repository } from "../../git/repository.js"
import type { Host } from "../../host.js"
import { Name } from "../../name.js"
import { History } from "../../operations/history.js"
import { Lease } from "../../store/lease.js"
import { Record } from "../../store/record.js"
import { Store } from "../../store/store.js"
import type { Worktree } from "../../../schema/payload.js"
import type { Worktrees } from "../../../sdk/effect.js"
import { homeOf, type Instance } from "../instance.js"

/** How many ports a worktree gets. */
export const COUNT = 10
// 20000 to 31999 lies above the usual dev servers and below the ports that systems hand out themselves.
const FIRST = 20_000
const BLOCKS = 1200

const Stored = z.object({ port: z.int() })
const store = Store.files("worktrees/*/ports.json", Stored)
const removed = Store.files("operations/*/worktree/ports.json", Stored)

/** Reserves ports for each new worktree, and for an older one when it is reset. */
export const attach = Effect.fnUntraced(function* (tree: Worktrees, instance: Instance): Effect.fn.Return<void> {
  yield* tree.hook("create.after", (worktree) =>
    Effect.flatMap(homeOf(instance, worktree), ({ repository }) => reserve(repository, worktree.slug)),
  )
  yield* tree.hook("reset.after", (worktree) =>
    Effect.flatMap(homeOf(instance, worktree), ({ repository }) => ensure(repository, worktree.slug)),
  )
})

/** The first of a worktree's ports. */
export function of(repository: Repository.Info, slug: string): Effect.Effect<number | null> {
  return Effect.map(store.read(repository, slug), (stored) => stored?.port ?? null)
}

/** The same, for a worktree that may be older than its need of them. */
export const ensure = Effect.fnUntraced(function* (
  repository: Repository.Info,
  slug: string,
): Effect.fn.Return<number | null, LifecycleError> {
  yield* store.dropDamaged(repository, slug)
  if (!store.has(repository, slug)) yield* reserve(repository, slug)
  return yield* of(repository, slug)
})

/** The same for a worktree that has just been removed. */
export const last = Effect.fnUntraced(function* ({ slug }: Worktree): Host.Steps<number | null> {
  const removal = yield* History.lastRemoval(slug)
  return (removal && (yield* removed.read(removal.repository, removal.id))?.port) ?? null
})

function reserve(repository: Repository.Info, slug: string): Effect.Effect<void, LifecycleError> {
  return Effect.gen(function* () {
    yield* store.dropDamaged(repository, slug)
    // A reservation counts for as long as its worktree has a record.
    const others = store.keys(repository).filter((other) => other !== slug && Record.store.has(repository, other))
    const taken = new Set(yield* Effect.forEach(others, (other) => of(repository, other)))
    // Starting from a hash keeps the worktrees of different repositories apart too, as a rule.
    const start = parseInt(Name.hash(slug).slice(0, 8), 16)
    for (let step = 0; step < BLOCKS; step++) {
      const port = FIRST + ((start + step) % BLOCKS) * COUNT
      if (!taken.has(port) && (yield* Effect.promise(() => isFree(port))))
        return yield* store.write(repository, slug, { port })
    }
    return yield* refuse(
      "taken",
      `No ${COUNT} ports in a row are free from ${FIRST} to ${FIRST + BLOCKS * COUNT - 1}. Remove some worktrees.`,
    )
  }).pipe(Lease.exclusive(repository, "ports"))
}

async function isFree(first: number): Promise<boolean> {
  const probes = Array.from({ length: COUNT }, (_, index) => [
    inUse("127.0.0.1", first + index),
    inUse("::1", first + index),
  ])
  return !(await Promise.all(probes.flat())).includes(true)
}

async function inUse(host: string, port: number): Promise<boolean> {
  // Only Linux refuses to listen beside a listener on every address, so elsewhere that one has to answer.
  if (process.platform !== "linux") {
    const socket = connect({ host, port })
    await once(socket, "connect", { signal: AbortSignal.timeout(100) }).catch(() => {})
    // Under Wine a refused connection is reported as made, but has no other end.
    const answered = socket.remoteAddress !== undefined && !socket.connecting && !socket.destroyed
    socket.on("error", () => {}).destroy()
    if (answered) return true
  }
  const probe = createServer().listen({ host, port, exclusive: true })
  return once(probe, "listening").then(
    () => once(probe.close(), "close").then(() => false),
    // A machine without IPv6 fails in another way, and has nothing listening there.
    (error: unknown) => host !== "::1" || Object(error).code === "EADDRINUSE",
  )
}
