import { Effect, Exit, Logger, Scope } from "effect"
import path from "node:path"
import {
  Configuration,
  Engine,
  Entry,
  Here,
  HostFiles,
  Ineffective,
  LifecycleError,
  Name,
  Paths,
  Preparation,
  Primary,
  Repository,
  Requests,
  Standalone,
} from "../engine/index.js"
import { Follower } from "./follower.js"
import { Terminal } from "./terminal.js"

const NO_SERVER =
  "No OpenCode has this project open, so the dev server was not started. It starts when the worktree is next used in OpenCode."

/** The project that the command runs in. A server that has it open runs the operations, or else this process does. */
export class Project {
  readonly follower: Follower
  #own: Promise<Standalone.Opened> | undefined
  #entry: unknown
  readonly #scope = Scope.makeUnsafe()
  #waiting: (() => void) | undefined
  #removing = false

  private constructor(
    readonly repository: Repository.Info,
    /** The folder that the person is in, and the worktree that this is in. */
    readonly folder: string,
    readonly worktree: string | undefined,
  ) {
    this.follower = new Follower(repository)
  }

  static async open(start: string): Promise<Project> {
    const folder = Paths.real(path.resolve(start))
    const here = (await run(Here.find(folder)))?.entry.directory
    const up = (at: string): string | undefined =>
      Entry.common(at) ? at : path.dirname(at) === at ? undefined : up(path.dirname(at))
    const root = Paths.isDirectory(folder) ? (here ?? up(folder)) : undefined
    const common = root && Entry.common(root)
    if (!root || !common)
      throw new LifecycleError({ reason: "invalid", message: `${folder} is not in a git repository.` })
    const source = (await run(Here.find(root)))?.record?.source
    const main = path.basename(common) === ".git" ? path.dirname(common) : common
    const [primary = main] = Primary.candidates(main, source ? [root, source] : [root])
    // A process that works in a folder keeps it from being removed on Windows.
    process.chdir(primary)
    return new Project(await run(Repository.open(primary)), folder, here === primary ? undefined : here)
  }

  get primary(): string {
    return this.repository.checkout
  }

  /** Whether this process runs the operations. */
  get alone(): boolean {
    return this.#own !== undefined
  }

