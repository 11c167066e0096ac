import { Clock, Context, Duration, Effect, Fiber, Layer, Scope } from "effect"
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs"
import path from "node:path"
import { Worktree } from "./host.js"
import { LocationGate } from "./location-gate.js"
import { service } from "./worktree.js"

// Puts the skeleton's worktree service, with the series applied, behind the real server's routes.
// series.test.ts copies this beside it, and drives it by RPC.

const reactions = {
  pass: () => Effect.void,
  hang: () => Effect.never,
  crash: () => Effect.die("crashed"),
  refuse: () => Effect.fail(new Worktree.OperationError({ message: "still deployed" })),
  redraft: (draft) => Effect.sync(() => Object.assign(draft, { name: `agent-${draft.name}`, branch: "HEAD" })),
  branch: (draft) => Effect.sync(() => Object.assign(draft, { checkout: draft.name.replace("on-", "") })),
  log: (event) => Effect.sync(() => writeFileSync(path.join(event.directory, "teardown.log"), "")),
}

/** Another plugin's strategy, whose worktrees git knows nothing of. */
const folders = {
  id: "folder",
  create: async ({ directory }) => (mkdirSync(directory), { directory }),
  remove: async ({ directory }) => rmSync(directory, { recursive: true }),
  list: async () => [],
}

export default {
  id: "series",
  async setup(ctx) {
    if (!statSync(path.join(ctx.location.directory, ".git"), { throwIfNoEntry: false })?.isDirectory()) return
    const state = { notes: [], speed: 1, reactions: {}, folders: false }
    const installed = Promise.withResolvers()
    let context
    await ctx.worktree.transform((editor) => {
      if (state.folders) editor.add(folders)
      // Only here is the running fiber one of the host's own.
      if (!context) installed.resolve(install((context = Fiber.getCurrent().context), ctx.location, state))
    })
    const any = { input: {}, output: {} }
    await ctx.rpc.register(
      { id: "series", methods: { set: any, notes: any, reset: any }, events: {} },
      {
        set: async (values) => (Object.assign(state, values), await ctx.worktree.reload(), await installed.promise, {}),
        notes: async () => JSON.parse(JSON.stringify(state.notes)),
        reset: async (input) =>
          (await installed.promise)(input).then(
            () => ({}),
            (error) => ({ message: error.message, forceRequired: error.forceRequired ?? false }),
          ),
      },
    )
  },
}

/** Plugins are not given every service: `Git` is found among the layers that the host has built. */
function built(memo) {
  if (!memo) return []
  const done = Array.from(memo.map.values(), (entry) => entry.deferred.effect).filter(
    (exit) => exit?._tag === "Success",
  )
  return [...built(memo.parent), ...done.flatMap((exit) => Array.from(exit.value.mapUnsafe))]
}

async function install(given, location, state) {
  const memo = given.mapUnsafe.get(Layer.CurrentMemoMap.key)
  const context = Context.makeUnsafe(new Map([...built(memo), ...given.mapUnsafe]))
  const get = (name) => context.mapUnsafe.get(`@opencode/${name}`)
  const run = Effect.runPromiseWith(context)
  const note = (kind, data) => Effect.sync(() => void state.notes.push({ kind, ...data }))
  const stock = { ...get("Worktree") }
  const hooks = get("PluginHooks")
  const project = { projectID: location.project.id }
  const rows = stock.list(project)
  const checked = Effect.map(rows, (all) => all.map((row) => ({ ...row, exists: existsSync(row.directory) })))
  const discovered = new Map()
  const reconcile = Effect.fnUntraced(function* (removed = []) {
    const before = (yield* rows).map((row) => row.directory)
    yield* stock.refresh(project)
    const after = yield* rows
    for (const row of after) discovered.set(row.directory, row)
    return { removed, updated: after.map((row) => row.directory).filter((directory) => !before.includes(directory)) }
  }, Effect.scoped)

  // What the series adds to the boot of a Location.
  const { rcMap } = get("example/LocationServiceMap")
  const boot = rcMap.lookup
  rcMap.lookup = (ref) =>
    Effect.flatMap(Effect.scope, (scope) => Effect.andThen(LocationGate.enter(ref, scope), boot(ref)))

  for (const name of ["create", "remove"]) {
    const react = (event) =>
      Effect.andThen(note(`${name}.before`, event), reactions[state.reactions[name] ?? "pass"](event))
    await run(hooks.register("worktree", `experimental.${name}.before`, react).pipe(Scope.provide(Scope.makeUnsafe())))
  }

  const patched = await run(
    service({
      Service: { of: (methods) => methods },
      fs: get("FSUtil"),
      bus: { publish: note },
      project: () => Effect.succeed({ id: project.projectID, worktree: location.directory }),
      processService: get("AppProcess"),
      load: () => Effect.sync(() => ({ ...get("WorktreeStrategies").get(), hooks })),
      selected: {
        create: (input) => stock.create({ ...project, ...input }),
        remove: (input) => stock.remove({ ...project, ...input }),
      },
      start: (directory) => note("start", { directory }),
      changed: () => Effect.void,
      checked,
      discovered: Effect.sync(() => (discovered.clear(), discovered)),
      reconcile,
      ops: {
        create: () => Effect.void,
        find: (_, directory) => Effect.map(rows, (all) => all.find((row) => row.directory === directory)),
        remove: () => Effect.as(reconcile(), true),
      },
    }).pipe(Scope.provide(Scope.makeUnsafe())),
  )

  // The series' time limits are constants, so a test that waits one out speeds up the clock.
  const timed = (effect) =>
    Clock.clockWith((clock) => {
      const sleep = (duration) => clock.sleep(Duration.divideUnsafe(duration, state.speed))
      return Effect.provideService(effect, Clock.Clock, Object.assign(Object.create(clock), { sleep }))
    })
  for (const name of ["create", "remove", "refresh"])
    get("Worktree")[name] = (input) =>
      timed(Effect.scoped(patched[name](input, { directory: state.caller || location.directory })))
  return (input) => run(timed(patched.reset({ ...project, ...input })))
}
