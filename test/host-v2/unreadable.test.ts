import { expect, test } from "bun:test"
import { chmodSync, writeFileSync } from "node:fs"
import path from "node:path"
import { executable, Sandbox, startServer, until, write } from "../../packages/testkit/index.js"
import { failure, list, read, stored } from "../support/suite.js"

// Permissions do not stop root, so root's server gives up the right to pass over them.
const limited = process.getuid() === 0 ? ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"] : ["env"]
const canLimit = Boolean(Bun.which(limited[0])) && Bun.spawnSync([...limited, "true"]).success

test.if(canLimit)("a folder that cannot be read stops a removal or reset, unless it is ignored", async () => {
  const sandbox = new Sandbox()
  using _ = { [Symbol.dispose]: () => sandbox.remove() }
  const wrapper = path.join(sandbox.folder("bin"), "opencode")
  writeFileSync(wrapper, `#!/bin/sh\nexec ${limited.join(" ")} "${executable(2)}" "$@"\n`, { mode: 0o755 })
  await using server = await startServer({ sandbox, executable: wrapper })
  const project = await server.project({ files: { ".gitignore": "cache/\n" } })
  const directory = await project.create("closed")
  write(directory, { "new/data/work.txt": "work", "cache/blob": "" })
  const data = path.join(directory, "new/data")
  for (const folder of [data, path.join(directory, "cache")]) chmodSync(folder, 0)
  for (const call of [() => project.remove(directory), () => project.reset(directory)])
    expect((await failure(call())).message).toContain(`${data} cannot be read`)

  chmodSync(data, 0o700)
  expect(read(data, "work.txt")).toBe("work")
  await project.remove(directory, { force: true })
  const { snapshot } = await project.event("removed", directory)
  expect(project.git("show", `refs/opencode/snapshots/${snapshot}:new/data/work.txt`)).toBe("work")
  await until(() => list(stored(project, "trash")).length === 0)
})
