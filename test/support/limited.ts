import { writeFileSync } from "node:fs"
import path from "node:path"
import { executable, Sandbox, startServer } from "../../packages/testkit/index.js"

// Permissions do not stop root, so root's server gives up the right to pass over them.
const dropped = "-dac_override,-dac_read_search,-fowner"
const command = process.getuid() === 0 ? ["setpriv", "--bounding-set", dropped] : ["env"]

/** A line of shell that runs a program so that permissions apply to it. */
export const limited = `exec ${command.join(" ")}`

/** Whether a server can be run that permissions apply to. CI must be able to. */
export const canLimit =
  Boolean(process.env.CI) || (Boolean(Bun.which(command[0])) && Bun.spawnSync([...command, "true"]).success)

/** Options for `startServer` that run OpenCode 2 through a line of shell, which ends with the program's name. */
export function wrapped(line = limited) {
  const sandbox = new Sandbox()
  const wrapper = path.join(sandbox.folder("bin"), "opencode")
  writeFileSync(wrapper, `#!/bin/sh\n${line} "${executable(2)}" "$@"\n`, { mode: 0o755 })
  return { sandbox, executable: wrapper }
}

/** Starts such a server; by default, one that permissions apply to. Disposing of it deletes its home. */
export async function startWrapped(line?: string) {
  const options = wrapped(line)
  const server = await startServer(options)
  server[Symbol.asyncDispose] = () => server.stop().then(() => options.sandbox.remove())
  return server
}
