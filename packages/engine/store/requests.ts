export * as Requests from "./requests.js"

import { Effect, Result, type Scope } from "effect"
import { randomUUID } from "node:crypto"
import { lstatSync, mkdirSync, renameSync, rmSync, unlinkSync, watch, writeFileSync } from "node:fs"
import path from "node:path"
import { z } from "zod"
import { attempt, LifecycleError, refuse } from "../error.js"
import { Repository } from "../git/repository.js"
import type { Host } from "../host.js"
import { explain, logged } from "../report.js"
import { Paths } from "../system/paths.js"
import { shared } from "../system/shared.js"
import { Lease } from "./lease.js"
import { Presence } from "./presence.js"

// How the command has a server run an operation. A server may have no port, so each has a folder in the repository
// that only its user may enter. The command writes `ID.request` there. The server renames that to take it, keeps
// `ID.step` up to date, heeds `ID.cancel`, and ends with `ID.answer`.

/** A server that takes longer is suspended. */
const TAKE_SECONDS = 5

const Request = z.object({ method: z.string(), input: z.unknown(), directory: z.string() })
/** A call of an RPC method, and the folder that it was made in. */
export type Request = z.infer<typeof Request>
export type Handler = (request: Request, watcher: Host.Watcher) => Effect.Effect<unknown, LifecycleError>

type Answer = { readonly output: unknown } | { readonly error: ConstructorParameters<typeof LifecycleError>[0] }

interface Desk {
  /** One for each checkout that the server has loaded. The first is asked. */
  readonly handlers: ((id: string, request: string) => void)[]
  readonly close: () => void
}

const desks = shared("requests/v1", () => new Map<string, Desk>())

/** Takes requests until the scope closes. One that has been taken runs to its end. */
export const serve = Effect.fnUntraced(function* (
  repository: Repository.Info,
  handler: Handler,
  primary: boolean,
): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  const folder = path.join(repository.state, "requests", yield* Lease.owner(repository))
  const fork = Effect.runForkWith(yield* Effect.context<never>())
  const own = (id: string, request: string): void => void fork(answer(path.join(folder, id), request, handler))
  const desk = desks.get(folder) ?? (yield* attempt(() => open(repository, folder)))
  desk.handlers.splice(primary ? 0 : desk.handlers.length, 0, own)
  yield* Effect.addFinalizer(() =>
    Effect.sync(() => {
      desk.handlers.splice(desk.handlers.indexOf(own), 1)
      if (desk.handlers.length === 0) desk.close()
    }),
  )
})

/** The answer of a server that has the repository open, if one takes the request. `note` hears why one did not. */
export const send = Effect.fnUntraced(function* (
  repository: Repository.Info,
  request: Request,
  {
    watcher,
    about,
    note,
  }: { readonly watcher: Host.Watcher; readonly about?: string; readonly note: (text: string) => void },
): Effect.fn.Return<{ readonly output: unknown } | undefined, LifecycleError> {
  const root = path.join(repository.state, "requests")
  // Only the server that has a worktree loaded can stop what runs there.
  const loaded = (owner: string): number =>
    Number(
      Presence.all(repository, "loaded").some(
        (said) => said.owner === owner && [said.directory, path.basename(said.directory)].includes(about ?? ""),
      ),
    )
  const owners = Paths.list(root).filter((owner) => !Lease.ended(repository, owner))
  for (const owner of owners.toSorted((left, right) => loaded(right) - loaded(left))) {
    if (!isOwn(path.join(root, owner))) note("Another user's OpenCode has this project open, and is not asked.")
    else if (Paths.exists(path.join(root, owner, "open"))) {
      const found = yield* exchange(repository, owner, request, watcher)
      if (found) return "error" in found ? yield* new LifecycleError(found.error) : found
      if (!watcher.cancelled()) note("An OpenCode that has this project open does not answer. It may be suspended.")
    }
  }
  return undefined
})

/** Deletes the folders of servers that have ended. */
export function tidy(repository: Repository.Info): void {
  const root = path.join(repository.state, "requests")
  for (const owner of Paths.list(root))
    if (isOwn(path.join(root, owner)) && Lease.ended(repository, owner))
      rmSync(path.join(root, owner), { recursive: true, force: true })
}

