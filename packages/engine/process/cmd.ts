export * as Cmd from "./cmd.js"

import path from "node:path"

// `cmd.exe` pastes a variable's value into a line before it reads that line, in a batch file too.

/** The variables that anybody who names a worktree or a branch can fill. */
const named = ["OPENCODE_WORKTREE_NAME", "OPENCODE_WORKTREE_BRANCH"]
const special = /[&|<>^"%!]|\)\W*else/i

/** Whether commands run in `cmd.exe`, given the option `shell`. */
export function used(shell: string | undefined): boolean {
  return shell ? /^cmd(\.exe)?$/i.test(path.win32.basename(shell)) : process.platform === "win32"
}

/** Why `cmd.exe` must not run a command with these variables, as the rest of a sentence about the command. */
export function problem(command: string, env: Readonly<Record<string, string | undefined>> = {}): string | undefined {
  const [written, variable] = /\$\{?(OPENCODE_WORKTREE_\w*)\}?/.exec(command) ?? []
  if (written)
    return (
      `has ${written}, which cmd.exe would pass on as it is written, the same for every worktree. ` +
      `Write %${variable}%, or set the option \`shell\`.`
    )
  const unsafe = named.find((name) => special.test(env[name] ?? ""))
  return (
    unsafe &&
    `gets ${unsafe}=${env[unsafe]}, in which cmd.exe would take ${special.exec(env[unsafe] ?? "")} for part of a command. ` +
      "Use a name and a branch without it, or set the option `shell`."
  )
}

/** Why a project's start command must not run in a worktree's folder. It gets the name as part of the path. */
export function startProblem(folder: string): string | undefined {
  const [found] = (used(undefined) && special.exec(folder)) || []
  return found
    ? `In the name ${folder}, cmd.exe would take ${found} for part of a command. Use a name without it.`
    : undefined
}
