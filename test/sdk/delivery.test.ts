import { expect, test } from "bun:test"
import { worktrees } from "../../packages/sdk/index.js"
import { Registry } from "../../packages/sdk/registry.js"

// The rules of the queue itself. test/hosts/lifecycle shows them on the real hosts.

function connect() {
  const directory = `/${crypto.randomUUID()}`
  const logged = []
  const send = (name, slug) =>
    Registry.deliver(name, { slug }, { primary: directory, inside: () => false, log: (line) => logged.push(line) })
  return { tree: worktrees({ location: { directory } }, { id: "test" }), send, logged }
}

test("handlers run one at a time in event order; dispose waits for the queue and drops what comes later", async () => {
  const { tree, send } = connect()
  const gate = Promise.withResolvers()
  const order = []
  tree.on("created", async ({ slug }) => order.push(`begin ${slug}`, await gate.promise))
  tree.on("reset", ({ slug }) => order.push(`reset ${slug}`))
  send("created", "a")
  send("reset", "b")
  const disposed = tree.dispose()
  send("reset", "late")
  gate.resolve("end a")
  await disposed
  expect(order).toEqual(["begin a", "end a", "reset b"])
})

test("a handler that fails is logged and disturbs no other; one that is taken off gets no more", async () => {
  const { tree, send, logged } = connect()
  const seen = []
  tree.on("created", () => Promise.reject(new Error("broke")))
  const off = tree.on("created", ({ slug }) => seen.push(slug))
  send("created", "a")
  off()
  send("created", "b")
  await tree.dispose()
  expect(seen).toEqual(["a"])
  expect(logged).toEqual(Array(2).fill("A worktree handler (created) of test failed: Error: broke"))
})

test("a wrong name or context is an error that says what is right", () => {
  const { tree } = connect()
  expect(() => tree.hook("worktree.create.before", () => {})).toThrow("Use one of: create.before")
  expect(() => tree.on("deleted", () => {})).toThrow("created, removed, reset")
  expect(() => worktrees({})).toThrow("takes the context")
})
