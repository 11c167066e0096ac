export * as Presence from "./presence.js"

import { Effect, type Scope } from "effect"
import { randomUUID } from "node:crypto"
import { z } from "zod"
import type { Repository } from "../git/repository.js"
import { logged } from "../report.js"
import { Lease } from "./lease.js"

// A server cannot see into another, so each says which worktrees it has loaded, where a session of its is running, and
// where a message is waiting for an operation to end.

type Kind = "loaded" | "session" | "message"

const Said = z.object({ directory: z.string(), owner: z.string(), session: z.string().optional() })
export type Info = z.infer<typeof Said>

/** Says one of those things until the scope closes. */
export function announce(
  repository: Repository.Info,
  kind: Kind,
  said: Omit<Info, "owner">,
): Effect.Effect<void, never, Scope.Scope> {
  return Lease.wait(repository, kind, randomUUID(), 1).pipe(
    Effect.map((lease) => lease?.say({ ...said, owner: Lease.self })),
    logged(`Could not tell other servers that ${said.directory} is in use`),
  )
}

/** What all servers have said. */
export function all(repository: Repository.Info, kind: Kind): Info[] {
  return Lease.all(repository, kind, Said)
}

/** What the other servers have said. */
export function elsewhere(repository: Repository.Info, kind: Kind): Info[] {
  return all(repository, kind).filter(({ owner }) => owner !== Lease.self)
}
