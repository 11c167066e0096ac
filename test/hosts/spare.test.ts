import { describe, expect, test } from "bun:test"
import { existsSync, statSync } from "node:fs"
import path from "node:path"
import { Sandbox, startServer, until, write } from "../../packages/testkit/index.js"
import { gitPause } from "../support/git-pause.js"
import { Inside } from "../support/inside.js"
import { hosts, read, suite } from "../support/suite.js"

const files = {
  "src/same.txt": "same\n",
  "src/edited.txt": "old\n",
  "src/gone.txt": "gone\n",
  "run.sh": "",
  thing: "",
  "docs/a.md": "",
}
const spare = (project, ...parts) => path.join(Inside.spareFolder(project), ...parts)

/** A spare is a second old by the time it is ready, so a file that git writes anew has another time. */
const identity = (folder) => statSync(path.join(folder, "src/same.txt")).mtimeMs

/** Waits for the spare, and returns what its use is known by. */
async function ready(project) {
  await until(() => existsSync(spare(project)))
  return identity(spare(project, "files"))
}

describe.each(hosts)("the spare on OpenCode %d", (host) => {
  const t = suite(host, () => ({ files, options: { spare: true } }))

  test("it is made when the project is opened, has no row, and is what a create takes", async () => {
    const mark = await ready(t.project)
    expect([await t.project.rows(), identity(await t.project.create())]).toEqual([[], mark])
  })
})

test("the spare is not changed any more once OpenCode 1 has answered with its path", async () => {
  const sandbox = new Sandbox()
  using _ = { [Symbol.dispose]: () => sandbox.remove() }
  const pause = gitPause(sandbox)
  await using server = await startServer({ host: 1, env: pause.env })
  const project = await server.project({ files, options: { spare: true } })
  await ready(project)
  pause.at("before", "reset --hard")
  const editing = server
    .request("POST", "/experimental/worktree", { directory: project.directory, body: {} })
    .then(({ directory }) => (write(directory, { "src/edited.txt": "work\n" }), directory))
  await pause.reached()
  // An answer that is on its way arrives before this one.
  await project.rows()
  pause.resume()
  const directory = await editing
  await until(() => server.events.some((event) => event.type === "worktree.ready"))
  expect(read(directory, "src/edited.txt")).toBe("work\n")
})
