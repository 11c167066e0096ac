it.live("create.before changes the name and the parent", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const strategies = yield* WorktreeStrategies.Service
    yield* strategies.get().hooks.register("worktree", "create.before", (draft) =>
      Effect.sync(() => {
        draft.name = `agent-${draft.name}`
        draft.parent = "lanes"
      }),
    )

    const hooked = yield* worktrees.create({ name: "login" })

    expect(hooked.directory).toBe(abs(path.join(input.sourceDirectory, "lanes", "agent-login")))
  }),
)

it.live("remove.before refuses a removal unless it is forced", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const strategies = yield* WorktreeStrategies.Service
    const refusal = new Worktree.OperationError({ message: "still deployed" })
    yield* strategies.get().hooks.register("worktree", "remove.before", () => Effect.fail(refusal))
    const deployed = yield* worktrees.create({ name: "deployed" })

    expect(yield* Effect.flip(worktrees.remove({ directory: deployed.directory, force: false }))).toBe(refusal)
    yield* worktrees.remove({ directory: deployed.directory, force: true })

    expect((yield* worktrees.list()).map((item) => item.directory)).not.toContain(deployed.directory)
  }),
)
