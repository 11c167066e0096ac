import type { Definition } from "../series.js"

export default {
  edits: {
    "packages/core/src/worktree.ts": (file) => {
      file.import(`import { WorktreeRemoval } from "./worktree/removal.js"`)
      file.constant("locations").after("const removal = yield* WorktreeRemoval.make")
      file.constant("node").property("deps").first("array").append("Git.node")

      const remove = file.constant("remove").requires("row", "strategy", "worktreeDirectory")
      const byStrategy = remove.call("strategy.remove").statement
      byStrategy.replace(`
        yield* removal.run(
          { directory: worktreeDirectory, strategy: strategy.id, force: input.force, primary: row.worktree, caller: current?.directory },
          ${byStrategy.text.replace(/^yield\s*\*|;$/g, "")}
        )`)
      remove.call("ops.remove").statement.after("yield* removal.evict(worktreeDirectory)")

      const refresh = file.constant("refresh").requires("changes")
      refresh.call("changed").statement.after("yield* Effect.forEach(changes.removed, removal.evict)")
    },
    "packages/core/test/worktree.test.ts": (file) => {
      file.importBeside("Context", "Clock, Duration")
      file.importBeside("Queue", "LayerMap, RcMap")
      file.import(`import type { Instance } from "@opencode/core/instance"`)
      file.import(`import { LocationServiceMap } from "@opencode/core/location-service-map"`)
      file.import(`import { Plugin } from "@opencode/core/plugin"`)
      file.constant("setup").before(`
        // Real Locations would load plugins and fetch models. Eviction needs only the map.
        const emptyLocations = () =>
          Layer.effect(
            LocationServiceMap.Service,
            LayerMap.make((_: Location.Ref) => Layer.empty as unknown as Layer.Layer<Instance.Services, Instance.Error>, { idleTimeToLive: "1 hour" }),
          )

        const open = (directory: string) =>
          LocationServiceMap.Service.use((map) => map.contextEffect(Location.Ref.make({ directory: abs(directory) })))

        const loaded = LocationServiceMap.Service.use((map) => RcMap.keys(map.rcMap)).pipe(
          Effect.map((refs) => Array.from(refs, (ref): string => ref.directory)),
        )

        // What was loaded at each worktree.updated, which comes between a removal and the eviction that follows it.
        const loadedAtUpdate = Effect.gen(function* () {
          const bus = yield* Bus.Service
          const look = Effect.provideService(loaded, LocationServiceMap.Service, yield* LocationServiceMap.Service)
          const seen: string[][] = []
          const note = Effect.map(look, (now) => void seen.push(now))
          const stop = yield* bus.listen((event) => (event.type === "worktree.updated" ? note : Effect.void))
          yield* Effect.addFinalizer(() => stop)
          return seen
        })

        // Runs real processes, but reaches time limits a hundred times sooner.
        const hurried = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
          Clock.clockWith((clock) => {
            const sleep = (duration: Duration.Duration) => clock.sleep(Duration.divideUnsafe(duration, 100))
            return Effect.provideService(effect, Clock.Clock, Object.assign(Object.create(clock), { sleep }))
          })
      `)
      file.call("LayerNode.group", "Worktree.node").first("array").append("LocationServiceMap.node")
      file.call("Global.node.replace").chain(", LocationServiceMap.node.replace(emptyLocations())")
    },
  },
} satisfies Definition
