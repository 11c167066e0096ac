import { describe, expect, test } from "bun:test"
import { existsSync, mkdirSync, symlinkSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { mcp } from "../../support/mcp.js"
import { session } from "../../support/model.js"
import { alive, entries, failure, hosts, pty, read, suite } from "../../support/suite.js"

describe.each(hosts)("eviction on OpenCode %d", (host) => {
  let child
  const t = suite(host, ({ server }) => ({ config: (child = mcp(server)).config, files: { "src/index.ts": "" } }))

  test("the MCP child, a PTY and a plugin's cleanup end while the directory still exists", async () => {
    const directory = await t.project.create("order")
    const note = path.join(t.server.sandbox.folder("pty"), "note")
    const script = `trap 'test -d ${directory} && echo existed > ${note}; exit' HUP TERM; : > ${note}; while :; do sleep 0.02; done`
    const pids = [await child.start(directory), await pty(t.server, directory, script)]
    await until(() => existsSync(note))
    let duringHook
    t.probe.on("remove.before", () => void (duringHook = pids.map(alive)))

    await t.project.remove(directory)
    expect(duringHook).toEqual([true, true])
    expect(pids.map(alive)).toEqual([false, false])
    expect(child.notes("exit", directory)).toMatchObject([{ existed: true }])
    expect(read(note)).toBe("existed\n")
    expect(t.probe.seen("cleanup", directory).map((call) => call.input)).toEqual([{ existed: true }])
  })

  test("the same path gets a fresh instance afterwards", async () => {
    const directory = await t.project.create("fresh")
    const old = await child.start(directory)
    await t.project.remove(directory)
    expect(await t.project.create("fresh")).toBe(directory)
    const fresh = await child.start(directory)
    expect([fresh === old, alive(fresh)]).toEqual([false, true])
  })

  test("a subfolder, a symlinked spelling and a primary PTY inside all stop; the sibling wt-2 does not", async () => {
    const [directory, sibling] = [await t.project.create("wt"), await t.project.create("wt")]
    const link = path.join(t.server.sandbox.folder("link"), "wt")
    symlinkSync(directory, link)
    await t.project.load(link)
    const inside = [
      await child.start(path.join(directory, "src")),
      await pty(t.server, t.project.directory, undefined, directory),
    ]
    const outside = [await child.start(sibling), await pty(t.server, sibling), await pty(t.server, t.project.directory)]
    await t.project.remove(link)
    expect(inside.map(alive)).toEqual([false, false])
    expect(outside.map(alive)).toEqual([true, true, true])
    expect(t.probe.seen("cleanup", host === 2 ? link : directory)).toHaveLength(1)
    expect(existsSync(directory)).toBe(false)
  })

  test("a locked worktree is refused even under force, with everything still running", async () => {
    const directory = await t.project.create("locked")
    const pids = [await child.start(directory), await pty(t.server, directory)]
    t.project.git("worktree", "lock", "--reason", "on a stick", directory)
    const error = await failure(t.project.remove(directory, { force: true }))
    expect(error.message).toContain("it is locked (on a stick)")
    expect(error.forceRequired).toBeFalsy()
    expect(pids.map(alive)).toEqual([true, true])
    expect(t.probe.seen("remove.before", directory)).toEqual([])
  })

  test("the primary checkout, its subfolder, a plain folder and another clone are refused", async () => {
    const [plain, clone] = [t.server.sandbox.folder("plain"), t.server.sandbox.folder("clone")]
    write(plain, { "index.ts": "" })
    t.git(clone, "clone", "--quiet", t.project.directory, ".")
    await t.project.load(clone)
    for (const directory of [t.project.directory, path.join(t.project.directory, "src"), plain, clone]) {
      expect((await failure(t.project.remove(directory, { force: true }))).message).toMatch(/not a worktree/)
      expect((await failure(t.project.reset(directory))).message).toMatch(/not a worktree/)
      expect(existsSync(path.join(directory, "index.ts")) || existsSync(path.join(directory, "src/index.ts"))).toBe(
        true,
      )
    }
  })

  test("a folder that took a worktree's place is refused", async () => {
    const directory = await t.project.create("replaced")
    await Bun.$`rm -r ${directory}`
    mkdirSync(directory)
    write(directory, { "mine.txt": "mine" })
    expect((await failure(t.project.remove(directory, { force: true }))).message).toContain("git no longer knows it")
    expect(read(directory, "mine.txt")).toBe("mine")
  })

  test("force interrupts a running session and waits for it", async () => {
    const directory = await t.project.create("running")
    const id = await t.model.run(t.project, directory)
    if (host === 2) {
      expect(await failure(t.project.remove(directory))).toMatchObject({
        forceRequired: true,
        message: expect.stringContaining(id),
      })
      expect(await failure(t.project.reset(directory))).toMatchObject({ forceRequired: true })
      expect(t.probe.seen("cleanup", directory)).toEqual([])
    }
    await t.project.remove(directory, { force: true })
    expect(existsSync(directory)).toBe(false)
    if (host === 2) expect(JSON.stringify(await t.server.request("GET", "/api/session/active"))).not.toContain(id)
  })

  test("a slow handler ends before its plugin's cleanup, a late event is dropped, and git waits for both", async () => {
    const directory = await t.project.create("shutdown")
    await t.project.load(directory)
    const handler = t.probe.hold("own:reset")
    await t.project.reset(directory)
    await handler.reached
    const early = await session(t.project, directory)

    // On 1.x no request gets into a directory that is being removed, so the plugin has the host publish there.
    if (host === 1) t.probe.on("disposing", () => ({ call: { type: "session.renamed", data: { title: "Late" } } }))
    const removing = t.project.remove(directory)
    await t.probe.next("disposing", directory)
    const late =
      host === 2
        ? await session(t.project, directory)
        : (await t.probe.next("bus:session.renamed", directory)).input.title
    expect([t.probe.seen("cleanup", directory), entries(t.project).includes(directory)]).toEqual([[], true])
    handler.release()
    await removing

    const calls = t.probe.calls.filter((call) => call.instance === directory)
    expect(calls.at(-1)).toMatchObject({ kind: "cleanup", input: { existed: true } })
    const delivered = JSON.stringify(calls.filter((call) => call.kind === "host"))
    expect(delivered).toContain(early)
    expect(delivered).not.toContain(late)
  })
})
