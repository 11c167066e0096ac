it.live("evicts the Locations in a worktree before Git removes it, and spares a sibling's", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const strategies = yield* WorktreeStrategies.Service
    const task = yield* worktrees.create({ name: "task" })
    const sibling = yield* worktrees.create({ name: "task" })
    const inner = path.join(task.directory, "src")
    yield* Effect.promise(() => fs.mkdir(inner))
    yield* Effect.scoped(Effect.forEach([task.directory, inner, sibling.directory], open))
    const git = strategies.get().strategies.get(strategies.get().selected)!
    const look = Effect.provideService(loaded, LocationServiceMap.Service, yield* LocationServiceMap.Service)
    const seen: string[][] = []
    yield* worktrees.transform((editor) =>
      editor.add({
        ...git,
        remove: (input) => Effect.flatMap(look, (now) => (seen.push(now), git.remove(input))),
      }),
    )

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
    const seen = yield* loadedAtUpdate

    yield* Effect.flip(worktrees.remove({ directory: dirty.directory, force: false }))
    expect(yield* loaded).toEqual([dirty.directory])
    yield* worktrees.remove({ directory: dirty.directory, force: true })

    expect(seen).toEqual([[]])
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
    const seen = yield* loadedAtUpdate

    yield* service.remove({ projectID: input.projectID, ...own, force: false }, { ...strategies, ...own })

    expect(seen).toEqual([[own.directory]])
    expect(yield* loaded).toEqual([])
  }),
)

it.live("leaves a borrowed worktree as it was, however often removal is tried", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const busy = yield* worktrees.create({ name: "busy" })
    const remove = worktrees.remove({ directory: busy.directory, force: true })

    yield* Effect.gen(function* () {
      yield* open(busy.directory)
      const errors = yield* Effect.replicateEffect(Effect.flip(hurried(remove)), 2)
      expect(errors.map((error) => error.message.includes("in use"))).toEqual([true, true])
      expect(yield* loaded).toEqual([busy.directory])
    }).pipe(Effect.scoped)

    yield* remove
    expect(yield* loaded).toEqual([])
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

it.live("removes an empty directory that Git has forgotten, once nothing borrows it", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const empty = yield* worktrees.create({ name: "empty" })
    yield* Effect.promise(() => $`git worktree remove ${empty.directory}`.cwd(input.sourceDirectory).quiet())
    yield* Effect.promise(() => fs.mkdir(empty.directory))
    const remove = worktrees.remove({ directory: empty.directory, force: false })
    const error = yield* Effect.scoped(Effect.andThen(open(empty.directory), Effect.flip(hurried(remove))))
    const seen = yield* loadedAtUpdate

    yield* remove

    expect(seen).toEqual([[]])
    expect(error.message).toContain("in use")
    expect((yield* worktrees.list()).map((item) => item.directory)).toEqual([input.sourceDirectory])
    expect(yield* Effect.promise(() => fs.readdir(path.dirname(empty.directory)))).toEqual([])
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
