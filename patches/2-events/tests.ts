it.live("publishes created and removed with the branch of that moment", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const bus = yield* Bus.Service
    const events = yield* bus
      .subscribe([Worktree.Event.Created, Worktree.Event.Removed])
      .pipe(Stream.take(2), Stream.runCollect, Effect.forkScoped({ startImmediately: true }))

    const login = yield* worktrees.create({ name: "login" })
    yield* Effect.promise(() => $`git switch -c feat/login`.cwd(login.directory).quiet())
    yield* worktrees.remove({ directory: login.directory, force: false })

    expect(yield* Fiber.join(events)).toMatchObject([
      { type: "worktree.created", data: { name: "login", directory: login.directory, branch: null } },
      { type: "worktree.removed", data: { name: "login", branch: "feat/login", reason: "removed" } },
    ])
  }),
)

it.live("refresh publishes removed for a directory that was deleted by hand", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const bus = yield* Bus.Service
    const lost = yield* worktrees.create({ name: "lost" })
    yield* Effect.promise(() => $`git switch -c lost`.cwd(lost.directory).quiet())
    yield* Effect.promise(() => fs.rm(lost.directory, { recursive: true }))
    const events = yield* bus
      .subscribe(Worktree.Event.Removed)
      .pipe(Stream.take(1), Stream.runCollect, Effect.forkScoped({ startImmediately: true }))

    yield* worktrees.refresh()

    expect(yield* Fiber.join(events)).toMatchObject([{ data: { branch: "lost", reason: "pruned" } }])
  }),
)
