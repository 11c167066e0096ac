it.live("evicts the Locations in a worktree before Git removes it, and spares a sibling's", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const task = yield* worktrees.create({ name: "task" })
    const sibling = yield* worktrees.create({ name: "task" })
    const inner = path.join(task.directory, "src")
    yield* Effect.promise(() => fs.mkdir(inner))
    yield* Effect.scoped(Effect.forEach([task.directory, inner, sibling.directory], open))
    const seen = yield* loadedAtRemoval

    yield* worktrees.remove({ directory: task.directory, force: false })

    expect(seen).toEqual([[sibling.directory]])
  }),
)

it.live("evicts a dirty worktree first only when its removal is forced", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const dirty = yield* worktrees.create({ name: "dirty" })
    yield* Effect.promise(() => Bun.write(path.join(dirty.directory, "notes.txt"), "mine"))
    yield* Effect.scoped(open(dirty.directory))
    const seen = yield* loadedAtRemoval

    yield* Effect.flip(worktrees.remove({ directory: dirty.directory, force: false }))
    expect(yield* loaded).toEqual([dirty.directory])
    yield* worktrees.remove({ directory: dirty.directory, force: true })

    expect(seen).toEqual([[dirty.directory], []])
  }),
)

it.live("evicts the caller's own Location only after the removal", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const service = yield* Worktree.Service
    const strategies = yield* WorktreeStrategies.Service
    const own = yield* service.create({ projectID: input.projectID, name: "own" }, strategies)
    yield* Effect.scoped(open(own.directory))
    // A call from another directory takes its strategies from the primary checkout's Location.
    const primary = Context.make(Plugin.Service, { awaitActivation: Effect.void } as Plugin.Interface).pipe(
      Context.add(WorktreeStrategies.Service, strategies),
    )
    Object.assign(yield* LocationServiceMap.Service, { contextEffect: () => Effect.succeed(primary) })
    const seen = yield* loadedAtRemoval

    yield* service.remove({ projectID: input.projectID, ...own, force: false }, { ...strategies, ...own })

    expect(seen).toEqual([[own.directory]])
    while ((yield* loaded).length > 0) yield* Effect.sleep("50 millis")
    expect(yield* loaded).toEqual([])
  }),
)

it.live("closes a borrowed Location, and does not wait for a cleanup that hangs", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const busy = yield* worktrees.create({ name: "busy" })
    yield* open(busy.directory)
    const [quick, slow] = [yield* Scope.make(), yield* Scope.make()]
    const ended: string[] = []
    for (const scope of [quick, slow]) yield* LocationGate.enter(Location.Ref.make(busy), scope)
    yield* Scope.addFinalizer(
      quick,
      Effect.sync(() => ended.push("quick")),
    )
    yield* Scope.addFinalizer(
      slow,
      Effect.map(
        Effect.promise(() => Bun.sleep(2000)),
        () => ended.push("slow"),
      ),
    )

    yield* hurried(worktrees.remove({ directory: busy.directory, force: false }))

    expect(ended).toEqual(["quick"])
    expect(yield* loaded).toEqual([])
  }),
)

it.live("boots no Location in a worktree while it is being removed", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const task = yield* worktrees.create({ name: "task" })
    const booted: string[] = []
    const boot = Effect.scoped(open(task.directory)).pipe(Effect.timeoutOption("100 millis"), Effect.orDie)
    yield* beforeGit(Effect.map(boot, (result) => booted.push(result._tag)))

    yield* worktrees.remove({ directory: task.directory, force: false })

    expect(booted).toEqual(["None"])
  }),
)

it.live("runs one of two removals that come at once", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const task = yield* worktrees.create({ name: "task" })
    const seen = yield* loadedAtRemoval
    const remove = Effect.exit(worktrees.remove({ directory: task.directory, force: false }))

    const exits = yield* Effect.all([remove, remove], { concurrency: 2 })

    expect(exits.filter(Exit.isSuccess)).toHaveLength(1)
    expect(seen).toHaveLength(1)
  }),
)

it.live("evicts nothing when Git refuses, and evicts after another strategy has removed", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const locked = yield* worktrees.create({ name: "locked" })
    yield* Effect.promise(() => $`git worktree lock --reason deployed .`.cwd(locked.directory).quiet())
    yield* worktrees.transform((editor) =>
      editor.add({
        id: Worktree.StrategyID.make("folder"),
        create: (input) => Effect.promise(() => fs.mkdir(input.directory)).pipe(Effect.as(input)),
        remove: (input) => Effect.promise(() => fs.rmdir(input.directory)),
        list: () => Effect.succeed([]),
      }),
    )
    const folder = yield* worktrees.create({ name: "folder" })
    yield* Effect.scoped(Effect.forEach([locked.directory, folder.directory], open))

    const error = yield* Effect.flip(worktrees.remove({ directory: locked.directory, force: true }))
    yield* worktrees.remove({ directory: folder.directory, force: false })

    expect(error.message).toContain("deployed")
    expect(yield* loaded).toEqual([locked.directory])
  }),
)

it.live("refresh evicts a worktree that was deleted by hand", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const deleted = yield* worktrees.create({ name: "deleted" })
    yield* Effect.scoped(open(deleted.directory))
    yield* Effect.promise(() => fs.rm(deleted.directory, { recursive: true }))

    yield* worktrees.refresh()

    expect(yield* loaded).toEqual([])
  }),
)

it.live("finishes a removal whose caller is interrupted", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const task = yield* worktrees.create({ name: "task" })
    const begun = Promise.withResolvers<void>()
    yield* beforeGit(Effect.andThen(Effect.sync(begun.resolve), Effect.sleep("50 millis")))

    yield* Effect.raceFirst(
      worktrees.remove({ directory: task.directory, force: false }),
      Effect.promise(() => begun.promise),
    )

    expect(yield* worktrees.list()).toHaveLength(1)
  }),
)
