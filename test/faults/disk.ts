import { execFileSync } from "node:child_process"
import { mkdirSync, rmSync } from "node:fs"
import path from "node:path"
import { Sandbox, write } from "../../packages/testkit/sandbox.js"
import { builder } from "../differential/builder.js"
import { canMount, fill, mount } from "../support/disks.js"
import { forget, options } from "./engine.js"

// The one folder where this process's repositories are. Git stores absolute paths, so a copy is put back just there.

const sandbox = new Sandbox()
const real = canMount && !process.env.FAULTS_NO_MOUNT
const mounts = real ? ["12m", "2g"].map((size) => mount(sandbox, ["-t", "tmpfs", "-o", `size=${size}`, "none"])) : []
const [disk, copies] = real ? mounts.map(({ at }) => at) : [sandbox.folder("disk"), sandbox.folder("copies")]
const filler = path.join(disk, "filler")
export const root = path.join(disk, "root")
export const scratch = sandbox.folder("scratch")
mkdirSync(root)

process.on("exit", () => {
  for (const mounted of mounts) mounted[Symbol.dispose]()
  sandbox.remove()
})

// A copy has other inodes and change times, which git is told to overlook. The dates make every run's commits the same.
write(sandbox.env.HOME, {
  ".gitconfig": `[user]\nname = Test\nemail = test@example.com\n[protocol "file"]\nallow = always
[core]\ncheckStat = minimal\ntrustctime = false\n[gc]\nauto = 0\n[maintenance]\nauto = false\n`,
})
sandbox.env.GIT_AUTHOR_DATE = sandbox.env.GIT_COMMITTER_DATE = new Date().toISOString()
sandbox.env.GIT_TEMPLATE_DIR = sandbox.folder("template")
for (const name of Object.keys(process.env)) delete process.env[name]
Object.assign(process.env, sandbox.env)

function clear() {
  forget()
  rmSync(root, { recursive: true })
}

/** Empties the disk, and returns a builder for it. */
export function start() {
  clear()
  mkdirSync(root)
  return builder(Object.create(sandbox, { root: { value: root } }), options)
}

let saved = 0

/** Copies the disk, and returns the way to put that copy back. */
export function save() {
  const copy = path.join(copies, String(saved++))
  execFileSync("cp", ["-a", root, copy])
  return () => {
    clear()
    execFileSync("cp", ["-a", copy, root])
  }
}

/** Leaves no room on the disk until `free`. Undefined where nothing can be mounted. */
export const exhaust = real ? () => (mkdirSync(filler), fill(filler)) : undefined
export const free = () => rmSync(filler, { recursive: true, force: true })
