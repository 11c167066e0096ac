import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { Slash } from "../../packages/commands/slash.js"
import { WorktreeRpc } from "../../packages/sdk/rpc.js"
import { lifecycle } from "../../packages/testkit/index.js"
import { Configuration, Options } from "../support/inside.js"
import { read } from "../support/suite.js"
import { blocks, pages, sections } from "./pages.js"

/** The names in the first column of a section's tables. */
const named = (section: string) =>
  Array.from(section.matchAll(/^\| (`.*?) +\|/gm), (row) => row[1].replaceAll("`", "").split(", ")).flat()

test("the table of options has every option, and no other", () => {
  expect(named(sections(pages["docs/options.md"]).Options).toSorted()).toEqual(
    Object.keys(Options.Schema.shape).toSorted(),
  )
})

test.each(Object.keys(WorktreeRpc.methods))("the RPC method %s has a typed call", (method) => {
  expect(blocks(sections(pages["docs/rpc.md"])[method], "ts")[0]).toContain(`rpc.${method}(`)
})

test("the table of slash commands has every command, and no other", () => {
  const listed = named(sections(pages["docs/commands.md"])["Slash commands"]).map((name) => name.split(" ")[0])
  expect(listed.toSorted()).toEqual(["isolate", ...Slash.all.keys()].map((name) => `/${name}`).toSorted())
})

test("the table of reasons has every reason, and no other", () => {
  const reasons = Array.from(read(lifecycle, "packages/schema/reason.ts").matchAll(/"(\w+)"/g), (match) => match[1])
  expect(named(sections(pages["docs/rpc.md"]).RPC).slice(1)).toEqual(reasons)
})

test("every folder of stored state is listed", () => {
  // The migration names the folders of earlier releases.
  const source = Array.from(new Bun.Glob("packages/**/*.ts").scanSync(lifecycle))
    .filter((name) => !name.includes("migrat"))
    .map((name) => read(lifecycle, name))
  const found = source.join().matchAll(/(?:Store\.(?:folder|files)\(\s*|repository\.state, )"(\w+)["/]/g)
  expect(
    new Set(named(sections(pages["docs/architecture.md"])["Stored state"]).map((name) => name.split("/")[0])),
  ).toEqual(new Set(Array.from(found, (match) => match[1])))
})

test("the options in every sample configuration are valid", () => {
  const samples = Object.values(pages).flatMap((text) => blocks(text, "json").map((block) => JSON.parse(block)))
  const files = Object.values(pages).flatMap((text) => blocks(text, "jsonc").map(Configuration.json))
  expect([samples.length > 0, files.length > 0]).toEqual([true, true])
  for (const file of files) expect(Options.File.safeParse(file).error).toBeUndefined()
  for (const sample of samples)
    expect(Options.Schema.safeParse(sample.plugins?.[0].options ?? sample.plugin[0][1]).error).toBeUndefined()
})

test.each(Object.keys(pages))("the links in %s lead somewhere", (name) => {
  const broken = Array.from(pages[name].matchAll(/\]\((?!https:)([^#)]*)#?([^)]*)\)/g)).filter(([, file, anchor]) => {
    const target = file ? path.posix.join(path.posix.dirname(name), file) : name
    if (!anchor) return !existsSync(path.join(lifecycle, target))
    return !Object.keys(sections(pages[target])).some((title) => title.toLowerCase().replaceAll(" ", "-") === anchor)
  })
  expect(broken.map(([link]) => link)).toEqual([])
})
