import { expect, test } from "bun:test"
import { existsSync, rmSync } from "node:fs"
import path from "node:path"
import { lifecycle, startServer, until } from "../../packages/testkit/index.js"
import { initdb, startPostgres } from "../support/postgres.js"
import { failure, hosts, read, startCommand, suite } from "../support/suite.js"

const t = suite(2)
const example = (name) => path.join(lifecycle, "examples", name)

test.if(Boolean(initdb || process.env.REQUIRE_POSTGRES)).each(hosts)(
  "a PostgreSQL database for each worktree, on OpenCode %d",
  async (host) => {
    await using postgres = await startPostgres()
    await using server = await startServer({ host, env: postgres.env })
    const project = await server.project({
      options: { branch: "db/{name}" },
      plugins: [example("postgres")],
      files: { ".gitignore": ".env*\n" },
    })
    const psql = path.join(path.dirname(initdb), "psql")
    await startCommand(
      project,
      `. ./.env.database && ${psql} -XAtc 'select current_database()' "$PGDATABASE" > .env.seen`,
    )

    const [renamed, deleted] = [await project.create("renamed"), await project.create("deleted")]
    const slugs = []
    for (const directory of [renamed, deleted]) {
      slugs.push((await project.event("created", directory)).slug)
      expect(await until(() => existsSync(`${directory}/.env.seen`) && read(directory, ".env.seen"))).toBe(
        `${slugs.at(-1)}\n`,
      )
    }
    server.sandbox.git(renamed, "branch", "-m", "something-else")
    await project.remove(renamed)
    await until(() => !postgres.databases().includes(slugs[0]))
    expect(postgres.databases()).toContain(slugs[1])

    rmSync(deleted, { recursive: true })
    await (host === 2 ? project.refresh() : project.remove(deleted))
    await until(() => !postgres.databases().includes(slugs[1]))
  },
)

test("a branch naming policy", async () => {
  const project = await t.server.project({ plugins: [example("branch-policy")] })
  const branch = async (name) => (await project.rpc("create", { name })).branch
  expect([await branch("Login Page"), await branch("fix/123-crash")]).toEqual(["feat/login-page", "fix/123-crash"])
  expect((await failure(branch("wip/x"))).message).toContain("of branch-policy failed: A branch must start with")
})
