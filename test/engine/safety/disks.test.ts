import { describe, expect, test } from "bun:test"
import { copyFileSync, existsSync, mkdirSync, rmSync, statfsSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { spawnEngine } from "../../support/child.js"
import { canLoop, canMount, fill, image, mount } from "../../support/disks.js"
import { engine } from "../../support/engine.js"
import { Inside, Janitor } from "../../support/inside.js"
import { state } from "../../support/state.js"
import { entries, list, read, reason } from "../../support/suite.js"
import { writer } from "../../support/writer.js"

const t = engine(() => ({ files: { ".gitignore": ".env\nnode_modules/\n", "src/a.txt": "a\n" } }))

function projectIn(folder, on = t) {
  const directory = path.join(folder, "repository")
  t.git(folder, "init", "--quiet", directory)
  t.commit(directory, { ".gitignore": ".env\n", "a.txt": "a\n" })
  return on.open(directory)
}

function mess(directory) {
  write(directory, { "a.txt": "staged" })
  t.git(directory, "add", "a.txt")
  write(directory, { "a.txt": "edited", "new.txt": "new", ".env": "secret" })
  return state(t.git, directory)
}

async function roundTrip(project, directory, between = () => {}) {
  await project.remove(directory, { force: true })
  const { snapshot } = await project.event("removed", directory)
  expect(existsSync(directory)).toBe(false)
  await between()
  return state(t.git, (await project.rpc("restore", { id: snapshot })).directory)
}

describe.each([
  ["tmpfs", canMount, () => ["-t", "tmpfs", "-o", "size=32m", "none"]],
  ["ext4", canLoop, () => ["-o", "loop", image(t.sandbox, 32)]],
])("on a full %s", (_, possible, args) => {
  test.if(possible)("a clean and then a dirty worktree are removed, and nothing is lost", async () => {
    using disk = mount(t.sandbox, args())
    const project = await projectIn(disk.at)
    const [clean, dirty] = [
      await project.create("clean", { directory: disk.at }),
      await project.create("dirty", { directory: disk.at }),
    ]
    const before = mess(dirty)
    const filler = path.join(disk.at, "filler")
    mkdirSync(filler)
    // Work in the background would free some of the disk again.
    const fillUp = () => project.run(Janitor.idle).then(() => fill(filler))
    await fillUp()
    expect(await reason(project.rpc("pin", { directory: clean, pinned: true }))).toBe("space")
    await project.remove(clean)
    await fillUp()
    expect(await roundTrip(project, dirty, () => rmSync(filler, { recursive: true }))).toEqual(before)
    expect(entries(project)).toEqual([dirty])
  })
})

test.if(canMount)("a file that is larger than the free room is moved, and `discard` frees it", async () => {
  using disk = mount(t.sandbox, ["-t", "tmpfs", "-o", "size=42m", "none"])
  const project = await projectIn(disk.at)
  const directory = await project.create("big", { directory: disk.at })
  write(directory, { "video.bin": crypto.getRandomValues(Buffer.alloc(25 << 20)) })
  const free = () => Math.round((statfsSync(disk.at).bavail * statfsSync(disk.at).bsize) / 2 ** 20)
  const before = free()
  await project.remove(directory, { force: true })
  expect(free()).toBe(before)
  await project.rpc("discard", { id: (await project.event("removed", directory)).snapshot })
  expect(free()).toBe(before + 25)
})

test.if(canLoop)(
  "after a power cut that follows a removal, the repository works and the snapshot restores",
  async () => {
    const file = image(t.sandbox, 32)
    const at = t.sandbox.folder("disk")
    let directory, before, project
    {
      using disk = mount(t.sandbox, ["-o", "loop,commit=600", file], at)
      await using doomed = spawnEngine(t.sandbox)
      project = await projectIn(disk.at, doomed)
      directory = await project.create("cut", { directory: at })
      before = mess(directory)
      Bun.spawnSync(["sync", "--file-system", at])
      await project.remove(directory, { force: true })
      // The image has only what has reached the disk. A copy made while the engine still wrote would mix two moments.
      await doomed.kill()
      copyFileSync(file, `${file}.cut`)
    }
    using _ = mount(t.sandbox, ["-o", "loop", `${file}.cut`], at)
    project.git("fsck", "--no-dangling")
    project = await t.open(project.directory)
    // Whether the removal is finished or undone depends on how much of its end reached the disk.
    const { snapshots } = await project.rpc("snapshots")
    if (!existsSync(directory)) await project.rpc("restore", { id: snapshots[0].id })
    expect(state(t.git, directory)).toEqual(before)
    expect((await project.rpc("status")).problems).toEqual([])
  },
)

describe.if(canMount)("a worktree on another file system", () => {
  test.each(["remove", "reset"])("is as safe in a %s, and its snapshot outlives that disk", async (method) => {
    let written, directory
    {
      using disk = mount(t.sandbox, ["-t", "tmpfs", "none"])
      directory = await t.project.create(`far-${method}`, { directory: disk.at })
      write(directory, { ".env": "secret", "node_modules/a": "", "notes/plan.md": "plan" })
      using outside = await writer(directory, "relative")
      await t.project[method](directory, { force: true })
      const all = await outside.stop()
      written = all.filter((name) => !list(directory).includes(name))
      await t.project.rpc("snapshots")
      expect(list(disk.at).filter((name) => name.startsWith("."))).toEqual([])
    }
    const { id } = (await t.project.rpc("snapshots")).snapshots.find((item) => item.directory === directory)
    const restored = (await t.project.rpc("restore", { id })).directory
    expect([read(restored, ".env"), read(restored, "notes/plan.md"), list(restored)]).toEqual([
      "secret",
      "plan",
      expect.arrayContaining(written),
    ])
  })

  test("is not pruned when its parent is a mount point with nothing mounted", async () => {
    let directory
    {
      using disk = mount(t.sandbox, ["-t", "tmpfs", "none"])
      directory = await t.project.create("unmounted", { directory: disk.at })
    }
    await t.project.refresh()
    expect(entries(t.project)).toContain(directory)
    expect((await t.project.rpc("status")).problems.join()).toContain(`${directory} is left as it is`)
  })

  test("in an overlay's lower layer is removed and restored", async () => {
    const [lower, parent] = [t.sandbox.folder("lower"), t.sandbox.folder("merged")]
    const directory = await t.project.create("layered", { directory: parent })
    const before = mess(directory)
    Bun.spawnSync(["mv", directory, lower])
    using scratch = mount(t.sandbox, ["-t", "tmpfs", "none"])
    for (const name of ["upper", "work"]) mkdirSync(path.join(scratch.at, name))
    const options = `lowerdir=${lower},upperdir=${scratch.at}/upper,workdir=${scratch.at}/work,redirect_dir=off`
    using _ = mount(t.sandbox, ["-t", "overlay", "-o", options, "none"], parent)
    const swept = () => until(() => list(parent).length === 0 && Inside.unfinished(t.project).length === 0)
    expect(await roundTrip(t.project, directory, swept)).toEqual(before)
  })
})
