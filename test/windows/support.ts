import { afterAll, beforeAll } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { Sandbox, startServer, until, write } from "../../packages/testkit/index.js"
import { read } from "../support/suite.js"

/** Starts in the background, notes its pid, and serves on `PORT` if it has one. */
const program = `
  const { PORT } = process.env
  if (PORT) Bun.serve({ hostname: "127.0.0.1", port: Number(PORT), fetch: () => new Response(process.cwd()) })
  require("node:fs").writeFileSync(import.meta.dir + "/" + require("node:path").basename(process.cwd()), String(process.pid))
  setInterval(() => {}, 1000)`

/** One real `opencode.exe` for the tests around this call. */
export function windows() {
  const sandbox = new Sandbox()
  const folder = sandbox.folder("stay")
  write(folder, { "stay.js": program })
  const t = {
    sandbox,
    server: undefined,
    git: (directory, ...args) => sandbox.git(directory, ...args),
    /** A command that keeps running in the worktree. */
    stay: `"${process.execPath}" "${path.join(folder, "stay.js")}"`,
    /** The same in the background, ending once that has started. */
    get background() {
      const file = path.join(folder, "%OPENCODE_WORKTREE_NAME%")
      const wait = `"${process.execPath}" -e "while (!require('fs').existsSync(process.argv[1])) Bun.sleepSync(20)" "${file}"`
      return `start "" /b ${t.stay} & ${wait}`
    },
    /** The pid of that command in a worktree. */
    pid: (name) => until(() => existsSync(path.join(folder, name)) && Number(read(folder, name)), { seconds: 60 }),
    /** A process of the test's own that works in a directory. */
    async hold(directory) {
      const child = Bun.spawn([process.execPath, "-e", "console.log(1); setInterval(() => {}, 1000)"], {
        cwd: directory,
      })
      await child.stdout.getReader().read()
      return { pid: child.pid, [Symbol.asyncDispose]: async () => void (child.kill(), await child.exited) }
    },
  }
  beforeAll(async () => void (t.server = await startServer({ sandbox })))
  afterAll(async () => {
    await t.server.stop()
    // Under Wine, Bun cannot delete git's read-only files, and the whole drive is deleted afterwards.
    if (!process.env.WINELOADER) sandbox.remove()
  })
  return t
}
