import { expect, test } from "bun:test"
import { chmodSync, existsSync } from "node:fs"
import path from "node:path"
import { Held } from "../../packages/engine/system/held.js"
import { write } from "../../packages/testkit/index.js"
import { canLimit, startWrapped } from "../support/limited.js"
import { state } from "../support/state.js"
import { failure } from "../support/suite.js"

/** A step that fails with a code so many times, and then answers how often it was called. */
function failing(code, times) {
  let calls = 0
  return async () => (++calls > times ? calls : Promise.reject(Object.assign(new Error(code), { code })))
}

test.each(["EBUSY", "EPERM", "EACCES"])("%s is waited out", async (code) => {
  expect(await Held.patiently(failing(code, 3))).toBe(4)
})

test("another error is not", async () => {
  expect((await failure(Held.patiently(failing("ENOENT", 1)))).code).toBe("ENOENT")
})

// A parent that may not be written fails a rename with EACCES, as an open file does on Windows.
test.if(canLimit)("a removal waits for seconds for a folder that is held, and then says what to close", async () => {
  await using server = await startWrapped()
  const project = await server.project()
  const directory = await project.create("held")
  const look = () => state((...args) => server.sandbox.git(...args), directory)
  write(directory, { "work.txt": "work" })
  const before = look()
  chmodSync(path.dirname(directory), 0o555)
  const { message } = await failure(project.remove(directory, { force: true }))
  expect([message, look()]).toEqual([expect.stringContaining("Close any editor, terminal or file manager"), before])

  setTimeout(chmodSync, 2500, path.dirname(directory), 0o755)
  await project.remove(directory, { force: true })
  expect(existsSync(directory)).toBe(false)
})
