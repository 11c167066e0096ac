it.live("reset needs force for uncommitted changes, then cleans and publishes", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const service = yield* Worktree.Service
    const bus = yield* Bus.Service
    const used = yield* worktrees.create({ name: "used" })
    const request = { projectID: input.projectID, directory: used.directory, ref: "HEAD" }
    yield* Effect.promise(() => Bun.write(path.join(used.directory, "draft.txt"), "draft"))
    const events = yield* bus
      .subscribe(Worktree.Event.Reset)
      .pipe(Stream.take(1), Stream.runCollect, Effect.forkScoped({ startImmediately: true }))

    expect(yield* Effect.flip(service.reset(request))).toMatchObject({ forceRequired: true })
    yield* service.reset({ ...request, force: true })

    expect(yield* Effect.promise(() => fs.readdir(used.directory))).not.toContain("draft.txt")
    expect(yield* Fiber.join(events)).toMatchObject([{ data: { directory: used.directory, branch: null } }])
  }),
)

it.live("reset refuses the canonical checkout and a ref that looks like an option", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const service = yield* Worktree.Service
    const kept = yield* worktrees.create({ name: "kept" })

    const primary = yield* Effect.flip(service.reset({ projectID: input.projectID, directory: input.sourceDirectory }))
    const option = yield* Effect.flip(
      service.reset({ projectID: input.projectID, directory: kept.directory, ref: "--hard" }),
    )

    expect(primary).toBeInstanceOf(Worktree.InvalidDirectoryError)
    expect(option).toBeInstanceOf(Worktree.OperationError)
  }),
)
