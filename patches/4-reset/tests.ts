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

    yield* service.reset({ projectID: input.projectID, ...behind })

    expect(events).toMatchObject([{ ...behind, previousHead, head: (yield* Effect.promise(head)).trim() }])
    expect(yield* Effect.promise(() => Bun.file(path.join(behind.directory, "started")).exists())).toBe(true)
  }),
)

it.live("reset needs force for an ignored file, a commit, or a worktree in use", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const service = yield* Worktree.Service
    const ignored = yield* worktrees.create({ name: "ignored" })
    const ahead = yield* worktrees.create({ name: "ahead" })
    const busy = yield* worktrees.create({ name: "busy" })
    yield* open(busy.directory)
    yield* Effect.promise(async () => {
      await Bun.write(path.join(input.sourceDirectory, ".git", "info", "exclude"), ".env")
      await Bun.write(path.join(ignored.directory, ".env"), "secret")
      await $`git commit --allow-empty -m unpushed`.cwd(ahead.directory).quiet()
    })

    for (const item of [ignored, ahead, busy]) {
      const request = { projectID: input.projectID, ...item }
      expect(yield* Effect.flip(hurried(service.reset(request)))).toMatchObject({ forceRequired: true })
      yield* service.reset({ ...request, force: true })
    }

    expect(yield* Effect.promise(() => fs.readdir(ignored.directory))).toEqual([".git"])
  }),
)

it.live("reset refuses the primary checkout", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const service = yield* Worktree.Service

    const error = yield* Effect.flip(service.reset({ projectID: input.projectID, directory: input.sourceDirectory }))

    expect(error).toBeInstanceOf(Worktree.InvalidDirectoryError)
  }),
)
