import { afterAll, beforeAll, describe, expect, test } from "bun:test"
import { chmodSync, chownSync, existsSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../packages/testkit/index.js"
import { canLimit, startWrapped } from "../support/limited.js"
import { state } from "../support/state.js"
import { failure, read } from "../support/suite.js"

const root = process.getuid() === 0
const another = (file, mode) => (chmodSync(file, mode), chownSync(file, 12345, 12345))

describe.if(canLimit)("for a user whom permissions apply to", () => {
  let server, project
  const git = (...args) => server.sandbox.git(...args)
  beforeAll(async () => {
    server = await startWrapped()
    project = await server.project({ files: { ".gitignore": ".env\n*.db\npgdata/\nnode_modules/\n" } })
  })
  afterAll(() => server[Symbol.asyncDispose]())

  test.each(["remove", "reset"])("a %s keeps a folder that cannot be read", async (method) => {
    const directory = await project.create(method)
    write(directory, { "new/data/work.txt": "work" })
    chmodSync(path.join(directory, "new/data"), 0)
    await project[method](directory)
    const [{ id }] = (await project.rpc("snapshots")).snapshots
    const data = path.join((await project.rpc("restore", { id })).directory, "new/data")
    chmodSync(data, 0o700)
    expect(read(data, "work.txt")).toBe("work")
  })

  test.if(root)("another's files are kept, and trash that cannot be deleted is in `status`", async () => {
    const directory = await project.create("docker")
    write(directory, { "state.db": "theirs", "node_modules/built/file": "" })
    another(path.join(directory, "state.db"), 0o600)
    another(path.join(directory, "node_modules/built"), 0o755)
    await project.remove(directory)
    expect(existsSync(directory)).toBe(false)
    await until(async () => (await project.rpc("status")).problems.join().includes("Could not delete the trash"))
    const { notes } = await project.rpc("restore", { id: (await project.event("removed", directory)).snapshot })
    expect([read(directory, "state.db"), notes]).toEqual([
      "theirs",
      [expect.stringContaining("state.db cannot be read")],
    ])
  })

  test("a reset that could not write into a folder changes nothing", async () => {
    const directory = await project.create("read-only")
    server.sandbox.commit(directory, { "ro/a": "" })
    const ref = server.sandbox.commit(directory, { "ro/b": "" })
    git(directory, "checkout", "--quiet", "HEAD~1")
    write(directory, { ".env": "secret" })
    chmodSync(path.join(directory, "ro"), 0o555)
    const before = state(git, directory)
    expect((await failure(project.rpc("reset", { directory, ref }))).message).toContain("left as it is")
    expect(state(git, directory)).toEqual(before)
    chmodSync(path.join(directory, "ro"), 0o755)
  })

  test.if(root)("a reset that cannot move another's folder changes nothing", async () => {
    const directory = await project.create("stuck")
    write(directory, { ".env": "secret", "README.md": "edited", "pgdata/base": "rows" })
    another(path.join(directory, "pgdata"), 0o755)
    const before = state(git, directory)
    expect((await failure(project.reset(directory))).message).toMatch(/left as it is.*pgdata/)
    expect([state(git, directory), project.events("reset", directory)]).toEqual([before, []])
    expect((await project.rpc("snapshots")).snapshots.map((item) => item.directory)).not.toContain(directory)
  })
})
