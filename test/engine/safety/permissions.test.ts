import { afterAll, beforeAll, describe, expect, test } from "bun:test"
import { chmodSync, chownSync, existsSync, rmSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { spawnEngine } from "../../support/child.js"
import { engine } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { canLimit, limited } from "../../support/limited.js"
import { state } from "../../support/state.js"
import { failure, read, refusal } from "../../support/suite.js"

const root = process.getuid() === 0
const another = (file, mode) => (chmodSync(file, mode), chownSync(file, 12345, 12345))

const t = engine()

describe.if(canLimit)("for a user whom permissions apply to", () => {
  let child, project
  beforeAll(async () => {
    child = spawnEngine(t.sandbox, { line: limited })
    project = await child.another({ files: { ".gitignore": ".env\n*.db\npgdata/\nnode_modules/\n" } })
  })
  afterAll(() => child.kill())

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

  test("a file that setup makes unreadable does not turn the rest of its output into work", async () => {
    const setup = "echo port >> README.md; echo x > closed; chmod 0 closed"
    const other = await child.another({ options: { setup } })
    const directory = await other.create("closed")
    rmSync(path.join(directory, "closed"))
    write(directory, { "f.txt": "f" })
    expect((await other.rpc("land", { directory, dryRun: true })).left).toEqual(["README.md"])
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
    t.commit(directory, { "ro/a": "" })
    const ref = t.commit(directory, { "ro/b": "" })
    t.git(directory, "checkout", "--quiet", "HEAD~1")
    write(directory, { ".env": "secret" })
    chmodSync(path.join(directory, "ro"), 0o555)
    const before = state(t.git, directory)
    expect(await refusal(project.rpc("reset", { directory, ref }), "permission")).toContain("nothing was changed")
    expect(state(t.git, directory)).toEqual(before)
    chmodSync(path.join(directory, "ro"), 0o755)
  })

  test.if(root)("a reset that cannot move another's folder changes nothing", async () => {
    const directory = await project.create("stuck")
    write(directory, { ".env": "secret", "README.md": "edited", "pgdata/base": "rows" })
    another(path.join(directory, "pgdata"), 0o755)
    const before = state(t.git, directory)
    expect(await refusal(project.reset(directory), "permission")).toMatch(/nothing was changed.*pgdata/)
    expect([state(t.git, directory), project.events("reset", directory)]).toEqual([before, []])
    expect((await project.rpc("snapshots")).snapshots.map((item) => item.directory)).not.toContain(directory)
  })

  // A parent that may not be written fails a rename with EACCES, as an open file does on Windows.
  test("a removal waits for seconds for a folder that is held, and then says what to close", async () => {
    const directory = await project.create("held", { directory: t.sandbox.folder("held") })
    const look = () => state(t.git, directory)
    write(directory, { "work.txt": "work" })
    const before = look()
    chmodSync(path.dirname(directory), 0o555)
    const began = Date.now()
    const { message } = await failure(project.remove(directory, { force: true }))
    expect(Date.now() - began).toBeGreaterThan(2500)
    expect([message, look()]).toEqual([expect.stringContaining("Close any editor, terminal or file manager"), before])

    const removing = project.remove(directory, { force: true })
    await until(() => Inside.pending(project).length > 0)
    chmodSync(path.dirname(directory), 0o755)
    await removing
    expect(existsSync(directory)).toBe(false)
  })
})
