import { expect, test } from "bun:test"
import { chmodSync, mkdirSync, realpathSync, statSync, symlinkSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { spawnEngine } from "../../support/child.js"
import { engine } from "../../support/engine.js"
import { canLimit, limited } from "../../support/limited.js"
import { list, read } from "../../support/suite.js"

const t = engine()

test.if(canLimit)(".worktreeinclude gives a working copy, and enters a disposable folder only by name", async () => {
  await using child = spawnEngine(t.sandbox, { line: limited })
  const project = await child.another({
    files: {
      ".gitignore": ".env\nlocal/\nnode_modules/\nvenv/\n*.link\n.worktrees/\n",
      ".worktreeinclude": ".env\nlocal/\n*.link\nnode_modules/.bin/tool\n.worktrees/\n",
      "app/index.js": "",
    },
  })
  const at = (...names) => path.join(project.directory, ...names)
  write(project.directory, {
    ".env": "root",
    "../shared.env": "shared",
    "local/key": "key",
    "local/closed": "closed",
    "node_modules/.bin/tool": "tool",
    "app/node_modules/lib/.env": "",
    "venv/pyvenv.cfg": "",
    "venv/lib/.env": "",
  })
  mkdirSync(at("local/empty"))
  symlinkSync("../shared.env", at("outside.link"))
  symlinkSync(at("local/key"), at("inside.link"))
  symlinkSync("venv/lib/.env", at("lonely.link"))
  chmodSync(at("local"), 0o700)
  chmodSync(at("local/closed"), 0)
  // If this were entered, the log would say that it cannot be read.
  chmodSync(at("app/node_modules/lib"), 0)

  const directory = await project.create("copy", { directory: at(".worktrees/deeper") })
  expect([list(`${directory}/local`).toSorted(), statSync(`${directory}/local`).mode & 0o777]).toEqual([
    ["empty", "key"],
    0o700,
  ])
  expect([".env", "outside.link", "node_modules/.bin/tool"].map((name) => read(directory, name))).toEqual([
    "root",
    "shared",
    "tool",
  ])
  expect(realpathSync(`${directory}/inside.link`)).toBe(`${directory}/local/key`)
  expect([list(`${directory}/app`), list(`${directory}/venv`), list(`${directory}/.worktrees/deeper`)]).toEqual([
    ["index.js"],
    [],
    [],
  ])
  const [line] = await until(() => child.log.match(/Not copied from.*/))
  expect([line.includes("local/closed"), line.includes("node_modules")]).toEqual([true, false])
  const named = [expect.stringMatching(/^Not copied from .*"local\/closed": /)]
  expect((await project.rpc("create", { name: "told" })).notes).toEqual(named)
  expect((await project.rpc("reset", { directory })).notes).toEqual(named)
  expect((await project.rpc("log", { directory })).text).toContain("local/closed")
  chmodSync(at("app/node_modules/lib"), 0o700)
  expect(child.log).toMatch(/lonely\.link.{0,4} it is a link to something that is not copied/)
})
