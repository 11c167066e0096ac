import { describe, expect, test } from "bun:test"
import { existsSync, rmSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../packages/testkit/index.js"
import { branches, failure, hosts, read, startCommand, submodule, suite } from "../support/suite.js"

describe.each(hosts)("reset and branches on OpenCode %d", (host) => {
  const t = suite(host, () => ({ options: { branch: "opencode/{name}" }, files: { ".gitignore": ".env\nbuild/\n" } }))

  test("reset cleans everything, keeps the instance, runs the start command, and saves the work", async () => {
    const project = await t.another({ files: { ".gitignore": ".env\nbuild/\n" } })
    submodule(project)
    const directory = await project.create("dirty")
    await project.load(directory)
    t.git(directory, "submodule", "--quiet", "update", "--init")
    const previousHead = t.commit(directory, { "mine.txt": "mine" })
    write(directory, {
      "README.md": "edited",
      "new.txt": "new",
      ".env": "secret",
      "build/out": "",
      "lib/lib.txt": "edited",
      "lib/x": "",
    })
    const ran = path.join(t.server.sandbox.folder("start"), "ran")
    await startCommand(project, `echo "$OPENCODE_WORKTREE_PATH" > ${ran}`)

    await project.reset(directory)
    const event = await project.event("reset", directory)
    expect(event).toMatchObject({ previousHead, head: project.git("rev-parse", "main") })
    expect(t.git(directory, "status", "--short", "--ignored")).toBe("")
    expect(t.probe.seen("cleanup", directory)).toEqual([])
    await until(() => existsSync(ran) && read(ran) === `${directory}\n`)
    const saved = (name) => project.git("show", `refs/opencode/snapshots/${event.snapshot}:${name}`)
    expect(["mine.txt", "README.md", "new.txt"].map(saved)).toEqual(["mine", "edited", "new"])
  })

  test("reset goes to the remote tip, and a failed fetch changes nothing", async () => {
    const project = await t.another()
    const origin = t.server.sandbox.folder("origin")
    t.git(origin, "clone", "--quiet", project.directory, ".")
    project.git("remote", "add", "origin", origin)
    project.git("fetch", "--quiet", "origin")
    const directory = await project.create("remote")
    const tip = t.commit(origin, { "upstream.txt": "" })
    await project.reset(directory)
    expect(t.git(directory, "rev-parse", "HEAD")).toBe(tip)

    rmSync(origin, { recursive: true })
    write(directory, { "draft.txt": "draft" })
    expect((await failure(project.reset(directory))).message).toContain("Could not fetch")
    expect(read(directory, "draft.txt")).toBe("draft")
  })

  test("reset ends a rebase that is under way, and edits that git was told not to see", async () => {
    const directory = await t.project.create("rebasing")
    t.commit(directory, { "a.txt": "" })
    expect(() => t.git(directory, "rebase", "--exec", "false", "main")).toThrow()
    t.git(directory, "update-index", "--skip-worktree", "README.md")
    write(directory, { "README.md": "hidden" })
    await t.project.reset(directory)
    expect(t.git(directory, "status")).not.toContain("rebase")
    expect(read(directory, "README.md")).toBe("# Test\n")
  })

  test("a forced reset interrupts a running session", async () => {
    const directory = await t.project.create("busy")
    const id = await t.model.run(t.project, directory)
    await (host === 2 ? t.project.rpc("reset", { directory, force: true }) : t.project.reset(directory))
    await t.project.event("reset", directory)
    const route = host === 2 ? "/api/session/active" : "/session/status"
    expect(JSON.stringify(await t.server.request("GET", route, { directory }))).not.toContain(id)
  })

  test.if(host === 2)("reset takes a ref, and an unknown one changes nothing", async () => {
    const directory = await t.project.create("to-ref")
    const first = t.commit(directory, { "a.txt": "" })
    t.commit(directory, { "b.txt": "" })
    for (const ref of ["nowhere", "--hard", "^main"])
      expect((await failure(t.project.rpc("reset", { directory, ref }))).message).toContain(`"${ref}" names no commit`)
    expect(await t.project.rpc("reset", { directory, ref: "HEAD~1" })).toMatchObject({
      head: first,
      branch: "opencode/to-ref",
    })
  })

  test("removal deletes the worktree's own branch when another branch has all its commits", async () => {
    const directory = await t.project.create("merged")
    t.project.git("merge", "--quiet", "--ff-only", t.commit(directory, { "merged.txt": "" }))
    await t.project.remove(directory)
    expect(branches(t.project)).not.toContain("opencode/merged")
  })

  test("removal keeps its own branch when it has unmerged commits, pushed or not", async () => {
    const directory = await t.project.create("unmerged")
    const commit = t.commit(directory, { "unmerged.txt": "" })
    t.project.git("update-ref", "refs/remotes/fork/opencode/unmerged", commit)
    await t.project.remove(directory)
    expect(t.project.git("rev-parse", "opencode/unmerged")).toBe(commit)
  })

  test.each(["main", "my-own"])("removal keeps %s when the worktree was switched to it", async (branch) => {
    const directory = await t.project.create(`on-${branch}`)
    t.project.git("switch", "--quiet", "--detach")
    t.git(directory, "checkout", "--quiet", "-B", branch)
    await t.project.remove(directory)
    t.project.git("switch", "--quiet", "main")
    expect(branches(t.project)).toContainValues([branch, `opencode/on-${branch}`])
  })
})
