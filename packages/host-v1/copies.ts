export * as Copies from "./copies.js"

import { Effect } from "effect"
import { attempt, Create, explain, Host, Paths, Plan, Recover, Refresh, Remove } from "../engine/index.js"
import { Registry } from "../sdk/registry.js"
import { Operations } from "./operations.js"
import { Project } from "./project.js"
import type { Seam } from "./seam.js"
import { Copy } from "./seam/copy.js"

/** Puts the host's `copy` routes on our lifecycle. */
export function install(link: Seam.Link): void {
  Copy.patch(link, async (directory) => {
    const hooks = Registry.calling()
    const caller = await link.load(directory)
    const host = await Project.promise(caller.log.bind(caller), Project.open(caller, { hooks }))
    return host && make(caller, host)
  })
}

function make(link: Seam.Link, host: Host.Interface): Copy.Operations {
  const run = <A>(step: Host.Step<A>): Promise<A> =>
    Project.promise(link.log.bind(link), explain()(Recover.before(host, step)))
  return {
    create: (input) => run(create(link, input)),
    remove: ({ directory, force }) =>
      run(Effect.flatMap(Operations.resolve(directory), (at) => Remove.run({ directory: Paths.real(at), force }))),
    async refresh(discover) {
      let answer: unknown
      await run(Refresh.run(attempt(async () => void (answer = await discover()))))
      return answer
    },
  }
}

/** As in the host, a copy is detached unless the options name a branch, and no start command runs. */
const create = Effect.fnUntraced(function* (
  link: Seam.Link,
  input: Copy.CreateInput,
): Host.Steps<{ readonly directory: string }> {
  const host = yield* Host.Service
  const plan = yield* Plan.make({
    source: input.sourceDirectory,
    parent: Paths.real(yield* Operations.resolve(input.directory)),
    name: input.name ?? (yield* attempt(() => link.suggest())).name,
  })
  const { directory } = yield* Create.run(plan, { registered: (worktree) => host.inventory.add(worktree) })
  return { directory }
})
