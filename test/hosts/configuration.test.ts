import { describe, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { configuration, lifecycle, Project, startServer, until, write } from "../../packages/testkit/index.js"
import { blocks, pages, sections } from "../docs/pages.js"
import { built, hosts, read, suite } from "../support/suite.js"

const FILE = ".opencode/worktree-lifecycle.json"

describe.each(hosts)("the options file on OpenCode %d", (host) => {
  const t = suite(host, () => ({
    options: { branch: "entry/{name}" },
    files: { [FILE]: '{ "$schema": "x", "branch": "file/{name}", "setup": "echo first > ran" }' },
  }))

  test("its options count, an edit counts at once, and the entry's win", async () => {
    const directory = await t.project.create("one")
    expect([(await t.project.event("created", directory)).branch, read(directory, "ran")]).toEqual([
      "entry/one",
      "first\n",
    ])
    if (host === 2)
      expect(await t.project.rpc("status", {}, directory)).toMatchObject({
        options: { branch: "entry/{name}", setup: ["echo first > ran"], hookTimeout: 600 },
        sources: { branch: "entry", setup: "file", hookTimeout: "default" },
        problems: [],
      })
    write(t.project.directory, {
      [FILE]: '\ufeff// For the team\r\n{\r\n  "setup": ["echo é > ran",], /* quick */\r\n}\r\n',
    })
    expect(read(await t.project.create("two"), "ran")).toBe("é\n")
  })

  test("a plugin in .opencode/plugins uses the SDK as the manual says, in a new worktree too", async () => {
    const section = sections(pages["docs/events-and-hooks.md"])["A plugin in the project"]
    const directory = t.server.sandbox.repository({ "opencode.json": configuration(host, {}) })
    await Bun.$`sh -ec ${blocks(section, "sh")[0]}`.cwd(directory).env({ ...process.env, CLONE: lifecycle })
    t.commit(directory, { ".opencode/plugins/naming.js": blocks(section, "js")[0] })
    const project = await Project.open(t.server, directory)
    const worktree = await project.create("local")
    expect((await project.event("created", worktree)).branch).toBe("feat/local")
    await project.load(worktree)
    await project.reset(worktree)
    await until(() => t.server.log.includes(`Reset ${worktree}`))
  })
})

test("`status` names the host's log, and each entry that has no effect", async () => {
  await using server = await startServer()
  const global = path.join(server.sandbox.env.XDG_CONFIG_HOME, "opencode")
  const entry = (fields) => JSON.stringify({ plugins: [{ package: built, ...fields }] })
  write(global, { "opencode.json": entry({ options: { keep: 9 } }) })
  await server.kill("SIGTERM")
  await server.start()
  const problems = async (files) => {
    const status = await (await Project.open(server, server.sandbox.repository(files))).rpc("status")
    expect(existsSync(status.log)).toBe(true)
    return status.problems.join("\n")
  }
  expect(await problems({ "opencode.json": entry({ options: { keep: 3 } }) })).toBe("")
  expect(await problems({ "opencode.json": entry({ option: { keep: 3 } }) })).toContain('has the key "option"')
  expect(await problems({ "packages/app/opencode.json": entry({ options: { keep: 3 } }) })).toContain(
    "packages/app/opencode.json sets keep, to no effect",
  )
  expect(await problems({ "worktree-lifecycle.json": "{}" })).toContain("worktree-lifecycle.json has no effect")
  const slash = JSON.stringify({ plugins: [{ package: `git+file://${built}/`, options: { keep: 3 } }] })
  expect(await problems({ "opencode.json": slash })).toContain("spell `package` the same")
})
