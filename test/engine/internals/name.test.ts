import { expect, test } from "bun:test"
import fc from "fast-check"
import { Name } from "../../support/inside.js"

const names = fc.oneof(
  fc.string({ unit: "grapheme", minLength: 1, maxLength: 30 }),
  fc
    .array(fc.constantFrom(".", "/", "@", "{", "-", " ", ".lock", "HEAD", "a", "\\", "$&"))
    .map((parts) => parts.join("")),
)
const valid = names.filter((name) => !Name.problem(name))

test("a template gives a branch that real git accepts, for any valid name", () => {
  fc.assert(
    fc.property(valid, fc.constantFrom("{name}", "opencode/{name}"), (name, template) => {
      const branch = Name.branch(template, Name.numbered(name, 1))
      expect(Bun.spawnSync(["git", "check-ref-format", "--branch", branch]).stdout.toString()).toBe(`${branch}\n`)
    }),
    { seed: 2, numRuns: 300 },
  )
  expect(Name.branch("opencode/{name}", "My Feature")).toBe("opencode/My-Feature")
})

test("a valid name gives one path segment, and a slug in the promised form", () => {
  fc.assert(
    fc.property(valid, (name) => {
      const folder = Name.folder(Name.numbered(name, 1))
      expect(folder).toMatch(/^(?!\.\.?$)[^/\\]+$/)
      expect(Name.slug(`/parent/${folder}`)).toMatch(/^[a-z][a-z0-9-]{0,30}-[0-9a-f]{8}$/)
    }),
    { seed: 2, numRuns: 1000 },
  )
})

test("the limit counts characters, not bytes or UTF-16 units", () => {
  expect([Name.problem("😀".repeat(100)), Name.problem("a".repeat(101))]).toEqual([
    undefined,
    "it is longer than 100 characters",
  ])
})

test("names that only Windows forbids are refused only there", () => {
  for (const name of ["NUL", "com1.txt", "a:b", "ends."])
    expect([Name.problem(name, "linux"), Name.problem(name, "win32")]).toEqual([
      undefined,
      expect.stringContaining("Windows"),
    ])
})
