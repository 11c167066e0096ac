import type { Command } from "commander"
import path from "node:path"
import { isLifecycleError, LifecycleError, Paths, some } from "../engine/index.js"
import { Say } from "../schema/say.js"
import { Project } from "./project.js"
import { Shell } from "./shell.js"
import { Terminal } from "./terminal.js"

/** One use of a command. */
export interface Call<Flags> {
  readonly project: Project
  readonly flags: Flags
  /** The command's argument, as it was typed. */
  readonly text: string | undefined
  /** The worktree that the argument names, or else the one that the person is in. */
  readonly subject: () => string
  /** Prints an answer: as it is with `--json`, or else in words. */
  readonly print: <Answer>(answer: Answer, words: (answer: Answer) => void) => Answer
}

/** Gives a command its examples, `--json` and its action. */
export function define<Flags = object>(
  command: Command,
  examples: readonly string[],
  action: (call: Call<Flags>) => Promise<unknown>,
): void {
  command.option("--json", "print the answer as JSON")
  command.addHelpText("after", `\nExamples:\n${examples.map((line) => `  opencode-worktree ${line}`).join("\n")}`)
  command.action(async () => {
    const flags = command.optsWithGlobals()
    const [text] = command.args
    let project: Project | undefined
    const print: Call<Flags>["print"] = (answer, words) => {
      if (flags.json) process.stdout.write(`${JSON.stringify(answer, undefined, 2)}\n`)
      else words(answer)
      printed = true
      return answer
    }
    let printed = false
    try {
      for (const [key, value] of Object.entries({ "the argument": text, ...command.opts() }))
        if (typeof value === "string" && !value.trim())
          command.error(`error: ${key.includes(" ") ? key : `--${key}`} is empty`)
      const opened = (project = await Project.open(flags.C ?? workingFolder()))
      const subject = (): string => {
        if (text === undefined)
          return (
            opened.worktree ??
            command.error(`error: this is not a worktree. Name one: opencode-worktree ${command.name()} NAME`)
          )
        return /^\.\.?($|[/\\])/.test(text) ? path.resolve(opened.folder, text) : text
      }
      await action({ project, flags: flags as Flags, text, subject, print })
    } catch (error) {
      if (!isLifecycleError(error)) throw error
      const { reason, message, forceRequired = false, files, operation } = error
      if (flags.json && !printed) print({ error: { reason, message, forceRequired, files, operation } }, () => {})
      else Terminal.fail(explained(error, command.name(), text, project))
      process.exitCode = 1
    } finally {
      if (project) await leave(project)
    }
  })
}

/** A refusal in the command's own terms, with the next step. */
function explained(
  { reason, message, forceRequired, operation, files }: LifecycleError,
  name: string,
  text: string | undefined,
  project: Project | undefined,
): string {
  const target = text === undefined ? "" : ` ${Terminal.quoted(text)}`
  // The output is on the screen already.
  const said =
    reason === "command" && project?.follower.shown ? message.replace(/(\. Its log is .*)\n[^]*/, "$1") : message
  const [all, onto] = [project?.worktrees() ?? [], Say.resolveOnto(message)]
  return [
    Say.withoutResolve(Say.brief(said, all)).replace(/`(into|onto|resolve|pr|base|branch|from)`/g, "--$1"),
    reason === "unknown" &&
      /worktree of this project/.test(message) &&
      all.length > 0 &&
      `The worktrees are: ${some(
        all.map((item) => item.name),
        10,
      )}`,
    forceRequired && name === "remove" && `To do that: opencode-worktree remove${target} --force`,
    reason === "conflict" &&
      files &&
      /`resolve`/.test(message) &&
      `To settle it: opencode-worktree update${target}${onto ? ` --onto ${Terminal.quoted(onto)}` : ""} --resolve`,
    operation && `To take that back: opencode-worktree undo ${operation}`,
  ]
    .filter(Boolean)
    .join("\n")
}

async function leave(project: Project): Promise<void> {
  const { folder, worktree, primary } = project
  if (worktree && !Paths.exists(folder)) {
    const place = Paths.counterpart(folder, worktree, primary)
    if (!Shell.enter(place)) Terminal.note(`This folder is gone. To go on: cd ${Terminal.quoted(place)}`)
  }
  await project.close()
}

function workingFolder(): string {
  try {
    return process.cwd()
  } catch {
    throw new LifecycleError({
      reason: "missing",
      message: "The folder that you are in has been removed. Change to the project's primary checkout.",
    })
  }
}
