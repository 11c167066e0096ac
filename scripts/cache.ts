import { execFileSync } from "node:child_process"
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { homedir } from "node:os"
import path from "node:path"

// The programs that some tests need are large, so they are kept outside the checkout, between runs.

const root = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache"), "opencode-worktree-lifecycle")

/** A folder that `fill` has filled, now or in an earlier run. */
export function cached(name: string, fill: (folder: string) => void): string {
  const folder = path.join(root, name)
  // Written last, so what was cut short is made again.
  const marker = path.join(folder, ".complete")
  if (existsSync(marker)) return folder
  console.error(`Setting up ${folder}`)
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { recursive: true })
  fill(folder)
  writeFileSync(marker, "")
  return folder
}

/** Runs a program, and returns its output. A failure throws with what it printed. */
export function run(cwd: string, program: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): string {
  const options = { cwd, env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: Infinity } as const
  return execFileSync(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] }).trim()
}

/** The `bin` folder of an npm package, for any platform. */
export function npmBin(name: string, version: string): string {
  const folder = cached(`${name.replace(/^@/, "").replace("/", "-")}-${version}`, (into) => {
    const tarball = run(into, "npm", ["pack", "--silent", `${name}@${version}`])
    run(into, "tar", ["-xf", tarball, "--strip-components=1"])
    rmSync(path.join(into, tarball))
  })
  return path.join(folder, "bin")
}
