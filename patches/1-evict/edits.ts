import type { Definition } from "../series.js"

export default {
  edits: {
    "packages/core/src/location-services.ts": (file) => {
      file.import(`import { LocationGate } from "./location-gate.js"`)
      const boot = file.call("Layer.buildWithMemoMap").within("suspend")
      boot.replace(`Effect.andThen(LocationGate.enter(ref, scope), ${boot.text})`)
    },
    "packages/core/src/worktree.ts": (file) => {
      file.import(
        `import { PersistentPty } from "./persistent-pty.js"`,
        `import { SessionExecution } from "./session/execution.js"`,
        `import { SessionStore } from "./session/store.js"`,
        `import { WorktreeEviction } from "./worktree/eviction.js"`,
        `import { WorktreeRemoval } from "./worktree/removal.js"`,
      )
      file.constant("locations").after(`
        const eviction = yield* WorktreeEviction.make
        const removal = yield* WorktreeRemoval.make(eviction)`)
      const deps = file.constant("node").property("deps").first("array")
      deps.append("Git.node, PersistentPty.node, SessionExecution.node, SessionStore.node")

      const remove = file.constant("remove").requires("strategy")
      remove.constant("worktreeDirectory").after("yield* removal.lock(worktreeDirectory)")
      const byStrategy = remove.call("strategy.remove").statement
      const dropRow = remove.call("ops.remove").statement
      dropRow.cut()
      byStrategy.replace(`
        // A caller that hangs up must not leave a worktree evicted but not removed.
        yield* Effect.gen(function* () {
          yield* removal.run(
            { directory: worktreeDirectory, strategy: strategy.id, force: input.force, caller: current?.directory },
            (input) => ${byStrategy.text.replace(/^yield\s*\*|;$/g, "")}
          )
          ${dropRow.text}
        }).pipe(Effect.uninterruptible)`)

      const refresh = file.constant("refresh").requires("changes")
      const removed = refresh.constant("removed")
      removed.before("// A removal that is under way drops its own row.")
      removed.value.chain(".filter((directory) => !removal.locked(directory))")
      refresh
        .call("changed")
        .statement.after(
          `yield* Effect.forEach(changes.removed, (directory) => eviction.evictGone(directory), { concurrency: "unbounded" })`,
        )
    },
    "packages/core/test/worktree.test.ts": (file) => {
      file.importBeside("Context", "Clock", "Duration", "LayerMap", "RcMap")
      file.import(`import type { Instance } from "@opencode/core/instance"`)
      file.import(`import { LocationGate } from "@opencode/core/location-gate"`)
      file.import(`import { LocationServiceMap } from "@opencode/core/location-service-map"`)
      file.import(`import { Plugin } from "@opencode/core/plugin"`)
      file.constant("setup").before(`
        // Real Locations would load plugins and fetch models. Eviction needs only the map.
        const emptyLocations = () =>
          Layer.effect(
            LocationServiceMap.Service,
            LayerMap.make(
              (ref: Location.Ref) =>
                Layer.fromBuild((_, scope) => Effect.as(LocationGate.enter(ref, scope), Context.empty())) as unknown as Layer.Layer<Instance.Services, Instance.Error>,
              { idleTimeToLive: "1 hour" },
            ),
          )

        const open = (directory: string) =>
          LocationServiceMap.Service.use((map) => map.contextEffect(Location.Ref.make({ directory: abs(directory) })))

        const loaded = LocationServiceMap.Service.use((map) => RcMap.keys(map.rcMap)).pipe(
          Effect.map((refs) => Array.from(refs, (ref): string => ref.directory)),
        )

        // Runs an effect just before Git removes a worktree.
        const beforeGit = Effect.fnUntraced(function* (effect: Effect.Effect<unknown, never, LocationServiceMap.Service>) {
          const strategies = yield* WorktreeStrategies.Service
          const git = yield* WorktreeGit.make
          const first = Effect.provideService(effect, LocationServiceMap.Service, yield* LocationServiceMap.Service)
          yield* strategies.transform((editor) => editor.add({ ...git, remove: (input) => Effect.andThen(first, git.remove(input)) }))
        })

        const loadedAtRemoval = Effect.gen(function* () {
          const seen: string[][] = []
          yield* beforeGit(Effect.map(loaded, (now) => seen.push(now)))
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
