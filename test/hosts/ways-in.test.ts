import { describe, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { lifecycle, startServer, until, write } from "../../packages/testkit/index.js"
import { session } from "../support/model.js"
import { entries, hosts, read, suite } from "../support/suite.js"
import { hostList, keys, terminal } from "../support/terminal.js"

/** The routes and tools of "Every way in" in docs/architecture.md. */
const ways = {
  2: [
    "POST /api/worktree",
    "DELETE /api/worktree",
    "POST /api/worktree/refresh",
    "POST /api/session/ID/move",
    "worktree_create",
    "worktree_remove",
    "worktree_list",
    "session_move",
  ],
  1: [
    "POST /experimental/worktree",
    "DELETE /experimental/worktree",
    "POST /experimental/worktree/reset",
    "POST /experimental/workspace",
    "DELETE /experimental/workspace/ID",
    "POST /experimental/workspace/sync-list",
    "POST /experimental/workspace/warp",
    "POST /experimental/project/ID/copy",
    "DELETE /experimental/project/ID/copy",
    "POST /experimental/project/ID/copy/refresh",
    "POST /experimental/project/ID/copy/generate-name",
    "POST /experimental/control-plane/move-session",
    "POST /sync/start",
    "POST /sync/steal",
  ],
}

/** "Remove" does not count as "move". */
const suspect = (...texts) => /worktree|workspace|cop(y|ies)|sandbox|(?<!re)mov(e|ing)/i.test(texts.join(" "))

async function routes(server) {
  const { paths } = await server.request("GET", server.host === 2 ? "/openapi.json" : "/doc")
  return Object.entries(paths).flatMap(([route, methods]) =>
    Object.entries(methods)
      .filter(([method, { operationId, summary }]) => method !== "get" && suspect(route, operationId, summary))
      .map(([method]) => `${method.toUpperCase()} ${route.replace(/\{\w+\}/g, "ID")}`),
  )
}

/** The tools that the model is offered. The first sentence of a description stands for a summary. */
async function tools({ model, project }) {
  await model.run(project, project.directory)
  const request = model.requests.at(-1)
  const direct = request.tools.map((tool) => [tool.function.name, tool.function.description])
  // OpenCode 2 lists the tools that are called through `execute` in its prompt.
  const prompt = request.messages.map((message) => message.content).join("\n")
  const scripted = Array.from(prompt.matchAll(/^ *- tools\.\w+\.(\w+)\([^]*? \/\/ (.*)/gm), (match) => match.slice(1))
  expect(direct).not.toBeEmpty()
  return [...direct, ...scripted]
    .filter(([name, text]) => suspect(name, text.split(/\.\s|\n/)[0]))
    .map(([name]) => name)
}

describe.each(hosts)("the ways in on OpenCode %d", (host) => {
  const t = suite(host)

  test("the list has each route and tool that the host has, and no other", async () => {
    const project = await t.server.project({ options: false })
    const found = [...(await routes(t.server)), ...(await tools({ model: t.model, project }))]
    expect(found.toSorted()).toEqual(ways[host].toSorted())
  })

  test("the manual names each of them", () => {
    const section = read(lifecycle, "docs/architecture.md").split("## Every way in")[1].split("\n## ")[0]
    expect(ways[host].filter((way) => !section.includes(`\`${way}\``))).toEqual([])
  })

  if (host === 2) {
    test("session_move makes no worktree, and leaves the old one's work in place", async () => {
      const project = await t.another()
      const directory = await project.create()
      write(directory, { "new.txt": "work" })
      const code = `return await tools.opencode.session_move(${JSON.stringify({ directory: project.directory })})`
      t.model.script.push({ tool: "execute", input: { code } })
      const id = await t.model.run(project, directory)
      const { data } = await t.server.request("GET", `/api/session/${id}`)
      expect(data.location.directory).toBe(project.directory)
      expect([entries(project), read(directory, "new.txt")]).toEqual([[directory], "work"])
    })

    test("/worktrees makes a worktree with its event", async () => {
      const project = await t.another()
      await using tui = await terminal(t.server, project.directory)
      await tui.answer("Ask anything", "/worktrees")
      await tui.answer(hostList, "", keys.create)
      await tui.answer("Name worktree", "task")
      await tui.gone("Name worktree")
      await tui.answer("Ask anything", "Fix login")
      expect((await until(() => project.events("created")[0])).name).toBe("task")
    })

    test("/open makes a worktree with its event", async () => {
      const project = await t.another()
      await using tui = await terminal(t.server, project.directory)
      await tui.answer("Ask anything", "/open")
      await tui.see("Search sessions and projects")
      await tui.gone("Refreshing")
      await tui.answer("Search sessions and projects", path.basename(project.directory), "\x1b[C")
      await tui.answer("ctrl+n", "", "\x0e")
      await tui.answer("New worktree", "opened")
      expect((await until(() => project.events("created")[0])).name).toBe("opened")
    })

    test("/worktrees deletes a worktree with its event and a snapshot", async () => {
      const project = await t.another()
      const directory = await project.create("doomed")
      write(directory, { "new.txt": "work" })
      await using tui = await terminal(t.server, project.directory)
      await tui.answer("Ask anything", "/worktrees")
      await tui.see("doomed")
      tui.press("\x1b[B")
      await tui.answer("ctrl+d", "", keys.discard)
      await tui.answer("again", "", keys.discard)
      await tui.answer("Delete worktree?")
      await tui.gone("Delete worktree?")
      expect((await project.event("removed", directory)).snapshot).toBeString()
    })
  }

  if (host === 1) {
    test("a warp makes no worktree, and deleting a workspace saves a snapshot", async () => {
      await using server = await startServer({ host, env: { OPENCODE_EXPERIMENTAL_WORKSPACES: "1" } })
      const project = await server.project()
      const call = (method, route, body?) =>
        server.request(method, `/experimental/workspace${route}`, { directory: project.directory, body })
      const { id, directory } = await call("POST", "", { type: "worktree", branch: null })
      await project.event("created", directory)
      write(directory, { "new.txt": "work" })
      await call("POST", "/warp", { id, sessionID: await session(project, project.directory) })
      expect(entries(project)).toEqual([directory])
      await call("DELETE", `/${id}`)
      expect([(await project.event("removed", directory)).snapshot, existsSync(directory)]).toEqual([
        expect.any(String),
        false,
      ])
    })
  }
})
