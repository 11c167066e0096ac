import { expect, test } from "bun:test"
import { rmSync } from "node:fs"
import path from "node:path"
import { lifecycle, write } from "../../../packages/testkit/index.js"
import { schema } from "../../../scripts/schema.js"
import { engine } from "../../support/engine.js"
import { failure, read, refusal } from "../../support/suite.js"

const FILE = ".opencode/worktree-lifecycle.json"

test("the JSON Schema is that of the options; `npm run schema` writes it", () => {
  expect(JSON.parse(read(lifecycle, "options.schema.json"))).toEqual(JSON.parse(JSON.stringify(schema)))
})

const t = engine(() => ({
  options: { branch: "entry/{name}" },
  files: { [FILE]: '{ "$schema": "x", "branch": "file/{name}", "setup": "echo first > ran" }' },
}))

test.each([
  [Buffer.from('\ufeff{ "fetch": true }', "utf16le"), "save it as UTF-8"],
  [Buffer.from('{ "setup": "echo é" }', "latin1"), "save it as UTF-8"],
  ["{\n“fetch”: true }", "line 2: invalid symbol"],
  ['{ "stup": "x" }', '"stup"'],
  ["[]", "expected object"],
])("a file that cannot be used is refused with the cause (%#)", async (content, cause) => {
  write(t.project.directory, { [FILE]: content })
  const { message } = await failure(t.project.create("refused"))
  expect([message.includes(FILE), message]).toEqual([true, expect.stringContaining(cause)])
  rmSync(path.join(t.project.directory, FILE))
})

test("`shell` names the shell for commands, and one that is missing is named", async () => {
  const project = await t.another({ options: { shell: "sh", setup: "echo $0 > shell.txt" } })
  expect(read(await project.create("one"), "shell.txt")).toBe("sh\n")
  const missing = await t.another({ options: { shell: "no-such-shell", setup: "true" } })
  expect(await refusal(missing.create("one"), "command")).toMatch(/no-such-shell.*\(option shell\)/)
})
