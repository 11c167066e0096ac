export * as Terminals from "./terminals.js"

import { Effect } from "effect"
import { type LifecycleError, Paths, Processes, toError } from "../engine/index.js"
import { Locations } from "./seam/locations.js"
import { Seam } from "./seam/seam.js"

/** A running PTY, shell or persistent terminal. */
export interface Info {
  readonly pid: number | undefined
  /** Where it works now, and the Location that it would end with. */
  readonly directories: readonly string[]
  /** The session whose command it is running. */
  readonly sessionID: string | undefined
  readonly close: Effect.Effect<void>
}

const everyKind = ["Pty", "Shell", "PersistentPty"] as const
type Kinds = readonly (typeof everyKind)[number][]

/** Every one on the server, whichever Location it belongs to. */
export const all = Effect.fnUntraced(function* (
  seam: Seam.Info,
  kinds: Kinds = everyKind,
): Effect.fn.Return<readonly Info[], LifecycleError> {
  const local = (yield* Locations.loaded(seam)).filter((location) => !location.ref.workspaceID)
  const owners = kinds.flatMap((kind): { service: Seam.Terminals; home: string[] }[] =>
    kind === "PersistentPty"
      ? [{ service: seam.PersistentPty, home: [] }]
      : local.map(({ ref, context }) => ({ service: Seam.local(context, kind), home: [ref.directory] })),
  )
  const found = yield* Effect.forEach(owners, ({ service, home }) =>
    Effect.map(service.list(), (terminals) =>
      terminals
        .filter((terminal) => terminal.status === "running")
        .map((terminal) => ({
          pid: terminal.pid || undefined,
          directories: [(terminal.pid && Processes.workingDirectory(terminal.pid)) || terminal.cwd, ...home],
          sessionID: terminal.metadata?.sessionID,
          // One that has just ended is not found, and its process is waited for in any case.
          close: Effect.ignore(Effect.suspend(() => service.remove(terminal.id))),
        })),
    ),
  ).pipe(Effect.mapError(toError))
  return found.flat()
})

/** Those that work at or under a directory, or that end with its Locations. */
export function inside(
  seam: Seam.Info,
  directory: string,
  kinds?: Kinds,
): Effect.Effect<readonly Info[], LifecycleError> {
  return Effect.map(all(seam, kinds), (terminals) =>
    terminals.filter((terminal) => terminal.directories.some((item) => Paths.leadsInto(directory, item))),
  )
}
