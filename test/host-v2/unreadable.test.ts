import { expect, test } from "bun:test"
import { chmodSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../packages/testkit/index.js"
import { canLimit, startWrapped } from "../support/limited.js"
import { failure, list, read, stored } from "../support/suite.js"

test.if(canLimit)("a folder that cannot be read stops a removal or reset, unless it is ignored", async () => {
  await using server = await startWrapped()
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
