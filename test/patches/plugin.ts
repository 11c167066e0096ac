import { Clock, Context, Duration, Effect, Fiber, Layer, Scope } from "effect"
import { mkdirSync, rmSync, statSync } from "node:fs"
import path from "node:path"
import { Worktree } from "./host.js"
import { service } from "./worktree.js"

// Puts the skeleton's worktree service, with the series applied, behind the real server's routes.
// series.test.ts copies this beside it, and drives it by RPC.

const reactions = {
  pass: () => Effect.void,
  hang: () => Effect.never,
  crash: () => Effect.die("crashed"),
  refuse: () => Effect.fail(new Worktree.OperationError({ message: "still deployed" })),
  redraft: (draft) => Effect.sync(() => Object.assign(draft, { name: `agent-${draft.name}`, base: "HEAD" })),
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
      { id: "series", methods: { set: any, notes: any, waits: any, reset: any }, events: {} },
      {
        set: async (values) => (Object.assign(state, values), await ctx.worktree.reload(), await installed.promise, {}),
        notes: async () => JSON.parse(JSON.stringify(state.notes)),
        waits: async () => state.waits,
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
  const reconcile = Effect.fnUntraced(function* () {
    const before = (yield* rows).map((row) => row.directory)
    yield* stock.refresh(project)
    const after = (yield* rows).map((row) => row.directory)
    return { removed: before.filter((directory) => !after.includes(directory)) }
  }, Effect.scoped)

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
      load: () => ({ ...get("WorktreeStrategies").get(), hooks }),
      selected: { create: (input) => stock.create({ ...project, ...input }) },
      start: (directory) => note("start", { directory }),
      changed: () => Effect.void,
      reconcile,
      ops: {
        create: () => Effect.void,
        find: (_, directory) => Effect.map(rows, (all) => all.find((row) => row.directory === directory)),
        remove: () => Effect.as(reconcile(), true),
      },
    }),
  )

  // The series' time limits are constants, so a test that waits one out speeds up the clock.
  const timed = (effect) =>
    Clock.clockWith((clock) => {
      const sleep = (duration) => {
        // Short sleeps are the polls for a Location that is in use.
        if (Duration.toMillis(duration) < 100) state.waits++
        return clock.sleep(Duration.divideUnsafe(duration, state.speed))
      }
      return Effect.provideService(effect, Clock.Clock, Object.assign(Object.create(clock), { sleep }))
    })
  for (const name of ["create", "remove", "refresh"])
    get("Worktree")[name] = (input) => timed(patched[name](input, { directory: state.caller }))
  return (input) => run(timed(patched.reset({ ...project, ...input })))
}
