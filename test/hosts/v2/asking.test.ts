import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { alive, suite } from "../../support/suite.js"

const t = suite(2, () => ({ options: { stopProcesses: true } }))

test.if(process.platform === "linux")("stopProcesses spares the script that asks, with its pipeline", async () => {
  const directory = await t.project.create("inside")
  const request = {
    method: "DELETE",
    headers: { authorization: `Basic ${btoa(`opencode:${t.server.password}`)}`, "content-type": "application/json" },
    body: JSON.stringify({ projectID: t.project.id, directory, force: false }),
  }
  const client = `console.log((await fetch("${t.server.url}/api/worktree", ${JSON.stringify(request)})).status)`
  const lines = 'sleep 600 > /dev/null & echo $!; "$0" -e "$1" | cat | cat; echo done'
  const script = Bun.spawn(["sh", "-c", lines, process.execPath, client], { cwd: directory, detached: true, env: {} })
  const [stray, ...rest] = (await new Response(script.stdout).text()).trim().split("\n")
  expect([rest, alive(Number(stray)), existsSync(directory)]).toEqual([["204", "done"], false, false])
})
