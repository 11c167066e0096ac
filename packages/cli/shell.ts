export * as Shell from "./shell.js"

import { existsSync, writeFileSync } from "node:fs"

// A program cannot change its shell's folder. So a function wraps it, and names a file to write the folder in.

export const SHELLS = ["bash", "zsh", "fish"] as const

// The commands that this one starts must not write there.
const file = process.env.OPENCODE_WORKTREE_CD
delete process.env.OPENCODE_WORKTREE_CD

/** Has the shell change its folder afterwards. False if the function is not there to do it. */
export function enter(directory: string): boolean {
  // After Ctrl+Z the function has gone on, and has deleted its file.
  if (!file || !existsSync(file)) return false
  writeFileSync(file, directory)
  return true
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

/** Tab asks `opencode-worktree complete`. The library's own scripts need bash-completion, and do not quote a name. */
export const completions: Readonly<Record<(typeof SHELLS)[number], string>> = {
  bash: `_opencode_worktree() {
  local word rest
  COMPREPLY=()
  while IFS=$'\\t' read -r word rest; do
    [[ $word == :* ]] || COMPREPLY+=("$(printf %q "$word")")
  done < <(command opencode-worktree complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _opencode_worktree opencode-worktree`,
  zsh: `_opencode_worktree() {
  local -a found=(\${\${(f)"$(command opencode-worktree complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"}:#:*})
  compadd -- \${found%%$'\\t'*} || _files
}
if (( $+functions[compdef] )); then compdef _opencode_worktree opencode-worktree; fi`,
  fish: `complete -c opencode-worktree -f -a '(command opencode-worktree complete -- (commandline -opc)[2..] "$(commandline -ct)" 2>/dev/null | string match -v ":*")'`,
}
