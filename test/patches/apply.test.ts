import { afterAll, beforeAll, describe, expect, test } from "bun:test"
import { Schema } from "effect"
import { readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import path from "node:path"
import { lifecycle, Sandbox, write } from "../../packages/testkit/index.js"
import { files } from "../support/state.js"
import { read } from "../support/suite.js"
import { skeleton } from "./skeleton.js"

const sandbox = new Sandbox()
const git = (...args) => sandbox.git(...args)
const script = path.join(lifecycle, "patches/apply.ts")
const core = "packages/core/src/worktree.ts"
const identity = {
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
}
afterAll(() => sandbox.remove())

function apply(...args) {
  const result = Bun.spawnSync([process.execPath, script, ...args], { env: { ...sandbox.env, ...identity } })
  return { code: result.exitCode, output: `${result.stdout}${result.stderr}` }
}

/** Every file of a checkout, its `.git` included. */
const everything = (checkout) => files(checkout, /^$/)

describe("applied to the skeleton", () => {
  const checkout = sandbox.repository(skeleton)
  const out = sandbox.folder("out")
  const at = (number, file) => git(checkout, "show", `HEAD~${5 - number}:${file}`)
  beforeAll(() => expect(apply(checkout, "--out", out)).toMatchObject({ code: 0 }))

  test("it makes a branch with five commits, and leaves the checkout clean on it", () => {
    expect(git(checkout, "status", "--short", "--branch")).toBe("## worktree-lifecycle")
    const titles = git(checkout, "log", "--reverse", "--format=%s", "main..").split("\n")
    expect(titles.map((title) => title.split(":")[0])).toEqual([
      "fix(core)",
      "fix(core)",
      "feat(core)",
      "feat(plugin)",
      "feat(core)",
    ])
  })

  test.each([1, 2, 3, 4, 5])("commit %d brings tests, and files that need nothing from a later one", (number) => {
    expect(git(checkout, "show", `HEAD~${5 - number}`, "--", "packages/core/test/worktree.test.ts")).toContain(
      "+  it.live(",
    )
    const folder = "packages/core/src/worktree"
    const all = git(checkout, "ls-tree", "-r", "--name-only", `HEAD~${5 - number}`, folder).split("\n")
    for (const file of all.filter((name) => !(name in skeleton)))
      for (const [, name] of at(number, file).matchAll(/from "\.\/(.*)\.js"/g))
        expect(all).toContain(`${folder}/${name}.ts`)
  })

  test("`git am` turns the patch files into the same commits", () => {
    const copy = sandbox.folder("am")
    git(copy, "clone", "--quiet", "--branch", "main", checkout, ".")
    git(
      copy,
      "am",
      "--quiet",
      ...readdirSync(out)
        .filter((name) => name.endsWith(".patch"))
        .toSorted()
        .map((name) => path.join(out, name)),
    )
    expect(git(copy, "log", "--format=%T %B")).toBe(git(checkout, "log", "--format=%T %B"))
  })

  test("each commit has a pull request in upstream's template, and the features have a design issue", () => {
    const titles = git(checkout, "log", "--reverse", "--format=%s", "main..").split("\n")
    for (const [index, title] of titles.entries()) {
      const text = read(out, `pull-request-${index + 1}.md`)
      expect(text).toStartWith(`${title}\n`)
      expect(text.match(/(?<=^### ).*/gm)).toEqual([
        "Issue for this PR",
        "Type of change",
        "What does this PR do?",
        "How did you verify your code works?",
        "Screenshots / recordings",
        "Checklist",
      ])
      expect(text).toContain(title.startsWith("fix") ? "Fixes #ISSUE" : "Part of #DESIGN_ISSUE")
      expect(text).toMatch(/#15691.*#51281.*- \[ \] I have tested/s)
    }
    expect(read(out, "design-issue.md")).toMatch(/#15691.*#51281/s)
  })

  test("the new definitions type-check against the published packages, and the events decode", async () => {
    const copy = sandbox.folder("types")
    git(copy, "clone", "--quiet", checkout, ".")
    symlinkSync(path.join(lifecycle, "node_modules"), path.join(copy, "node_modules"))
    const paths = {
      "@opencode/schema/worktree": ["./packages/schema/src/worktree.ts"],
    }
    const include = ["packages/schema", "packages/protocol", "packages/plugin"]
    const config = {
      extends: path.join(lifecycle, "tsconfig.json"),
      compilerOptions: { paths },
      include,
    }
    write(copy, { "tsconfig.json": JSON.stringify(config) })
    const checked = await Bun.$`${process.execPath} ${lifecycle}/node_modules/typescript/bin/tsc --listFiles`
      .cwd(copy)
      .nothrow()
      .text()
    expect(checked.split("\n").filter((line) => line.includes("error TS"))).toEqual([])
    expect(checked).toContain("promise/adapter.ts")

    const { Event } = await import(path.join(copy, "packages/schema/src/worktree.ts"))
    const common = { projectID: "abc", name: "login", directory: "/work/login", branch: null, head: "f00d" }
    const payloads = {
      "worktree.created": { ...common, info: { name: "login", branch: null, directory: "/work/login" } },
      "worktree.removed": { ...common, branch: "feat/login", reason: "pruned" },
      "worktree.reset": { ...common, previousHead: null },
    }
    for (const [type, data] of Object.entries(payloads)) {
      const decode = Schema.decodeUnknownSync(Event.Definitions.find((definition) => definition.type === type))
      expect(decode({ id: "evt_1", created: 1, type, data }).data).toEqual(data)
      expect(() => decode({ id: "evt_1", created: 1, type, data: { ...data, branch: undefined } })).toThrow("branch")
    }
  })

  test("a second time is refused, on the branch and off it", () => {
    expect(apply(checkout)).toEqual({
      code: 1,
      output: expect.stringMatching(/\.ts already exists: the series has been applied/),
    })
    git(checkout, "switch", "--quiet", "main")
    expect(apply(checkout)).toEqual({
      code: 1,
      output: expect.stringContaining("the branch worktree-lifecycle exists"),
    })
    git(checkout, "switch", "--quiet", "worktree-lifecycle")
  })
})

test("--check changes nothing, and --through stops early", () => {
  const checkout = sandbox.repository(skeleton)
  const before = everything(checkout)
  expect(apply(checkout, "--check")).toEqual({ code: 0, output: expect.stringContaining("would apply") })
  expect(everything(checkout)).toEqual(before)
  expect(apply(checkout, "--through", "2").code).toBe(0)
  expect(git(checkout, "rev-list", "--count", "main..")).toBe("2")
})

test("a post-checkout hook that fails is reported with the branch that was made", () => {
  const checkout = sandbox.repository(skeleton)
  writeFileSync(path.join(checkout, ".git/hooks/post-checkout"), "#!/bin/sh\necho no lfs >&2; exit 2", { mode: 0o755 })
  expect(apply(checkout)).toEqual({ code: 0, output: expect.stringMatching(/Made the branch.*no lfs/s) })
})

test("--check knows that git has no name to commit under", () => {
  const checkout = sandbox.repository(skeleton)
  git(checkout, "config", "user.useConfigOnly", "true")
  const result = Bun.spawnSync([process.execPath, script, checkout, "--check"], { env: sandbox.env })
  expect([result.exitCode, String(result.stderr)]).toEqual([1, expect.stringContaining("user.email")])
})

test("the anchors survive other formatting, whose lines are left as they are, and a CRLF checkout", () => {
  const reformatted = skeleton[core]
    .replace("strategy.remove(input)", "strategy\n\t.remove( input );")
    .replace("const bus = host.bus", "const  bus=host.bus;")
  const checkout = sandbox.repository({ ...skeleton, [core]: reformatted, ".gitattributes": "* text eol=crlf\n" })
  expect(apply(checkout).code).toBe(0)
  expect(read(checkout, core)).toContain("const  bus=host.bus;\r\n")
  expect(read(checkout, core)).toContain("strategy.remove(input),\r\n")
})

const handlers = "packages/server/src/handlers/worktree.ts"
const change = (file, from, to) => (checkout) =>
  void sandbox.commit(checkout, { [file]: skeleton[file].replace(from, to) })

test.each([
  ["a dirty checkout", (checkout) => write(checkout, { "notes.txt": "" }), "notes.txt: uncommitted changes"],
  [
    "another repository",
    change(core, "@opencode", "@other"),
    `${core} is missing or has no @opencode/Worktree service`,
  ],
  [
    "a folder inside the checkout",
    (checkout) => [path.join(checkout, "packages")],
    "is not the root of a git checkout",
  ],
  [
    "an anchor that is missing",
    change(handlers, "worktree.refresh", "worktree.sync"),
    `${handlers} has no call of *.handle("worktree.refresh")`,
  ],
  [
    "an anchor that matches twice",
    change(core, "yield* ops.remove()", "$&, $&"),
    `${core} > const remove has more than one call of ops.remove`,
  ],
  [
    "a file that is missing",
    (checkout) => (rmSync(path.join(checkout, handlers)), void sandbox.commit(checkout, {})),
    `${handlers} is missing`,
  ],
  ["a count out of range", (checkout) => [checkout, "--through", "6"], "--through takes 1 to 5"],
])("%s is refused by name, and the checkout is untouched", (_, arrange, message) => {
  const checkout = sandbox.repository(skeleton)
  const args = arrange(checkout) ?? [checkout]
  const before = everything(checkout)
  expect(apply(...args)).toEqual({ code: 1, output: expect.stringContaining(message) })
  expect(everything(checkout)).toEqual(before)
})
