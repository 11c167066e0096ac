// The least that the series' anchors need, written for this test. It is not OpenCode. Its worktree service hands
// each step to a real server (see plugin.ts), so that the lines which the edits add to it can run.

const published = (folder, from, names) =>
  Object.fromEntries(
    names.map((name) => [`packages/${folder}/${name}.ts`, `export * from "@opencode/${from}/${name}"\n`]),
  )

const domain = `// 领域: a comment whose characters take several bytes, above the anchors
import type { WorktreeCreateInput } from "../worktree.js"
import type { Transform } from "./registration.js"

export interface WorktreeDomain {
  readonly placeholder: Transform<WorktreeCreateInput>
}
`

export const skeleton = {
  // These stand for upstream's helpers by re-exporting the published ones, so that the new definitions can be checked.
  ...published("schema/src", "schema", ["event", "schema", "project"]),
  ...published("protocol/src", "protocol", ["errors"]),
  ...published("plugin/src/effect", "plugin/effect", ["registration"]),
  ...published("plugin/src/promise", "plugin/promise", ["registration"]),

  "packages/core/src/worktree.ts": `// 工作树
import { Effect } from "effect"
import path from "path"
import { canonical, Event, Git, InvalidDirectoryError } from "./host.js"

export const key = "@opencode/Worktree"

export interface Interface {
  readonly placeholder: true
}

export const service = Effect.fnUntraced(function* ({ fs, project, load, selected, ops, changed, Service, ...host }) {
  const bus = host.bus
  const locations = null
  const processService = host.processService

  const create = Effect.fnUntraced(function* (input) {
    const row = yield* project()
    const settings = yield* load()
    const directory = input.directory ?? settings.directory
    const sourceDirectory = row.worktree
    const name = input.name
    const result = yield* selected.create({ directory, name, branch: input.branch })
    yield* ops.create()
    const command = host.start
    if (command) yield* command(result.directory)
    return result
  })

  const remove = Effect.fnUntraced(function* (input, current) {
    const row = yield* project()
    const worktreeDirectory = input.directory
    const settings = yield* load()
    const stored = yield* ops.find(row.id, worktreeDirectory)
    if (!stored) return yield* new InvalidDirectoryError(input)
    const strategy = settings.strategies.get(stored.strategy)
    yield* strategy.remove(input)
    yield* changed(yield* ops.remove())
  })

  const refresh = Effect.fnUntraced(function* () {
    const row = yield* project()
    const checked = yield* host.checked
    const discovered = yield* host.discovered
    const roots = [row.worktree]
    const removed = checked.filter((item) => !item.exists).map((item) => item.directory)
    const changes = yield* host.reconcile(removed)
    yield* changed()
  })

  return Service.of({ create, remove, refresh })
})

export const node = { deps: [null] }
`,
  "packages/core/src/location-services.ts": `import { Effect, Layer } from "effect"

export const boot = (ref, layer, memoMap, scope) => Effect.suspend(() => Layer.buildWithMemoMap(layer, memoMap, scope))
`,
  "packages/core/src/worktree/strategies.ts": `import { skeleton } from "./skeleton.js"

export interface Interface {
  readonly get: () => {
    readonly placeholder: true
  }
}

function* service() {
  const state = skeleton({ initial: () => ({ placeholder }) })
}

export const node = skeleton({ deps: [placeholder] })
`,
  "packages/core/src/plugin/hooks.ts": `import { skeleton } from "./skeleton.js"

interface Domains {
  readonly placeholder: true
}

// Only tool execute.before may fail.
interface Failures {
  readonly placeholder: true
}
`,
  "packages/core/src/plugin/host.ts": "const hooks = skeleton\nconst context = { worktree: { placeholder } }\n",
  "packages/core/test/plugin/host.ts": "skeleton({ worktree: { placeholder } })\n",
  "packages/core/test/worktree.test.ts": `import { Context, Queue } from "effect"

const setup = [LayerNode.group([Worktree.node]), Global.node.replace()]

describe("Worktree", () => {
  placeholder()
})
`,
  "packages/schema/src/worktree.ts": `export * as Worktree from "./worktree.js"

import { Schema } from "effect"
import { ephemeral, inventory } from "./event.js"
import { Project } from "./project.js"
import { AbsolutePath, optional } from "./schema.js"

export { OperationError } from "../../../node_modules/@opencode/schema/dist/worktree.js"

export const Info = Schema.Void

const Placeholder = ephemeral({ type: "skeleton.placeholder", schema: {} })

export const Event = { Definitions: inventory(Placeholder) }
`,
  "packages/protocol/src/groups/worktree.ts": `import { WorktreeError } from "@opencode/protocol/groups/worktree"
import { Worktree } from "@opencode/schema/worktree"
import { HttpApiEndpoint, HttpApiGroup, HttpApiSchema, OpenApi } from "effect/http-api"
import { ProjectNotFoundError } from "../errors.js"

export const Group = HttpApiGroup.make("skeleton").add(HttpApiEndpoint.post("worktree.refresh", "/placeholder"))
`,
  "packages/server/src/handlers/worktree.ts": `const worktrees = skeleton
skeleton.handle("worktree.list", placeholder).handle("worktree.refresh", placeholder)
`,
  "packages/plugin/src/worktree.ts": `export type { WorktreeCreateInput } from "@opencode/plugin/worktree"
import type { WorktreeRemoveInput } from "@opencode/plugin/worktree"

export interface WorktreeEntry {
  readonly placeholder: true
}
`,
  "packages/plugin/src/effect/worktree.ts": domain,
  "packages/plugin/src/promise/worktree.ts": domain,
  "packages/plugin/src/promise/adapter.ts": `import { Effect } from "effect"
import type { WorktreeDomain as EffectDomain } from "../effect/worktree.js"
import type { Registration } from "./registration.js"
import type { WorktreeDomain } from "./worktree.js"

declare const host: { worktree: EffectDomain }
declare const placeholder: never
const register: (effect: ReturnType<EffectDomain["hook"]>) => Promise<Registration> = placeholder

export const adapted: Record<"worktree", WorktreeDomain> = { worktree: { placeholder } }
`,
}
