import tab from "@bomb.sh/tab/commander"
import { Argument, Command } from "commander"
import { Result } from "effect"
import { execFileSync } from "node:child_process"
import path from "node:path"
import { Engine } from "../engine/index.js"
import { back } from "./commands/back.js"
import { finish } from "./commands/finish.js"
import { look } from "./commands/look.js"
import { start } from "./commands/start.js"
import { Shell } from "./shell.js"

const DAY = `
A task from start to end:
  opencode-worktree new login
  opencode-worktree diff login
  opencode-worktree land login -m "Add a login page"
  opencode-worktree undo`

const SETUP = `
With the function, cd and new take you to the worktree, and land and remove take you out of it.

Add one of these lines to your shell's file:
  eval "$(opencode-worktree shell bash)"    in ~/.bashrc
  eval "$(opencode-worktree shell zsh)"     in ~/.zshrc, after compinit
  opencode-worktree shell fish | source     in ~/.config/fish/config.fish`

/** All the commands, with their help and completions. */
export function program(): Command {
  const root = new Command("opencode-worktree")
    .description("Start tasks in git worktrees, and land them. It works with or without OpenCode running.")
    .version(Engine.release)
    .option("-C <folder>", "run as if in this folder")
    .addHelpText("after", DAY)
    .exitOverride()
  const groups = { "Start:": start, "Look:": look, "Finish:": finish, "Take back:": back }
  for (const [title, add] of Object.entries(groups)) add(root.commandsGroup(title))
  root
    .commandsGroup("Your shell:")
    .command("shell")
    .description("print a function that changes folders, and completions")
    .addArgument(new Argument("<shell>").choices(Shell.SHELLS))
    .addHelpText("after", SETUP)
    .action((shell: (typeof Shell.SHELLS)[number]) =>
      console.log(`${Shell.wrapper(shell)}\n${Shell.completions[shell]}`),
    )
  root.helpCommand("help [command]", "show a command's options and examples")
  const completions = tab(root, { completionCommandName: "completion" })
  // `shell` prints the scripts.
  Object.assign(root, { commands: root.commands.filter((command) => command.name() !== "completion") })
  completions.commands.delete("completion")
  for (const command of completions.commands.values()) {
    const argument = command.arguments.get("name") ?? command.arguments.get("id")
    if (argument) argument.handler = (offer) => names().forEach((name) => offer(name, ""))
  }
  return root
}

/** Completion has to be quick and cannot wait for a promise, so it asks git alone. */
function names(): string[] {
  const listed = Result.try(() =>
    execFileSync("git", ["worktree", "list", "--porcelain", "-z"], { encoding: "utf8", stdio: "pipe" }),
  )
  return Array.from(Result.getOrElse(listed, () => "").matchAll(/\0worktree ([^\0]*)/g), ([, directory = ""]) =>
    path.basename(directory),
  )
}
