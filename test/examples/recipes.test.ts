import { expect, test } from "bun:test"
import { execFileSync } from "node:child_process"
import { existsSync, rmSync } from "node:fs"
import path from "node:path"
import { startServer, until, write } from "../../packages/testkit/index.js"
import { blocks, pages, sections } from "../docs/pages.js"
import { identify } from "../support/landing.js"
import { initdb, startPostgres } from "../support/postgres.js"
import { read, suite } from "../support/suite.js"

const t = suite(2, () => ({ options: false }))
const recipes = sections(pages["docs/recipes.md"])
const optionsOf = (title) => ({ ".opencode/worktree-lifecycle.json": blocks(recipes[title], "jsonc")[0] })

/** A package whose dev server answers with the value of an expression. */
const app = (folder, answer, more = {}) => ({
  [path.join(folder, "package.json")]: JSON.stringify({
    name: path.basename(folder) || "app",
    scripts: { dev: "node server.cjs", test: "node --check server.cjs" },
    ...more,
  }),
  [path.join(folder, "server.cjs")]:
    `require("http").createServer((_, out) => out.end(String(${answer}))).listen(process.env.PORT, "127.0.0.1")`,
})
const npm = (cwd, ...args) =>
  execFileSync("npm", [...args, "--offline", "--silent"], { cwd, env: t.server.sandbox.env, encoding: "utf8" }).trim()
const answer = (port) =>
  fetch(`http://127.0.0.1:${port}`).then(
    (response) => response.text(),
    () => null,
  )
const served = (port) => until(() => answer(port), { seconds: 60 })

test("a Node project with fast dependencies", async () => {
  const library = t.server.sandbox.folder("library")
  write(library, { "package.json": '{ "name": "library", "version": "1.0.0" }', "index.js": "module.exports = 42" })
  const tarball = path.join(library, npm(library, "pack"))
  const files = app("", 'require("library")', { dependencies: { library: `file:${tarball}` } })
  const title = "A Node project with fast dependencies"
  const project = await t.server.project({ files: { ...files, ...optionsOf(title), ".gitignore": "node_modules\n" } })
  npm(project.directory, "install")
  t.commit(identify(project).directory, {})
  // An install would not make this file.
  write(project.directory, { "node_modules/library/built.txt": "built" })

  const { directory, port } = await project.rpc("create", { name: "task" })
  expect([await served(port), read(directory, "node_modules/library/built.txt")]).toEqual(["42", "built"])
  expect(t.git(directory, "status", "--porcelain")).toBe("")
  write(directory, { "new.txt": "new" })
  await project.rpc("land", { directory })
  expect([await answer(port), read(project.directory, "new.txt")]).toEqual([null, "new"])
})

test("a monorepo", async () => {
  const setting = 'require("fs").readFileSync(".env")'
  const project = await t.server.project({
    files: {
      "package.json": '{ "name": "root", "workspaces": ["apps/*"] }',
      ...app("apps/web", setting),
      ...app("apps/api", setting),
      ...optionsOf("A monorepo"),
      ".worktreeinclude": blocks(recipes["A monorepo"], "gitignore")[0],
      ".gitignore": "node_modules\n.env\nbuild\n",
    },
  })
  npm(project.directory, "install")
  t.commit(identify(project).directory, { "apps/web/.env": "web", "apps/api/.env": "api" })

  const { directory, port } = await project.rpc("create", { name: "task" })
  expect([await served(port), await served(port + 1)]).toEqual(["web", "api"])
  write(directory, { "apps/web/new.txt": "new", "apps/web/build/out.js": "" })
  await project.rpc("land", { directory, remove: false })
  await project.rpc("update", { directory })
  expect((await project.rpc("remove", { directory })).snapshot).toBeNull()
  expect([await answer(port), await answer(port + 1)]).toEqual([null, null])
  expect(existsSync(path.join(project.directory, "apps/web/new.txt"))).toBe(true)
})

test.if(Boolean(initdb || process.env.REQUIRE_POSTGRES))("a database for each worktree", async () => {
  await using postgres = await startPostgres()
  await using server = await startServer({ env: postgres.env })
  const run = (program, ...args) => execFileSync(path.join(path.dirname(initdb), program), args, { env: postgres.env })
  run("createdb", "app")
  run("psql", "-c", "create table notes as select 'seeded' as text", "app")
  const query = 'require("child_process").execSync(`psql -XAtc "select current_database(), text from notes"`)'
  const project = await server.project({ files: { ...app("", query), ...optionsOf("A database for each worktree") } })

  const [removed, deleted] = [await project.rpc("create", { name: "one" }), await project.rpc("create", { name: "2" })]
  for (const { slug, port } of [removed, deleted]) expect(await served(port)).toBe(`${slug}|seeded\n`)
  await project.remove(removed.directory)
  await until(() => !postgres.databases().includes(removed.slug))
  expect(postgres.databases()).toContain(deleted.slug)
  rmSync(deleted.directory, { recursive: true })
  await project.refresh()
  await until(() => !postgres.databases().includes(deleted.slug))
})