  /** Calls an RPC method. Ctrl+C cancels it, and the answer then says what was left. */
  async call<Name extends Engine.Method>(method: Name, input: Engine.Input<Name>): Promise<Engine.Output<Name>> {
    const { follower, repository } = this
    const request = { method, input: { ...input, environment: { ...process.env } }, directory: this.folder }
    this.#removing = method === "remove" || method === "cleanup"
    const answer = await this.#watched(async () => {
      const sent = this.alone
        ? undefined
        : await run(
            Requests.send(repository, request, {
              watcher: follower,
              about: Object(input).directory,
              note: Terminal.note,
            }),
          )
      if (sent) return sent.output
      if (follower.stopped)
        throw new LifecycleError({ reason: "cancelled", message: "It was cancelled. Nothing was changed." })
      const { as } = await (this.#own ??= this.#open())
      if (method === "serve" && !Object(input).stop) throw new LifecycleError({ reason: "off", message: NO_SERVER })
      return run(Engine.requested((name, checked, caller) => as(caller)[name](checked))(request, follower))
    })
    return (
      method === "status" && !Object(answer).sources ? await this.#status(answer as Engine.Output<"status">) : answer
    ) as Engine.Output<Name>
  }

  /** The worktrees, as git has them. */
  worktrees(): { readonly name: string; readonly directory: string }[] {
    const all = Entry.checkouts(this.repository.common).filter(
      (directory) => directory !== this.primary && Paths.isDirectory(directory),
    )
    return all.map((directory) => ({ name: path.basename(directory), directory }))
  }

  /** The folder of the worktree that has a name. That needs no server. */
  locate(name: string): string {
    const all = this.worktrees().map(({ directory }) => directory)
    const wanted = (directory: string): boolean =>
      path.isAbsolute(name)
        ? Paths.same(directory, Paths.realOrGiven(name))
        : path.basename(directory).normalize() === Name.folder(name).normalize()
    const found = [...new Set([...all, this.primary])].filter(wanted)
    if (found[0] && found.length === 1) return found[0]
    const message = found[0]
      ? `${found.join(" and ")} share that name. Give the path.`
      : `${JSON.stringify(name)} is not a worktree of this project.`
    throw new LifecycleError({ reason: "unknown", message })
  }

  /** Says how a worktree's `prepare` goes on. With no server to leave it to, this waits for it, and fails if it does. */
  async prepared(directory: string, made?: "new"): Promise<void> {
    const slug = (await run(Here.find(directory)))?.record?.slug
    if (!slug) return
    const preparing = Preparation.read(this.repository, slug).state === "preparing"
    if (!this.alone)
      return void (
        preparing &&
        Terminal.note(`It is being prepared. To see how that goes: opencode-worktree log ${path.basename(directory)}`)
      )
    this.follower.follow(slug)
    this.#waiting = () =>
      void run(
        Effect.ignore(
          Effect.flatMap(
            Effect.promise(() => this.#own ?? this.#open()),
            ({ engine }) => engine.prepare({ directory, cancel: true }),
          ),
        ),
      )
    const { error } = await this.#watched(() => run(Preparation.ended(this.repository, slug)))
    if (preparing && error)
      throw new LifecycleError({
        reason: "command",
        message: `The worktree is there, but is not ready. To try again: opencode-worktree prepare ${path.basename(directory)}\n${error}`,
      })
    const found = Configuration.read(this.#entry, this.primary)
    if (made && found.kind === "valid" && found.options.serve) Terminal.note(NO_SERVER)
  }

  /** Finishes what this process has begun in the background. */
  async close(): Promise<void> {
    const opened = await this.#own?.catch(() => undefined)
    if (opened) await this.#watched(() => run(Effect.andThen(opened.settled, Scope.close(this.#scope, Exit.void))))
    // There is no server's log for what went wrong on the side. The rest is in an answer too.
    for (const text of warnings)
      if (!Terminal.said(text.split("\n", 1).join().slice(-40))) Terminal.note(text, "yellow")
  }

  async #open(): Promise<Standalone.Opened> {
    const { primary, repository } = this
    const [{ entry, parent }, projectID] = await run(
      Effect.all([HostFiles.read(primary), HostFiles.projectID(repository)]),
    )
    this.#entry = entry
    const usual = path.join(HostFiles.data(), "worktree", projectID.slice(0, 6))
    // A dev server would end with this process.
    const input = {
      primary,
      parent: parent ?? usual,
      options: entry,
      host: { projectID },
      override: { serve: undefined },
      brief: true,
    }
    return run(Scope.provide(Standalone.open(input), this.#scope))
  }

  /** Adds what only OpenCode 2 reads for itself: where each option is from, and which have no effect. */
  async #status(status: Engine.Output<"status">): Promise<Engine.Output<"status">> {
    const { entry } = await run(HostFiles.read(this.primary))
    const found = Configuration.read(entry, this.primary)
    const problems = [...(await run(Ineffective.find(this.primary, entry, []))), ...status.problems]
    return {
      ...status,
      problems,
      ...(found.kind === "valid" && { sources: found.sources }),
      ...(found.kind === "valid" && this.alone && { options: found.options }),
    }
  }

  /** Shows output and heeds signals while something runs. */
  async #watched<A>(work: () => Promise<A>): Promise<A> {
    const stop = (signal: NodeJS.Signals): void => {
      // A server closes the terminals in a worktree that it removes, and this may be running in one.
      if (signal !== "SIGINT" && this.#removing && !this.alone) process.exit(1)
      if (this.follower.stopped) {
        if (signal !== "SIGINT") return
        Terminal.note(
          this.alone
            ? "Stopped. To roll back what is unfinished: opencode-worktree list"
            : "OpenCode has been asked to cancel it, and will when it can.",
        )
        process.exit(1)
      }
      this.follower.stopped = true
      this.#waiting?.()
      Terminal.note("Cancelling…", "yellow")
    }
    const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const
    const timer = setInterval(() => this.follower.read(), 100)
    for (const signal of signals) process.on(signal, stop)
    return work().finally(() => {
      clearInterval(timer)
      for (const signal of signals) process.off(signal, stop)
      this.follower.read()
    })
  }
}

const warnings = new Set<string>()
const logger = Logger.make(({ logLevel, message }) => {
  if (logLevel === "Warn" || logLevel === "Error") warnings.add([message].flat().join(" "))
})

export function run<A>(effect: Effect.Effect<A, LifecycleError>): Promise<A> {
  return Effect.runPromise(Effect.provideService(effect, Logger.CurrentLoggers, new Set([logger])))
}
