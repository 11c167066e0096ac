import { afterAll, beforeAll, expect, test } from "bun:test"
import { writeFileSync } from "node:fs"
import path from "node:path"
import { stripVTControlCharacters } from "node:util"
import { Sandbox, until } from "../../packages/testkit/index.js"
import { command, identity, program } from "../support/command.js"

const sandbox = new Sandbox()
const cli = command(sandbox)
const primary = sandbox.repository({ "a.txt": "" })
const long = "日本語-a-rather-long-name-for-a-task-that-goes-on"
beforeAll(() => cli.json(primary, "new", long, "--branch", `feature/${long}`))
afterAll(() => sandbox.remove())

async function inTerminal(cols, env = {}) {
  let text = ""
  const done = Promise.withResolvers()
  const terminal = { cols, rows: 24, data: (_, bytes) => (text += Buffer.from(bytes)), exit: done.resolve }
  const child = Bun.spawn([...program, "list"], {
    cwd: primary,
    env: { ...sandbox.env, TERM: "xterm", NO_COLOR: "", ...env },
    terminal,
  })
  await Promise.all([child.exited, done.promise])
  return text
}

test.each([50, 80, 120])("the table fits %d columns", async (cols) => {
  const lines = stripVTControlCharacters(await inTerminal(cols))
    .trimEnd()
    .split("\r\n")
  expect(lines).toEqual([expect.stringContaining("Name"), expect.stringContaining("日本語")])
  expect(Math.max(...lines.map((line) => Bun.stringWidth(line)))).toBeLessThanOrEqual(cols)
})

test("colour is for a terminal only, and a pipe gets every name whole", async () => {
  expect(await inTerminal(80)).toContain("\x1b[")
  expect(await inTerminal(80, { NO_COLOR: "1" })).not.toContain("\x1b[")
  const { out } = await cli(primary, "list")
  expect([out.includes("\x1b"), out.includes(`feature/${long}`)]).toEqual([false, true])
})

test("each command's help has an example, and names are completed", async () => {
  expect((await cli(primary, "land", "--help")).out).toContain("opencode-worktree land --dry-run")
  expect((await cli(primary, "complete", "--", "land", "")).out).toContain(long)
})

const bin = sandbox.folder("bin")
writeFileSync(
  path.join(bin, "opencode-worktree"),
  `#!/bin/sh\nexec ${program.map((part) => `'${part}'`).join(" ")} "$@"\n`,
  { mode: 0o755 },
)
const env = { ...sandbox.env, ...identity, PATH: `${bin}:${process.env.PATH}` }
const loading = {
  bash: 'eval "$(opencode-worktree shell bash)"',
  zsh: 'autoload -U compinit; compinit -u; eval "$(opencode-worktree shell zsh)"',
  fish: "opencode-worktree shell fish | source",
}
for (const [shell, load] of Object.entries(loading))
  test.skipIf(!Bun.which(shell))(`the function for ${shell} goes into a worktree and out again`, async () => {
    const steps = [`new ${shell} >/dev/null`, "cd", `cd ${shell}`, "remove >/dev/null"].map(
      (step) => `opencode-worktree ${step}; pwd`,
    )
    const child = Bun.spawn([shell, "-c", [load, ...steps].join("\n")], { cwd: primary, env })
    const inside = expect.stringMatching(new RegExp(`/${shell}$`))
    expect((await child.stdout.text()).trim().split("\n")).toEqual([inside, primary, inside, primary])
  })

const plain = { bash: ["--norc"], zsh: ["-f"], fish: ["--no-config"] }
for (const [shell, load] of Object.entries(loading))
  test.skipIf(!Bun.which(shell))(`Tab in ${shell} completes a command, and a name with a space`, async () => {
    const { directory } = await cli.json(primary, "new", `two ${shell}`)
    let text = ""
    const terminal = { cols: 200, rows: 24, data: (_, bytes) => (text += Buffer.from(bytes)) }
    const child = Bun.spawn([shell, ...plain[shell], "-i"], { cwd: primary, env: { ...env, TERM: "xterm" }, terminal })
    try {
      child.terminal.write(`${load}\ropencode-worktree pat\ttw\t\r`)
      await until(() => text.includes(directory), { what: "the path" })
    } finally {
      child.kill("SIGKILL")
      await cli.json(primary, "remove", directory)
    }
  })
