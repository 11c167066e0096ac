it.live("resets a worktree, publishes the event and runs the setup script", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const service = yield* Worktree.Service
    const events = yield* published("worktree.reset")
    const behind = yield* worktrees.create({ name: "behind" })
    const head = () => $`git rev-parse HEAD`.cwd(input.sourceDirectory).text()
    const previousHead = (yield* Effect.promise(head)).trim()
    yield* Effect.promise(() => $`git commit --allow-empty -m next`.cwd(input.sourceDirectory).quiet())
    yield* input.db
      .update(ProjectTable)
      .set({ commands: { start: "echo ready > started" } })
      .where(eq(ProjectTable.id, input.projectID))
      .run()
      .pipe(Effect.orDie)

    yield* service.reset({ projectID: input.projectID, ...behind }, yield* WorktreeStrategies.Service)

    expect(events).toMatchObject([{ ...behind, previousHead, head: (yield* Effect.promise(head)).trim() }])
    expect(yield* Effect.promise(() => Bun.file(path.join(behind.directory, "started")).exists())).toBe(true)
  }),
)

it.live("reset needs force for an untracked file or a commit, and otherwise keeps ignored files", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const service = yield* Worktree.Service
    const strategies = yield* WorktreeStrategies.Service
    const reset = (item: Worktree.Info, force = false) =>
      service.reset({ projectID: input.projectID, ...item, force }, strategies)
    const ignored = yield* worktrees.create({ name: "ignored" })
    const ahead = yield* worktrees.create({ name: "ahead" })
    const dirty = yield* worktrees.create({ name: "dirty" })
    yield* Effect.promise(async () => {
      await Bun.write(path.join(input.sourceDirectory, ".git", "info", "exclude"), ".env")
      await Bun.write(path.join(ignored.directory, ".env"), "secret")
      await Bun.write(path.join(dirty.directory, "notes.txt"), "mine")
      await $`git commit --allow-empty -m unpushed`.cwd(ahead.directory).quiet()
    })

    yield* reset(ignored)
    for (const item of [dirty, ahead]) {
      expect(yield* Effect.flip(reset(item))).toMatchObject({ forceRequired: true })
      yield* reset(item, true)
    }

    expect(yield* Effect.promise(() => fs.readdir(ignored.directory))).toContain(".env")
    expect(yield* Effect.promise(() => fs.readdir(dirty.directory))).toEqual([".git"])
  }),
)

it.live("reset refuses the primary checkout", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const service = yield* Worktree.Service

    const error = yield* Effect.flip(
      service.reset(
        { projectID: input.projectID, directory: input.sourceDirectory },
        yield* WorktreeStrategies.Service,
      ),
    )

    expect(error).toBeInstanceOf(Worktree.InvalidDirectoryError)
  }),
)
