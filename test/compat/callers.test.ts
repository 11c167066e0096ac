import { afterAll, beforeAll, describe, expect, test } from "bun:test"
import { spawnSync } from "node:child_process"
import { existsSync, symlinkSync } from "node:fs"
import path from "node:path"
import { lifecycle, Sandbox, until, write } from "../../packages/testkit/index.js"
import { assemble } from "../../scripts/bundle/package.js"
import { failure, hosts, read, suite } from "../support/suite.js"
import { eachRelease, sourceOf } from "./releases.js"

const sandbox = new Sandbox()
const current = sandbox.folder("package")
beforeAll(async () => {
  await assemble(current, { types: true })
  // `./effect` takes its user's Effect.
  symlinkSync(path.join(lifecycle, "node_modules"), path.join(sandbox.root, "node_modules"))
})
afterAll(() => sandbox.remove())

eachRelease("the SDK and RPC definition", (release) => {
  test("every export path is still there, with its values", async () => {
    for (const name of Object.keys(release.exports)) {
      const today = await import(Bun.resolveSync(path.posix.join("opencode-worktree-lifecycle", name), current))
      // The keys of a JSON file are not API.
      const old = name.endsWith(".json") ? ["default"] : Object.keys(await import(release.entry(name)))
      expect(Object.keys(today), name).toEqual(expect.arrayContaining(old))
    }
  })

  test("every exported type is still there", () => {
    const modules = Object.keys(release.exports).filter((name) => !name.endsWith(".json"))
    const lines = modules.flatMap((name, at) =>
      Array.from(read(release.entry(name)).matchAll(/^export (?:(?:type|interface) (\w+)|(?:type )?\{([^}]*)\})/gm))
        .flatMap(([, one, many]) => one ?? many.match(/\w+(?=\s*(,|$))/g))
        .map(
          (id) =>
            `export type { ${id} as ${id}${at} } from ${JSON.stringify(sourceOf(current, name).replace(/\.d\.ts$/, ".js"))}`,
        ),
    )
    expect(lines.join("\n")).toContain("Worktrees")
    const folder = release.plugin(lines.join("\n"))
    const config = {
      extends: path.join(lifecycle, "tsconfig.json"),
      compilerOptions: { types: [], allowImportingTsExtensions: true },
      include: ["index.ts", path.join(lifecycle, "node_modules/bun-types/index.d.ts")],
    }
    write(folder, { "tsconfig.json": JSON.stringify(config) })
    const tsc = spawnSync(process.execPath, ["x", "--bun", "tsc", "-p", folder], { cwd: lifecycle, encoding: "utf8" })
    expect([tsc.stdout, tsc.status]).toEqual(["", 0])
  })

  describe.each(hosts)("on OpenCode %d", (host) => {
    const t = suite(host, ({ probe }) => ({ options: { keep: 50 }, plugins: [release.probe(probe)] }))

    test("a plugin gets every hook and event, and can change a draft", async () => {
      t.probe.on("create.before", (draft) => void (draft.branch = "old/sdk"))
      const directory = await t.project.create("sdk")
      await t.project.load(directory)
      await t.project.reset(directory)
      await t.probe.next("own:reset", directory)
      await t.project.remove(directory)
      const { slug } = await t.project.event("created", directory)
      const common = { projectID: t.project.id, name: "sdk", directory, branch: "old/sdk", slug }
      const hooks = ["create.after", "reset.before", "reset.after", "remove.before", "remove.evicted"]
      for (const kind of [...hooks, "created", "reset", "removed"]) {
        await t.probe.next(kind, directory)
        expect(t.probe.seen(kind, directory), kind).toMatchObject([{ input: common }])
      }
    })

    test("a plugin's hook can refuse", async () => {
      const directory = await t.project.create("refused")
      t.probe.on("reset.before", () => Promise.reject(new Error("not now")))
      write(directory, { "draft.txt": "draft" })
      expect((await failure(t.project.reset(directory))).message).toContain("not now")
      expect(read(directory, "draft.txt")).toBe("draft")
    })

    if (host === 1) return

    test("an Effect plugin can refuse, change a draft and get an event", async () => {
      const file = path.join(t.server.sandbox.folder("effect"), "branch")
      const effectful = release.plugin(
        `import { Effect } from "effect"
         import { worktrees } from ${JSON.stringify(release.entry("./effect"))}
         export default { id: "effectful", effect: (ctx) => Effect.gen(function* () {
           const tree = yield* worktrees(ctx, { id: "effectful" })
           yield* tree.hook("create.before", (draft) =>
             draft.name === "no" ? Effect.fail(new Error("not that")) : Effect.sync(() => { draft.branch = "effect" }))
           yield* tree.on("created", (event) => Effect.promise(() => Bun.write(${JSON.stringify(file)}, event.branch)))
         }) }`,
      )
      const project = await t.server.project({ plugins: [effectful] })
      expect((await failure(project.create("no"))).message).toContain("not that")
      await project.create("yes")
      expect(await until(() => existsSync(file) && read(file))).toBe("effect")
    })
  })
})
