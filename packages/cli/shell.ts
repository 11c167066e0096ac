export * as Shell from "./shell.js"

import { writeFileSync } from "node:fs"

// A program cannot change its shell's folder. So a function wraps it, and names a file to write the folder in.

export const SHELLS = ["bash", "zsh", "fish"] as const

// The commands that this one starts must not write there.
const file = process.env.OPENCODE_WORKTREE_CD
delete process.env.OPENCODE_WORKTREE_CD

/** Has the shell change its folder afterwards. False if the function is not there to do it. */
export function enter(directory: string): boolean {
  if (file) writeFileSync(file, directory)
  return !!file
}

/** The function, in a shell's language. */
export function wrapper(shell: (typeof SHELLS)[number]): string {
  return shell === "fish"
    ? `function opencode-worktree
  set -l file (mktemp); or return
  OPENCODE_WORKTREE_CD=$file command opencode-worktree $argv
  set -l code $status
  test -s $file; and cd (string collect <$file)
  command rm -f -- $file
  return $code
end`
    : `opencode-worktree() {
  local file code=0
  file=$(mktemp) || return
  OPENCODE_WORKTREE_CD=$file command opencode-worktree "$@" || code=$?
  if [ -s "$file" ]; then cd -- "$(command cat -- "$file")" || code=$?; fi
  command rm -f -- "$file"
  return $code
}`
}
