import { Effect, Logger } from "effect"
import { Standalone } from "../../../packages/engine/standalone.js"

// Makes one call and prints its outcome, for the tests that kill the engine, limit it or give it another git.

const { method, input, ...place } = JSON.parse(process.argv[2])
const outcome = await Standalone.open(place).pipe(
  Effect.flatMap(({ engine }) => engine[method](input)),
  Effect.match({
    onSuccess: (answer) => ({ answer }),
    onFailure: ({ reason, message }) => ({ error: { reason, message } }),
  }),
  Effect.scoped,
  Effect.provide(Logger.layer([])),
  Effect.runPromise,
)
await Bun.write(Bun.stdout, JSON.stringify(outcome))
process.exit()
