import { Result } from "effect"
import { readFileSync, statSync } from "node:fs"
import path from "node:path"
import { stripVTControlCharacters } from "node:util"
import { type Host, Output, Paths, printable, type Repository } from "../engine/index.js"
import { Terminal } from "./terminal.js"

/** A line of the log that the plugin wrote, and not a command. */
const own = /^\[\d{4}-\d\d-\d\dT\S+\] (.*)/
/** The steps that are worth a line, since they can take long. */
const slow = /^(waiting|pushing|opening)/

/** Shows an operation's steps and its commands' output as they come, wherever it runs. */
export class Follower implements Host.Watcher {
  /** Whether the person has asked it to stop. */
  stopped = false
  /** Whether a command's output has been shown. */
  shown = false
  readonly #folder: string
  /** How much of each log is old. */
  readonly #offsets = new Map<string, number>()
  #log: string | undefined
  #step: string | undefined

  constructor(repository: Repository.Info) {
    this.#folder = path.join(repository.state, "logs")
    for (const name of Paths.list(this.#folder))
      Result.try(() => this.#offsets.set(name, statSync(path.join(this.#folder, name)).size))
  }

  readonly cancelled = (): boolean => this.stopped

  readonly step = ({ kind, step, slug }: Host.Progress): void => {
    this.follow(slug)
    if (step !== this.#step && slow.test(step) && step !== "waiting for prepare")
      Terminal.note(`The ${kind} is ${step}.`)
    this.#step = step
  }

  /** Turns to a worktree's log. */
  follow(slug: string): void {
    if (this.#log !== `${slug}.log`) this.read()
    this.#log = `${slug}.log`
  }

  /** Prints the whole lines that are new. */
  read(): void {
    const name = this.#log
    const all = name && Result.getOrUndefined(Result.try(() => readFileSync(path.join(this.#folder, name))))
    if (!name || !all) return
    const known = this.#offsets.get(name) ?? 0
    // A log that has grown too long is cut in the middle.
    const from = known > all.length ? all.lastIndexOf("\n", -4096) + 1 : known
    const to = Math.max(from, all.lastIndexOf("\n") + 1)
    this.#offsets.set(name, to)
    for (const line of stripVTControlCharacters(all.toString("utf8", from, to))
      .split(/\r\n?|\n/)
      .slice(0, -1)) {
      const command = line.match(own)?.[1]?.match(/^(setup|prepare|check|teardown|afterRemove|start): .*/)?.[0]
      if (command) Terminal.note(`Running ${command}`, "cyan")
      const remark = line.match(own)?.[1]?.match(/^note: (.*)/)?.[1]
      if (remark) Terminal.note(remark)
      this.shown ||= !!command
      if (this.shown && !own.test(line) && !line.startsWith(Output.MARK))
        process.stderr.write(`  ${printable(line.replaceAll("\t", "    "))}\n`)
    }
  }
}
