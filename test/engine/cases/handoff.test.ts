import { expect, test } from "bun:test"
import { base, cases, lines } from "./support.js"

const { repository } = cases()

/** A worktree that has been handed off, and whose agent has since fixed one file and withdrawn the rest. */
async function tried() {
  const main = (await repository({}, { "c.txt": "c\n" })).write({ "notes.txt": "my own\n" })
  const task = (await main.task()).write({ "a.txt": lines([1, "first"]), "b.txt": null, "draft.txt": "a draft\n" })
  await task.call("handoff")
  expect(main.status()).toBe(" M a.txt\n D b.txt\n?? draft.txt\n?? notes.txt")
  task.write({ "a.txt": lines([1, "second"]), "b.txt": base["b.txt"], "draft.txt": null })
  return { main, task }
}

test("a second handoff replaces the first, and takes back what was withdrawn", async () => {
  const { main, task } = await tried()
  await task.call("handoff")
  expect(main.files()).toEqual({ ...task.files(), "notes.txt": "my own\n" })
  expect(main.status()).toBe(" M a.txt\n?? notes.txt")
})

test("a land replaces what the handoff wrote", async () => {
  const { main, task } = await tried()
  await task.call("land")
  expect([main.read("a.txt"), main.status()]).toEqual([lines([1, "second"]), "?? notes.txt"])
})

test("the loop goes on after the base has moved and the worktree has been updated", async () => {
  const { main, task } = await tried()
  main.commit({ "c.txt": "moved on\n" })
  await task.call("update")
  await task.call("handoff")
  await task.commit({ "a.txt": lines([1, "third"]) }).call("land")
  expect([main.read("a.txt"), main.status()]).toEqual([lines([1, "third"]), "?? notes.txt"])
})

test.each(["handoff", "land"])("%s never overwrites an edit to what was handed off", async (method) => {
  const { main, task } = await tried()
  main.write({ "a.txt": lines([1, "my own fix"]) })
  expect(await task.refused(method)).toMatchObject({ reason: "dirty", files: ["a.txt"] })
})

test("a withdrawn file that the person has edited stays", async () => {
  const { main, task } = await tried()
  main.write({ "draft.txt": "my own words\n" })
  await task.call("handoff").catch((error) => expect(error.reason).toBe("dirty"))
  expect(main.read("draft.txt")).toBe("my own words\n")
})

test("a handoff works again after the person has thrown the last one away", async () => {
  const { main, task } = await tried()
  main.write({ "draft.txt": null }).git("restore", ".")
  await task.call("handoff")
  expect([main.read("a.txt"), main.status()]).toEqual([lines([1, "second"]), " M a.txt\n?? notes.txt"])
})

test("after an undo of the second handoff, the first is the one to replace", async () => {
  const { main, task } = await tried()
  await main.unchanged(async () => main.undo(await task.call("handoff")))
  await task.call("land")
  expect([main.read("a.txt"), main.status()]).toEqual([lines([1, "second"]), "?? notes.txt"])
})

test("one worktree's handoff does not replace another's", async () => {
  const { main } = await tried()
  const other = (await main.task("other")).write({ "a.txt": lines([1, "the other's"]) })
  expect(await other.refused("handoff")).toMatchObject({ reason: "dirty", files: ["a.txt"] })
})

test("a handoff that has been staged is replaced in the index too", async () => {
  const main = await repository()
  const task = (await main.task()).write({ "one.txt": "one", "two.txt": "two" })
  await task.call("handoff")
  main.git("add", "--all")
  await task.write({ "one.txt": null, "two.txt": "again" }).call("handoff")
  expect(main.status()).toBe("A  two.txt")
  await task.call("land")
  expect([main.status(), main.read("two.txt")]).toEqual(["", "again"])
})

test("a file that the primary checkout had before the handoff is not taken back", async () => {
  const main = (await repository()).write({ "notes.txt": "my own\n" })
  const task = (await main.task("task", { changes: "copy" })).write({ "f.txt": "f\n" })
  await task.call("handoff")
  await task.write({ "notes.txt": null }).call("land")
  expect([main.read("notes.txt"), main.added()]).toEqual(["my own\n", ["f.txt"]])
})
