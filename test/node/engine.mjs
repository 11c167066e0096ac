// Runs under Node, once it is bundled. Prints what it saw as JSON.
import { Effect, Exit, Scope } from "effect"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import path from "node:path"
import { Standalone } from "../../packages/engine/standalone.js"

const [primary, parent] = process.argv.slice(2)
const events = []
const publish = (event, { branch }) => Effect.sync(() => void events.push([event, branch]))
const run = Effect.runPromise
const scope = Scope.makeUnsafe()
const { engine } = await run(Scope.provide(Standalone.open({ primary, parent, host: { publish } }), scope))

const { directory } = await run(engine.create({ name: "one", branch: "feat/one" }))
const files = ["README.md", ".env", "draft.txt"].map((file) => path.join(directory, file))
for (const file of files) writeFileSync(file, path.basename(file))
const { snapshot } = await run(engine.remove({ directory, force: true }))
const removed = !existsSync(directory)
await run(engine.restore({ id: snapshot }))
const restored = files.map((file) => readFileSync(file, "utf8"))
await run(Scope.close(scope, Exit.void))
console.log(JSON.stringify({ bun: "Bun" in globalThis, events, removed, restored }))