function open(repository: Repository.Info, folder: string): Desk {
  const known = desks.get(folder)
  if (known) return known
  Repository.makeFolder(repository, "requests")
  mkdirSync(folder, { mode: 0o700, recursive: true })
  const take = (name: string): void => {
    const [file, id] = [path.join(folder, name), path.parse(name).name]
    if (!name.endsWith(".request") || !isOwn(folder) || !isOwn(file)) return
    // The command may be withdrawing it, and only one of the two succeeds. It has the person's variables, so it goes at once.
    renameSync(file, `${file}.taken`)
    const request = Paths.read(`${file}.taken`) ?? ""
    Result.try(() => unlinkSync(`${file}.taken`))
    desk.handlers[0]?.(id, request)
  }
  const look = (): void => void Result.try(() => Paths.list(folder).map((name) => Result.try(() => take(name))))
  // Some file systems report no changes.
  const timer = setInterval(look, 1000).unref()
  const watcher = Result.getOrUndefined(Result.try(() => watch(folder, { persistent: false }, look).on("error", look)))
  const desk: Desk = {
    handlers: [],
    close: () => {
      desks.delete(folder)
      clearInterval(timer)
      watcher?.close()
      Result.try(() => unlinkSync(path.join(folder, "open")))
    },
  }
  writeFileSync(path.join(folder, "open"), "")
  desks.set(folder, desk)
  return desk
}

function answer(file: string, text: string, handler: Handler): Effect.Effect<void> {
  const watcher: Host.Watcher = {
    cancelled: () => Paths.exists(`${file}.cancel`),
    step: (step) => void Result.try(() => put(`${file}.step`, step)),
  }
  return attempt(() => Request.parse(JSON.parse(text))).pipe(
    Effect.flatMap((request) => handler(request, watcher)),
    explain(),
    Effect.match({
      onSuccess: (output): Answer => ({ output }),
      onFailure: ({ reason, message, forceRequired, files, operation }): Answer => ({
        error: { reason, message, forceRequired, files, operation },
      }),
    }),
    Effect.flatMap((found) => attempt(() => put(`${file}.answer`, found))),
    // The command would otherwise wait for as long as this server lives.
    Effect.onError(() => Effect.ignore(attempt(() => renameSync(`${file}.room`, `${file}.lost`)))),
    logged("Could not answer opencode-worktree"),
  )
}

const exchange = Effect.fnUntraced(function* (
  repository: Repository.Info,
  owner: string,
  request: Request,
  watcher: Host.Watcher,
): Effect.fn.Return<Answer | undefined, LifecycleError, Scope.Scope> {
  const file = path.join(repository.state, "requests", owner, randomUUID())
  const endings = ["request", "request.new", "room", "lost", "step", "cancel", "answer"]
  yield* Effect.addFinalizer(() =>
    Effect.ignore(attempt(() => endings.map((ending) => rmSync(`${file}.${ending}`, { force: true })))),
  )
  yield* attempt(() => (writeFileSync(`${file}.room`, ""), put(`${file}.request`, request)))
  const deadline = Date.now() + TAKE_SECONDS * 1000
  const get = <A>(ending: string): A | undefined => JSON.parse(Paths.read(`${file}.${ending}`) ?? "null") ?? undefined
  for (let round = 0; ; round++) {
    yield* Effect.sleep(Math.min(2 + round, 40))
    const ended = round % 10 === 9 && (Lease.ended(repository, owner) || Paths.exists(`${file}.lost`))
    const [found, step] = [get<Answer>("answer"), get<Host.Progress>("step")]
    if (step) watcher.step(step)
    if (found) return found
    const waiting =
      !ended && !watcher.cancelled() && Date.now() < deadline && Paths.exists(path.join(path.dirname(file), "open"))
    if (!waiting && Result.isSuccess(Result.try(() => unlinkSync(`${file}.request`)))) return undefined
    if (watcher.cancelled()) Result.try(() => writeFileSync(`${file}.cancel`, ""))
    if (ended)
      return yield* refuse(
        "failed",
        "OpenCode took the request, and gave no answer. If it stopped half-way, the next command rolls that back. `history` shows whether it was done.",
      )
  }
}, Effect.scoped)

function put(file: string, value: unknown): void {
  writeFileSync(`${file}.new`, JSON.stringify(value), { mode: 0o600 })
  renameSync(`${file}.new`, file)
}

/** Windows has no user ids. There the repository's own permissions decide. */
function isOwn(file: string): boolean {
  const stats = Paths.orMissing(() => lstatSync(file))
  return stats !== undefined && !stats.isSymbolicLink() && stats.uid === (process.getuid?.() ?? stats.uid)
}
