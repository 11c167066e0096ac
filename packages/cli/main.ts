import { CommanderError } from "commander"
import { Effect } from "effect"
import { isLifecycleError, messageOf } from "../engine/index.js"
import { program } from "./program.js"
import { Terminal } from "./terminal.js"

// `opencode-worktree`. It exits with 0, with 1 for a refusal, and with 2 for a wrong call.

// A reader such as `head` may leave early, and a terminal may close, while an operation is still to be finished.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {})

await program()
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) return void (process.exitCode = error.exitCode === 0 ? 0 : 2)
    Terminal.fail(isLifecycleError(error) ? error.message : (Object(error).stack ?? messageOf(error)))
    process.exitCode = 1
  })
// The engine's timers and watchers must not keep the process.
await Effect.runPromise(Terminal.flushed)
process.exit()
