// Installs the locked dependencies if they are missing or out of date, then runs the pinned bun.
// It is plain JavaScript so that a machine needs only Node.
import { spawnSync } from "node:child_process"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import path from "node:path"
import { fileURLToPath } from "node:url"

const root = fileURLToPath(new URL("..", import.meta.url))
const lock = readFileSync(path.join(root, "bun.lock"), "utf8")
const stamp = path.join(root, "node_modules", ".installed-lock")

function run(program, args, options) {
  const result = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options })
  if (result.error) console.error(result.error.message)
  if (result.status !== 0) process.exit(result.status ?? 1)
}

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== lock) {
  const version = JSON.parse(readFileSync(path.join(root, "package.json"), "utf8")).devDependencies.bun
  const args = ["exec", "--yes", `--package=bun@${version}`, "--", "bun", "install", "--frozen-lockfile"]
  run("npm", args, { shell: process.platform === "win32" })
  writeFileSync(stamp, lock)
}

const PATH = [path.join(root, "node_modules", ".bin"), process.env.PATH].join(path.delimiter)
run(path.join(root, "node_modules", "bun", "bin", "bun.exe"), process.argv.slice(2), { env: { ...process.env, PATH } })
