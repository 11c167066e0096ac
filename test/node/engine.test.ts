import { afterAll, expect, test } from "bun:test"
import { execFileSync } from "node:child_process"
import path from "node:path"
import { Sandbox } from "../../packages/testkit/index.js"
import { shared } from "../../scripts/bundle/code.js"
import { hasNode, node } from "./runtimes.js"

// OpenCode 1's desktop app runs plugins on Node. It cannot be installed for a test, so this runs Node alone.

const sandbox = new Sandbox()
afterAll(() => sandbox.remove())

test.if(hasNode)("under Node the engine creates, removes and restores", async () => {
  const cwd = sandbox.folder("app")
  await Bun.build({
    ...shared,
    entrypoints: [path.join(import.meta.dir, "engine.mjs")],
    outdir: cwd,
    naming: "run.mjs",
  })
  const args = ["run.mjs", sandbox.repository({ ".gitignore": ".env\n" }), sandbox.folder("worktrees")]
  const output = execFileSync(node, args, { cwd, env: sandbox.env, encoding: "utf8", stdio: "pipe" })
  expect(JSON.parse(output.split("\n").at(-2))).toEqual({
    bun: false,
    events: ["created", "removed", "created"].map((event) => [event, "feat/one"]),
    removed: true,
    restored: ["README.md", ".env", "draft.txt"],
  })
})
