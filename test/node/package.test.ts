import { afterAll, beforeAll, describe, expect, test } from "bun:test"
import { spawnSync } from "node:child_process"
import { existsSync, readdirSync, statSync, symlinkSync } from "node:fs"
import path from "node:path"
import manifest from "../../package.json" with { type: "json" }
import { executable, lifecycle, Sandbox, write } from "../../packages/testkit/index.js"
import { identity } from "../support/command.js"
import { origins, packed } from "../support/packed.js"
import { hosts, read } from "../support/suite.js"
import { hasNode, node, oldNode } from "./runtimes.js"

// The package as npm installs it, outside the checkout and with no other package beside it.

const sandbox = new Sandbox()
let specs, env
beforeAll(async () => void ({ specs, env } = await packed(sandbox)))
afterAll(() => sandbox.remove())

function run(cwd: string, [program, ...args]: string[], more = {}) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env: { ...sandbox.env, ...env, ...more },
    encoding: "utf8",
  })
  return { status, stdout, stderr }
}

function succeed(cwd: string, command: string[], more = {}) {
  const result = run(cwd, command, more)
  if (result.status !== 0) throw new Error(`${command.join(" ")}\n${result.stdout}${result.stderr}`)
  return result.stdout
}

/** A project that has installed the package, and has these of our development dependencies as its own. */
function app(origin: string, ...own: string[]) {
  const directory = sandbox.folder("app")
  write(directory, { "package.json": '{ "type": "module" }' })
  succeed(directory, ["npm", "install", specs[origin]])
  for (const name of own)
    symlinkSync(path.join(lifecycle, "node_modules", name), path.join(directory, "node_modules", name))
  return directory
}

function typecheck(directory: string, source: string, options = {}) {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "esnext",
    types: ["node"],
    ...options,
  }
  write(directory, { "use.ts": source, "tsconfig.json": JSON.stringify({ compilerOptions, files: ["use.ts"] }) })
  succeed(directory, [process.execPath, path.join(lifecycle, "node_modules/typescript/bin/tsc")])
}

describe.each(origins)("installed from %s", (origin) => {
  let directory, root
  beforeAll(() => {
    directory = app(origin)
    root = path.join(directory, "node_modules", manifest.name)
  })
  const files = () => Array.from(new Bun.Glob("**").scanSync({ cwd: root, dot: true }))

  test("it is one package of at most 5 MB, with no install scripts", () => {
    expect(readdirSync(path.dirname(root)).filter((name) => !name.startsWith("."))).toEqual([manifest.name])
    expect(files().reduce((sum, name) => sum + statSync(path.join(root, name)).size, 0)).toBeLessThan(5_000_000)
    const installed = JSON.parse(read(root, "package.json"))
    expect(Object.keys(installed).filter((key) => /^(|peer|optional|bundled?)dependencies$/i.test(key))).toEqual([])
    // With any of these, an install from git would run npm in the clone.
    expect(
      Object.keys(installed.scripts).filter((key) => /^(build|prepare|prepack|(pre|post)?install)$/.test(key)),
    ).toEqual([])
  })

  test("it has every export, the SDK's two files and its licences, and no path of the machine that built it", () => {
    const targets = Object.values(manifest.exports).flatMap((target) =>
      typeof target === "string" ? target : Object.values(target),
    )
    const expected = [...targets, "server.js", "tui.js", "packages/sdk/index.ts", "packages/sdk/registry.ts", "LICENSE"]
    expect(expected.filter((name) => !existsSync(path.join(root, name)))).toEqual([])
    const notices = read(root, "dist/LICENSES.txt").split(/^-{80}$/m)
    for (const name of ["effect", "effect-v1", "zod", "ignore", "jsonc-parser", "commander"]) {
      const title = `${name.replace("-v1", "")} ${manifest.devDependencies[name].replace(/.*@/, "")} `
      expect(
        notices.find((text) => text.trim().startsWith(title)),
        name,
      ).toContain("Permission is hereby granted")
    }
    expect(
      files().filter((name) => name.startsWith("dist") && read(root, name).includes(lifecycle + path.sep)),
    ).toEqual([])
  })

  test.if(hasNode)("it loads under Node", async () => {
    write(directory, { "load.mjs": read(import.meta.dir, "load.mjs") })
    const seen = JSON.parse(succeed(directory, [node, "load.mjs"]).split("\n").at(-2))
    for (const [entry, names] of Object.entries(seen.exported)) {
      const source = manifest.exports[entry].default.replace("dist", "packages")
      expect(names, entry).toEqual(Object.keys(await import(path.join(lifecycle, source))))
    }
    const warnings = [expect.stringContaining("The worktree patches are off")]
    expect(seen).toMatchObject({ bun: false, warnings, lifecycle: root })
  })

  test("its types need only Node's", () => {
    typecheck(
      app(origin, "@types"),
      `import { worktrees } from "opencode-worktree-lifecycle"
       import { type Status, WorktreeRpc } from "opencode-worktree-lifecycle/rpc"
       import { startServer } from "opencode-worktree-lifecycle/testkit"
       const tree = worktrees({ directory: "", project: {} })
       tree.on("created", (event) => event.slug.length)
       // @ts-expect-error A branch may be null.
       tree.on("created", (event) => event.branch.length)
       // @ts-expect-error
       const problems: Status["problems"] = 1
       // @ts-expect-error
       WorktreeRpc.methods.pin.input["~standard"].types?.input.pinned.length
       const project = await (await startServer({ host: 1 })).project()
       // @ts-expect-error
       const reason: "other" = (await project.event("removed", "")).reason`,
    )
  })

  describe("with `npm install -g`, the command", () => {
    const prefix = sandbox.folder("prefix")
    const command = path.join(prefix, "bin/opencode-worktree")
    const version = { status: 0, stdout: `${manifest.version}\n`, stderr: "" }
    /** Runs the command as a shell does, where `node` is this program. */
    const on = (program: string, more = {}) =>
      run(prefix, [command, "--version"], {
        PATH: [path.dirname(Bun.which(program)), process.env.PATH].join(":"),
        ...more,
      })
    beforeAll(() => void succeed(prefix, ["npm", "install", "-g", "--prefix", prefix, specs[origin]]))

    test.if(hasNode)("runs on Node without a warning, and keeps its compiled code in the user's cache", () => {
      const cache = sandbox.folder("cache")
      expect(on(node, { XDG_CACHE_HOME: cache })).toEqual(version)
      expect(Array.from(new Bun.Glob(`${manifest.name}/compiled/**`).scanSync(cache))).not.toEqual([])
    })

    test.if(hasNode)("runs where that cache cannot be written", () => {
      expect(on(node, { XDG_CACHE_HOME: command })).toEqual(version)
    })

    test.if(hasNode)("makes a worktree and lands it", () => {
      const primary = sandbox.repository({ "a.txt": "" })
      const env = { ...identity, PATH: [path.dirname(Bun.which(node)), process.env.PATH].join(":") }
      const { directory } = JSON.parse(run(primary, [command, "new", "task", "--json"], env).stdout)
      write(directory, { "b.txt": "" })
      expect(run(primary, [command, "land", "task"], env)).toMatchObject({ status: 0, stderr: "" })
      expect(sandbox.git(primary, "show", "--name-only", "--format=")).toBe("b.txt")
    })

    test("runs on Bun", () => {
      expect(run(prefix, [process.execPath, command, "--version"])).toEqual(version)
    })

    test.if(!!oldNode)("says that an older Node is too old", () => {
      expect(on(oldNode)).toEqual({
        status: 2,
        stdout: "",
        stderr: expect.stringMatching(/^.* needs Node 22\.13 .*\n$/),
      })
    })
  })
})

