import { afterAll, expect, test } from "bun:test"
import { execFileSync } from "node:child_process"
import path from "node:path"
import { lifecycle, Sandbox, write } from "../../packages/testkit/index.js"
import { read } from "../support/suite.js"

// OpenCode 1's desktop app runs plugins on Node. It cannot be installed for a test, so this runs Node alone.

const node = process.env.NODE_22 ?? "node"
const recent = parseInt(execFileSync(node, ["-p", "process.versions.node"], { encoding: "utf8" })) >= 22
const sandbox = new Sandbox()
afterAll(() => sandbox.remove())

test.if(recent || !!process.env.CI)(
  "under Node the installed package loads, and core creates, removes and restores",
  async () => {
    const cwd = sandbox.folder("app")
    write(cwd, { "package.json": "{}", "drive.mjs": read(import.meta.dir, "drive.mjs") })
    const tarball = (await Bun.$`npm pack --silent --pack-destination ${cwd}`.cwd(lifecycle).text()).trim()
    await Bun.$`npm install --silent --ignore-scripts ./${tarball}`.cwd(cwd)
    const args = ["drive.mjs", sandbox.repository({ ".gitignore": ".env\n" }), sandbox.folder("worktrees")]
    const seen = JSON.parse(execFileSync(node, args, { cwd, env: sandbox.env, encoding: "utf8" }).split("\n").at(-2))

    const { exports } = JSON.parse(read(lifecycle, "package.json"))
    for (const entry of [".", "./effect", "./rpc", "./server"])
      expect(seen.exported[entry]).toEqual(Object.keys(await import(path.join(lifecycle, exports[entry].bun))))
    expect(seen).toMatchObject({
      bun: false,
      warnings: [expect.stringContaining("The worktree patches are off")],
      events: ["created", "removed", "created"].map((event) => [event, "feat/one"]),
      removed: true,
      restored: ["README.md", ".env", "draft.txt"],
    })
  },
  240_000,
)
