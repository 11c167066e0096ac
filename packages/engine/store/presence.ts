export * as Presence from "./presence.js"

import { Effect, type Scope } from "effect"
import { randomUUID } from "node:crypto"
import { z } from "zod"
import type { Repository } from "../git/repository.js"
import { logged } from "../report.js"
import { Lease } from "./lease.js"

// A server cannot see into another, so each says which worktrees it has loaded, and where a session of its is running.

const Said = z.object({ directory: z.string(), owner: z.string(), session: z.string().optional() })
export type Info = z.infer<typeof Said>

/** Says, until the scope closes, that this server has a checkout loaded, or with `session` that one is running there. */
export function announce(
  repository: Repository.Info,
  directory: string,
  session?: string,
): Effect.Effect<void, never, Scope.Scope> {
  return Lease.wait(repository, session ? "session" : "loaded", randomUUID(), 1).pipe(
    Effect.map((lease) => lease?.say({ directory, session, owner: Lease.self })),
    logged(`Could not tell other servers that ${directory} is in use`),
  )
}

/** What the other servers have said. */
export function elsewhere(repository: Repository.Info, kind: "loaded" | "session"): Info[] {
  return Lease.all(repository, kind, Said).filter(({ owner }) => owner !== Lease.self)
}
