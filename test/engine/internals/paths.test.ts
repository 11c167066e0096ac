import { afterAll, expect, test } from "bun:test"
import { symlinkSync } from "node:fs"
import path, { posix, win32 } from "node:path"
import { Sandbox } from "../../../packages/testkit/index.js"
import { Paths } from "../../support/inside.js"

const sandbox = new Sandbox()
afterAll(() => sandbox.remove())

test.each([
  [String.raw`C:\work\wt`, String.raw`C:\work\wt`, true],
  [String.raw`C:\work\wt`, String.raw`c:\Work\WT\src`, true],
  [String.raw`C:\work\wt`, "C:/work/wt/src", true],
  [String.raw`C:\work\wt`, String.raw`C:\work\wt\..cache`, true],
  ["C:\\", String.raw`C:\work`, true],
  [String.raw`\\server\share\wt`, String.raw`\\SERVER\share\wt\src`, true],
  [String.raw`C:\work\wt`, String.raw`C:\work\wt-2`, false],
  [String.raw`C:\work\wt`, String.raw`C:\work`, false],
  [String.raw`C:\work\wt`, String.raw`C:\work\wt\..\other`, false],
  [String.raw`C:\work\wt`, String.raw`D:\work\wt`, false],
  [String.raw`\\server\share\wt`, String.raw`\\server\other\wt`, false],
  [String.raw`\\server\share\wt`, String.raw`\\other\share\wt`, false],
])("on Windows, %s contains %s: %p", (parent, child, expected) => {
  expect(Paths.contains(parent, child, win32)).toBe(expected)
})

test("on Windows, git's spelling of a path is the host's; another drive is another place", () => {
  expect(Paths.same("C:/Users/Zoë/wt/", "c:\\users\\ZOË\\wt", win32)).toBe(true)
  expect(Paths.same("C:/wt", "D:/wt", win32)).toBe(false)
})

test("elsewhere case counts, and a backslash is part of a name", () => {
  expect(Paths.same("/work/wt", "/work/WT", posix)).toBe(false)
  expect(Paths.contains("/work/wt", String.raw`/work/wt\src`, posix)).toBe(false)
  expect(Paths.contains("/work/wt", String.raw`/work/wt/..\src`, posix)).toBe(true)
})

test("a path through a link, as /tmp is to /private/tmp on macOS, resolves even when its end is gone", () => {
  const real = sandbox.folder("private")
  const link = path.join(sandbox.root, "tmp")
  symlinkSync(real, link)
  symlinkSync(path.join(link, "gone"), path.join(sandbox.root, "dangling"))
  expect(Paths.real(path.join(link, "gone/src"))).toBe(path.join(real, "gone/src"))
  expect(Paths.real(path.join(sandbox.root, "dangling"))).toBe(path.join(real, "gone"))
  expect(Paths.leadsInto(real, path.join(link, "gone"))).toBe(true)
})
