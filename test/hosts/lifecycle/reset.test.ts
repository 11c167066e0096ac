import { describe, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { Inside } from "../../support/inside.js"
import { hosts, read, startCommand, submodule, suite } from "../../support/suite.js"

describe.each(hosts)("reset on OpenCode %d", (host) => {
  const t = suite(host, () => ({ options: { branch: "opencode/{name}" }, files: { ".gitignore": ".env\nbuild/\n" } }))

  test("reset cleans everything, keeps the instance, runs the start command, and saves the work", async () => {
    const project = await t.another({ files: { ".gitignore": ".env\nbuild/\n" } })
    submodule(project)
    const directory = await project.create("dirty")
    await project.load(directory)
    t.git(directory, "submodule", "--quiet", "update", "--init")
    const previousHead = t.commit(directory, { "mine.txt": "mine" })
    write(directory, {
      "README.md": "edited",
      "new.txt": "new",
      ".env": "secret",
      "build/out": "",
      "lib/lib.txt": "edited",
      "lib/x": "",
    })
    const ran = path.join(t.server.sandbox.folder("start"), "ran")
    await startCommand(project, `echo "$OPENCODE_WORKTREE_PATH" > ${ran}`)

    await project.reset(directory)
    const event = await project.event("reset", directory)
    expect(event).toMatchObject({ previousHead, head: project.git("rev-parse", "main") })
    expect(t.git(directory, "status", "--short", "--ignored")).toBe("")
    expect(t.probe.seen("cleanup", directory)).toEqual([])
    await until(() => existsSync(ran) && read(ran) === `${directory}\n`)
    const saved = (name) => read(Inside.snapshotFiles(project, event.snapshot), name)
    expect(["README.md", "new.txt", "lib/lib.txt"].map(saved)).toEqual(["edited", "new", "edited"])
    expect(project.git("show", `${Inside.snapshotRef(event.snapshot)}:mine.txt`)).toBe("mine")
  })

  test("a forced reset interrupts a running session", async () => {
    const directory = await t.project.create("busy")
    const id = await t.model.run(t.project, directory)
    await (host === 2 ? t.project.rpc("reset", { directory, force: true }) : t.project.reset(directory))
    await t.project.event("reset", directory)
    const route = host === 2 ? "/api/session/active" : "/session/status"
    expect(JSON.stringify(await t.server.request("GET", route, { directory }))).not.toContain(id)
  })
})
