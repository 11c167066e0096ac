import { Context, Effect, Logger, Scope } from "effect"
import { createInterface } from "node:readline"
import { Standalone } from "../../packages/engine/standalone.js"

// The program that child.ts starts. It takes one request on each line of its input, and ends when that is closed.

const send = (message) => void process.stdout.write(`${JSON.stringify(message)}\n`)
const logger = Logger.make(({ message }) => send({ logged: message }))
const run = Effect.runPromiseWith(Context.make(Logger.CurrentLoggers, new Set([logger])))
const engines = new Map()

async function answer({ primary, method, input }) {
  if (method !== "open") return run(engines.get(primary)[method](input))
  const { hangAt, ...rest } = input
  const publish = (name, payload) =>
    Effect.suspend(() => (send({ primary, event: [name, payload] }), name === hangAt ? Effect.never : Effect.void))
  const opening = Standalone.open({ primary, ...rest, host: { publish } })
  engines.set(primary, (await run(Scope.provide(opening, Scope.makeUnsafe()))).engine)
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, ...request } = JSON.parse(line)
  answer(request).then(
    (output) => send({ id, output }),
    ({ message, reason, forceRequired }) => send({ id, error: { message, reason, forceRequired } }),
  )
}
process.exit()
