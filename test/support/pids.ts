import { existsSync } from "node:fs"
import path from "node:path"
import { type Sandbox, until } from "../../packages/testkit/index.js"
import { Processes } from "./inside.js"
import { read } from "./suite.js"

/** Has commands note their pids by name. What is still running at the end of the test is ended. */
export function pids(sandbox: Sandbox) {
  const folder = sandbox.folder("pids")
  const seen = []
  return {
    note: (name, pid = "$!") => `echo ${pid} > ${folder}/${name}`,
    async get(name) {
      seen.push(await until(() => existsSync(path.join(folder, name)) && Number(read(folder, name))))
      return seen.at(-1)
    },
    [Symbol.dispose]: () => seen.filter(Processes.alive).forEach((pid) => Processes.signal(pid, "SIGKILL")),
  }
}
