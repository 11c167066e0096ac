import { cpSync } from "node:fs"
import path from "node:path"
import { lifecycle, type Sandbox, until, write } from "../../packages/testkit/index.js"

/** Writes a plugin that has its own copy of the SDK in `./sdk`, and returns its folder. */
export function plugin(sandbox: Sandbox, source: string, root = lifecycle): string {
  const folder = sandbox.folder("plugin")
  cpSync(path.join(root, "packages/sdk"), path.join(folder, "sdk"), { recursive: true })
  write(folder, { "index.ts": source, "package.json": '{ "type": "module", "main": "index.ts" }' })
  return folder
}

/** The hooks and events that a plugin has seen. A reaction runs while the plugin waits; it may change the input or throw. */
export class Calls {
  calls = []
  #reactions = new Map()

  /** Notes a call, and returns what its reaction does. */
  async report(call) {
    this.calls.push(structuredClone(call))
    return this.#reactions.get(call.kind)?.(call.input, call)
  }

  on(kind, reaction) {
    this.#reactions.set(kind, reaction)
  }

  /** Makes the calls of one kind wait until `release`. */
  hold(kind, matches = (_input, _call) => true) {
    const gate = Promise.withResolvers()
    const reached = Promise.withResolvers()
    this.on(kind, (input, call) => matches(input, call) && (reached.resolve(input), gate.promise))
    return { reached: reached.promise, release: () => gate.resolve() }
  }

  /** The calls of one kind that are about a directory, or that came from its instance. */
  seen(kind, directory) {
    return this.calls.filter((call) => call.kind === kind && (call.input.directory ?? call.instance) === directory)
  }

  next(kind, directory) {
    return until(() => this.seen(kind, directory)[0], { what: `${kind} for ${directory}` })
  }

  clear() {
    this.#reactions.clear()
    this.calls = []
  }
}

/** The test's end of probe-plugin.ts. */
export class Probe extends Calls {
  #server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    fetch: async (request) => {
      const call = await request.json()
      try {
        const answer = await this.report(call)
        return Response.json({ input: call.input, call: answer?.call })
      } catch (error) {
        return Response.json({ error: error.message })
      }
    },
  })

  plugin(sandbox: Sandbox, id = "probe", root = lifecycle) {
    const fixture = JSON.stringify(path.join(root, "test/support/probe-plugin.ts"))
    return plugin(
      sandbox,
      `import { worktrees } from "./sdk/index.ts"
       import { make } from ${fixture}
       export default make(worktrees, "${id}", "${this.#server.url}")`,
      root,
    )
  }

  stop() {
    return this.#server.stop(true)
  }
}
