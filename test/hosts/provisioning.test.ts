import { describe, expect, test } from "bun:test"
import { chmodSync, existsSync, rmSync, symlinkSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../packages/testkit/index.js"
import { Inside } from "../support/inside.js"
import { files } from "../support/state.js"
import { hosts, read, suite } from "../support/suite.js"

const ignore = ".env*\n*.pem\nconfig/local/\nnode_modules/\n"
const present = (directory) =>
  Object.keys(files(directory))
    .filter((name) => !/README|opencode.json|gitignore/.test(name))
    .toSorted()

describe.each(hosts)("provisioning on OpenCode %d", (host) => {
  const t = suite(host, () => ({ files: { ".gitignore": ignore } }))
  const log = () => path.join(t.server.sandbox.folder("log"), "log")

  test(".worktreeinclude copies what both matches and is ignored, with modes and links, after create and reset", async () => {
    const project = await t.another({ files: { ".gitignore": ignore } })
    const include = ".env*\n!.env.production\nconfig/\nnotes.txt\n"
    write(project.directory, {
      ".worktreeinclude": include,
      ".env": "A=1",
      ".env.production": "",
      "key.pem": "",
      "notes.txt": "",
      "config/local/a": "a",
    })
    chmodSync(path.join(project.directory, ".env"), 0o600)
    symlinkSync(".env", path.join(project.directory, ".env.link"))
    const directory = await project.create("include")
    const expected = { ".env": "600 A=1", ".env.link": "-> .env", "config/local/a": expect.stringMatching(/ a$/) }
    expect([present(directory), files(directory)]).toMatchObject([Object.keys(expected), expected])
    write(directory, { ".env": "edited" })
    await project.reset(directory)
    expect(files(directory)).toMatchObject(expected)
  })

  test("commands get their values through the environment, so shell characters stay text", async () => {
    const file = log()
    const record = (label) =>
      `printf '%s\\n' "${label} $PWD $OPENCODE_WORKTREE_PATH $OPENCODE_WORKTREE_BASE $OPENCODE_WORKTREE_NAME $OPENCODE_WORKTREE_BRANCH $OPENCODE_WORKTREE_SLUG $OPENCODE_WORKTREE_PORT" >> ${file}`
    const project = await t.another({
      options: {
        setup: [record("setup"), "echo said-by-setup"],
        teardown: record("teardown"),
        afterRemove: record("after"),
      },
    })
    const [name, branch] = ["$(touch pwned); 'x'", "a;`id`&$HOME"]
    t.probe.on("create.before", (draft) => void Object.assign(draft, { name, branch }))
    const directory = await project.create("x")
    await project.reset(directory)
    await project.remove(directory)
    await until(() => read(file).includes("after"))
    const values = `${directory} ${project.directory} ${name} ${branch} ${project.events("created")[0].slug} ${read(file).match(/ ([23]\d{3}0)\n/)[1]}`
    const lines = [`setup ${directory}`, `setup ${directory}`, `teardown ${directory}`, `after ${project.directory}`]
    expect(read(file)).toBe(lines.map((line) => `${line} ${values}\n`).join(""))
    expect(t.server.log).toContain("worktree setup: said-by-setup")
    await until(() => !existsSync(Inside.portFile(project, project.events("created")[0].slug)))
  })

  test("a worktree that was deleted by hand is pruned, with afterRemove and no teardown", async () => {
    const file = log()
    const options = { teardown: `echo teardown >> ${file}`, afterRemove: `echo $OPENCODE_WORKTREE_NAME >> ${file}` }
    const project = await t.another({ options })
    const directory = await project.create("vanished")
    rmSync(directory, { recursive: true })
    if (host === 2) await project.refresh()
    // OpenCode 1 has no refresh, and prunes when the project starts.
    else
      await t.server
        .kill()
        .then(() => t.server.start())
        .then(() => project.load(project.directory))
    expect((await project.event("removed", directory)).reason).toBe("pruned")
    expect(await until(() => existsSync(file) && read(file))).toBe("vanished\n")
  })
})
