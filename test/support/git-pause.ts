import { existsSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { type Sandbox, until } from "../../packages/testkit/index.js"

/** Puts a `git` on a server's PATH that runs real git, and can hang before or after one chosen command. */
export function gitPause(sandbox: Sandbox) {
  const folder = sandbox.folder("bin")
  const script = `#!/bin/sh
pause() {
  [ -e ${folder}/$1 ] && read -r pattern < ${folder}/$1 || return 0
  case "$PWD $2" in *$pattern*) : > ${folder}/reached ;; *) return 0 ;; esac
  for _ in $(seq 600); do [ -e ${folder}/resume ] && return 0; sleep 0.1; done
  exit 1
}
pause before "$*"
${Bun.which("git")} "$@" || exit
pause after "$*"
`
  writeFileSync(path.join(folder, "git"), script, { mode: 0o755 })
  return {
    env: { PATH: `${folder}:${process.env.PATH}` },
    /** `pattern` is a shell pattern for git's working directory and arguments. */
    at: (when: "before" | "after", pattern: string) => writeFileSync(path.join(folder, when), `${pattern}\n`),
    reached: () => until(() => existsSync(path.join(folder, "reached"))),
    resume: () => writeFileSync(path.join(folder, "resume"), ""),
    clear: () =>
      ["before", "after", "reached", "resume"].forEach((name) => rmSync(path.join(folder, name), { force: true })),
  }
}
