import { describe, expect, test } from "bun:test"
import { until } from "../../packages/testkit/index.js"
import { prompt, session } from "../support/model.js"
import { hosts, suite } from "../support/suite.js"

describe.each(hosts)("who needs the person, on OpenCode %d", (host) => {
  const t = suite(host)
  const questions = [{ question: "Which?", header: "Which", options: [{ label: "One", description: "The first" }] }]
  const listed = async (id) => {
    if (host === 2) return (await t.project.rpc("list")).worktrees.map((item) => JSON.stringify(item))
    const body = { command: "worktree-list", arguments: "" }
    return (await t.server.request("POST", `/session/${id}/command`, { body })).parts[0].text.split("\n")
  }

  test.each(["question", "permission"])("a %s shows as waiting, with the session's title", async (name) => {
    const directory = await t.project.create(name)
    // The fence asks before a command enters another checkout.
    const input = { command: `cd ${t.project.directory} && touch x`, description: "Enter" }
    t.model.script.push(
      name === "question" ? { tool: "question", input: { questions } } : { tool: host === 2 ? "shell" : "bash", input },
    )
    await prompt(t.project, directory, await session(t.project, directory))
    const observer = await session(t.project, t.project.directory)
    const row = async () => (await listed(observer)).find((text) => text.includes(name))
    await until(async () => /waiting|needs you/.test(await row()))
    if (host === 2) await until(async () => (await row()).includes("A title"))
    expect(await row()).toContain(name)
  })
})
