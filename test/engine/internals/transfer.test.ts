import { afterAll, describe, expect, test } from "bun:test"
import { chmodSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs"
import path from "node:path"
import { Transfer } from "../../../packages/engine/system/transfer.js"
import { Sandbox, write } from "../../../packages/testkit/sandbox.js"
import { canMount, mount } from "../../support/disks.js"

const sandbox = new Sandbox()
afterAll(() => sandbox.remove())

describe.skipIf(!canMount)("a mirror on another disk, where no hard link can be made", () => {
  const disk = () => mount(sandbox, ["-t", "tmpfs", "-o", "size=1m", "none"])

  test("has each file with its mode and time", async () => {
    using to = disk()
    const from = sandbox.folder("from")
    write(from, { "bin/run": "mine\n" })
    chmodSync(path.join(from, "bin/run"), 0o750)
    utimesSync(path.join(from, "bin/run"), 1000, 2000)
    await Transfer.mirror({ from, to: to.at })
    const copy = path.join(to.at, "bin/run")
    expect(readdirSync(path.dirname(copy))).toEqual(["run"])
    expect(readFileSync(copy, "utf8")).toBe("mine\n")
    expect([statSync(copy).mode & 0o777, statSync(copy).mtimeMs]).toEqual([0o750, 2_000_000])
  })

  test("has no part of a file that does not fit", async () => {
    using to = disk()
    const from = sandbox.folder("from")
    write(from, { large: Buffer.alloc(2 << 20, "x") })
    await expect(Transfer.mirror({ from, to: to.at })).rejects.toMatchObject({ code: "ENOSPC" })
    expect(readdirSync(to.at)).toEqual([])
  })
})

test.each([
  [{}, "whole\n"],
  [{ file: "mine\n" }, "mine\n"],
])("a copy deletes the draft that a kill left, beside %j", async (there, result) => {
  const way = { from: sandbox.folder("from"), to: sandbox.folder("to") }
  write(way.from, { file: "whole\n" })
  write(way.to, { draft: "wh", ...there })
  await Transfer.copyWhole(way, "file", async () => {}, "draft")
  expect(readdirSync(way.to)).toEqual(["file"])
  expect(readFileSync(path.join(way.to, "file"), "utf8")).toBe(result)
})
