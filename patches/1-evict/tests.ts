it.live("eviction waits for a borrowed Location under the worktree and spares a sibling", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const directory = path.join(input.sourceDirectory, "wt")
    const inner = { directory: path.join(directory, "src") }
    const closed: string[] = []
    const locations = yield* LayerMap.make(
      (ref: { directory: string }) =>
        Layer.effectDiscard(Effect.addFinalizer(() => Effect.sync(() => closed.push(ref.directory)))),
      { idleTimeToLive: "1 hour" },
    )
    const borrower = yield* Scope.make()
    yield* locations.contextEffect(inner).pipe(Scope.provide(borrower))
    yield* Effect.scoped(locations.contextEffect({ directory: `${directory}-2` }))

    const eviction = yield* Effect.forkScoped(WorktreeRemoval.evict(locations, directory), { startImmediately: true })
    expect(eviction.pollUnsafe()).toBeUndefined()
    yield* Scope.close(borrower, Exit.void)
    yield* Fiber.join(eviction)

    expect(closed).toEqual([inner.directory])
  }),
)

it.live("refuses a locked worktree even with force", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const locked = yield* worktrees.create({ name: "locked" })
    yield* Effect.promise(() => $`git worktree lock ${locked.directory}`.cwd(input.sourceDirectory).quiet())

    const error = yield* Effect.flip(worktrees.remove({ directory: locked.directory, force: true }))

    expect(error).toMatchObject({ message: `${locked.directory} is locked`, forceRequired: false })
  }),
)

it.live("remove and refresh each clear an empty directory that git has forgotten", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const first = yield* worktrees.create({ name: "first" })
    const second = yield* worktrees.create({ name: "second" })
    yield* Effect.promise(async () => {
      for (const item of [first, second]) {
        await $`git worktree remove ${item.directory}`.cwd(input.sourceDirectory).quiet()
        await fs.mkdir(item.directory)
      }
    })

    yield* worktrees.remove({ directory: first.directory, force: false })
    yield* worktrees.refresh()

    expect((yield* worktrees.list()).map((item) => item.directory)).toEqual([input.sourceDirectory])
    expect(yield* Effect.promise(() => fs.readdir(path.dirname(first.directory)))).toEqual([])
  }),
)