test.if(hasNode)("`./effect` runs on its user's Effect", () => {
  const directory = app("a tarball", "effect")
  write(directory, {
    "use.js": `
      import { Effect } from "effect"
      import { worktrees } from "opencode-worktree-lifecycle/effect"
      const connect = worktrees({ directory: "/", project: {} })
      const tree = await Effect.runPromise(Effect.scoped(connect))
      console.log(tree.dispose.pipe === Effect.void.pipe)`,
  })
  expect(succeed(directory, [node, "use.js"])).toBe("true\n")
})

test("its types fit its user's Effect and OpenCode", () => {
  typecheck(
    app("a tarball", "@types", "effect", "@opencode", "@opencode-ai"),
    `import type { PluginModule } from "@opencode-ai/plugin"
     import { OpenCode } from "@opencode/client"
     import type { Plugin } from "@opencode/plugin/effect"
     import type { Plugin as Tui } from "@opencode/plugin/tui"
     import { Effect } from "effect"
     import { worktrees } from "opencode-worktree-lifecycle/effect"
     import { WorktreeRpc } from "opencode-worktree-lifecycle/rpc"
     import server from "opencode-worktree-lifecycle/server"
     import tui from "opencode-worktree-lifecycle/tui"
     server satisfies Plugin.Plugin & PluginModule
     tui satisfies Tui.Definition
     // @ts-expect-error It needs a scope.
     Effect.runPromise(worktrees({ directory: "", project: {} }))
     const rpc = OpenCode.make({ baseUrl: "" }).rpc(WorktreeRpc)
     const { worktrees: [first] } = await rpc.list({})
     first.directory satisfies string
     // @ts-expect-error
     first.directory satisfies number
     // @ts-expect-error
     await rpc.pin({ directory: "" })`,
    { skipLibCheck: true },
  )
})

test.each(hosts)("the installed testkit loads the installed plugin into OpenCode %d", (host) => {
  const directory = app("a tarball")
  write(directory, {
    "use.js": `
      import { startServer } from "opencode-worktree-lifecycle/testkit"
      await using server = await startServer({ host: ${host} })
      const project = await server.project({ options: { branch: "kit/{name}" } })
      console.log((await project.event("created", await project.create("one"))).branch)`,
  })
  const named = { [`OPENCODE_TEST_V${host}`]: executable(host) }
  expect(succeed(directory, [process.execPath, "use.js"], named)).toBe("kit/one\n")
})
