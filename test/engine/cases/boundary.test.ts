import { expect, test } from "bun:test"
import { utimesSync } from "node:fs"
import { Effect } from "effect"
import { until } from "../../../packages/testkit/index.js"
import { Inside } from "../../support/inside.js"
import { cases, Checkout } from "./support.js"

const { t, repository } = cases()

async function fence(task, ...commands) {
  const here = await Effect.runPromise(Inside.Here.find(task.directory))
  return (await Effect.runPromise(Inside.Fence.commands(here, task.directory, commands))) !== undefined
}

test("only a git command that would change another checkout is stopped", async () => {
  const main = await repository()
  const [task, other] = [await main.task(), await main.task("other")]
  const at = main.directory
  const stopped = [
    `git -C ${at} add .`,
    `git -c a=b -C "${at}" reset --hard`,
    "git -C ../other branch -D x",
    `GIT_DIR=${at}/.git git commit`,
    `git --work-tree=${at} checkout .`,
    `git worktree remove ${other.directory}`,
  ]
  const passed = [
    `git -C ${at} diff`,
    `git -C ${at} branch -a`,
    `git -C ${at} stash list`,
    "git -C . commit -m 'git -C /x'",
    `git -C ${t.sandbox.repository({ a: "" })} commit`,
    `cat ${at}/a.txt`,
  ]
  for (const command of [...stopped, ...passed])
    expect(await fence(task, command), command).toBe(stopped.includes(command))
})

test.each([
  ["a branch", {}],
  ["a detached HEAD", { branch: null }],
])("on %s, an agent may take back its own stash and no other", async (_, options) => {
  const main = await repository(options)
  const task = await main.task()
  expect(await fence(task, "git stash pop")).toBe(false)
  main.write({ "a.txt": "theirs" })
  Bun.spawnSync(["git", "stash"], {
    cwd: main.directory,
    env: { ...t.sandbox.env, GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" },
  })
  expect(await fence(task, "git stash", "git stash pop")).toBe(true)
  task.write({ "b.txt": "own" })
  expect(await fence(task, "git stash", "git stash pop")).toBe(false)
  task.git("stash")
  // As when the stash was made just as a second began.
  const lagging = new Date(Number(task.git("log", "-1", "--format=%ct", "stash")) * 1000 - 5)
  utimesSync(task.git("rev-parse", "--path-format=absolute", "--git-path", "ORIG_HEAD"), lagging, lagging)
  const asked = ["git stash pop", "git stash apply stash@{1}", "git stash drop 1", "git stash clear"]
  expect(await Promise.all(asked.map((command) => fence(task, command)))).toEqual([false, true, true, true])
})

test("a fork's pull request runs nothing and gets no ignored file until it is prepared", async () => {
  const main = await repository(
    { setup: "touch setup", prepare: "touch prepared", teardown: "exit 1" },
    { ".worktreeinclude": ".env\n" },
  )
  const { other: fork } = main.write({ ".env": "secret" }).remote()
  main.git("config", "core.hooksPath", "hooks")
  fork.write({ "hooks/post-checkout": "#!/bin/sh\ntouch hooked\n" }).git("add", "--chmod=+x", "hooks")
  fork.git("commit", "--quiet", "--message", "Add a hook")
  fork.git("push", "--quiet", "origin", "HEAD:refs/pull/1/head", "HEAD:refs/pull/2/head")
  const made = await main.rpc("create", { pr: 1 })
  const task = new Checkout(t, made.directory, main)
  const there = () => ["setup", "prepared", "hooked", ".env"].filter(task.has)
  await main.project.settled()
  expect([made.state, made.remote, (await task.row()).state, there()]).toEqual(["untrusted", "origin", "untrusted", []])
  for (const method of ["land", "update", "handoff", "reset"])
    expect((await task.refused(method)).reason).toBe("untrusted")
  await main.undo(await task.call("remove"))
  expect([(await task.row()).state, there()]).toEqual(["untrusted", []])
  await task.call("prepare")
  await task.ready()
  expect(there()).toEqual(["setup", "prepared", ".env"])

  fork.git("push", "--quiet", "origin", "HEAD:refs/heads/colleague")
  expect((await main.rpc("create", { pr: 2 })).state).toBeUndefined()
})

test("a pull request comes from the remote that gh has as its default", async () => {
  const main = await repository()
  main.remote().other.git("push", "--quiet", "origin", "HEAD:refs/pull/1/head")
  main.git("remote", "add", "upstream", t.sandbox.folder("nothing"))
  main.git("config", "remote.origin.gh-resolved", "base")
  expect((await main.rpc("create", { pr: 1 })).remote).toBe("origin")
})

test("another checkout's virtualenv is neither in the environment nor copied, and status says what to do", async () => {
  const main = await repository(
    { setup: 'echo "$VIRTUAL_ENV $PATH $DB" > seen', env: { DB: "{slug}_{port+2}" } },
    { ".gitignore": ".venv/\n", ".worktreeinclude": ".venv/\n" },
  )
  main.write({ ".venv/pyvenv.cfg": "", ".venv/bin/python": "" })
  Object.assign(t.env, { VIRTUAL_ENV: main.at(".venv"), PATH: `${main.at(".venv/bin")}:${process.env.PATH}` })
  const task = await main.task()
  const { slug, port } = await task.row()
  expect([task.read("seen"), task.has(".venv")]).toEqual([` ${process.env.PATH} ${slug}_${port + 2}\n`, false])
  expect((await main.rpc("status")).problems).toEqual([expect.stringContaining("virtualenv .venv")])
})

test("settings that worktrees do not get are named in status", async () => {
  const main = await repository({}, { ".gitignore": "opencode.json\n" })
  main.write({ "opencode.json": '{ "permissions": [] }' })
  expect((await main.rpc("status")).problems).toEqual([])
  main.write({ "opencode.json": '{ "mcp": {} }', ".opencode/agents/mine.md": "" })
  expect((await main.rpc("status")).problems).toEqual([
    expect.stringMatching(/mine\.md.*opencode\.json|opencode\.json.*mine\.md/),
  ])
})

test("a command of several lines fails when its first does", async () => {
  const task = await (await repository({ prepare: "false\ntrue" })).task()
  await until(async () => (await task.row()).state !== "preparing")
  expect((await task.row()).state).toBe("failed")
})
