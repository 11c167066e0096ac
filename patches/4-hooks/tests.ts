it.live("create.before changes the name, the parent, the starting ref and the branch", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const strategies = yield* WorktreeStrategies.Service
    yield* strategies.get().hooks.register("worktree", "experimental.create.before", (draft) =>
      Effect.sync(() => {
        draft.name = `agent-${draft.name}`
        draft.directory = "lanes"
        draft.branch = "HEAD"
        draft.checkout = "feat/login"
      }),
    )

    const created = yield* published("worktree.created")

    const hooked = yield* worktrees.create({ name: "login", branch: "missing" })

    expect(hooked.directory).toBe(abs(path.join(input.sourceDirectory, "lanes", "agent-login")))
    expect(created).toMatchObject([{ branch: "feat/login" }])
    // The branch is taken now, so a second worktree is undone.
    yield* Effect.flip(worktrees.create({ name: "other" }))
    expect(yield* Effect.promise(() => fs.readdir(path.dirname(hooked.directory)))).toEqual(["agent-login"])
  }),
)

it.live("remove.before refuses a removal unless it is forced", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const strategies = yield* WorktreeStrategies.Service
    const refusal = new Worktree.OperationError({ message: "still deployed" })
    yield* strategies.get().hooks.register("worktree", "experimental.remove.before", () => Effect.fail(refusal))
    const deployed = yield* worktrees.create({ name: "deployed" })

    expect(yield* Effect.flip(worktrees.remove({ directory: deployed.directory, force: false }))).toBe(refusal)
    yield* worktrees.remove({ directory: deployed.directory, force: true })

    expect((yield* worktrees.list()).map((item) => item.directory)).not.toContain(deployed.directory)
  }),
)

it.live("remove.before is skipped when Git will refuse, and runs for another strategy's worktree", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const strategies = yield* WorktreeStrategies.Service
    const seen: string[] = []
    yield* strategies
      .get()
      .hooks.register("worktree", "experimental.remove.before", (event) =>
        Effect.sync(() => void seen.push(event.name)),
      )
    const locked = yield* worktrees.create({ name: "locked" })
    yield* Effect.promise(() => $`git worktree lock .`.cwd(locked.directory).quiet())
    const git = yield* WorktreeGit.make
    yield* worktrees.transform((editor) => editor.add({ ...git, id: Worktree.StrategyID.make("custom") }))
    const custom = yield* worktrees.create({ name: "custom" })

    yield* Effect.flip(worktrees.remove({ directory: locked.directory, force: true }))
    yield* worktrees.remove({ directory: custom.directory, force: false })

    expect(seen).toEqual(["custom"])
  }),
)

it.live("a hook that hangs fails a create, and does not hold up a forced removal", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const strategies = yield* WorktreeStrategies.Service
    const stuck = yield* worktrees.create({ name: "stuck" })
    yield* strategies.get().hooks.register("worktree", "experimental.create.before", () => Effect.never)
    yield* strategies.get().hooks.register("worktree", "experimental.remove.before", () => Effect.never)

    expect((yield* Effect.flip(hurried(worktrees.create()))).message).toContain("timed out")
    yield* hurried(worktrees.remove({ directory: stuck.directory, force: true }))

    expect(yield* worktrees.list()).toHaveLength(1)
  }),
)

it.live("a file that remove.before writes does not stop the removal", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const strategies = yield* WorktreeStrategies.Service
    yield* strategies
      .get()
      .hooks.register("worktree", "experimental.remove.before", (event) =>
        Effect.promise(() => fs.writeFile(path.join(event.directory, "teardown.log"), "")),
      )
    const task = yield* worktrees.create({ name: "task" })

    yield* worktrees.remove({ directory: task.directory, force: false })

    expect(yield* worktrees.list()).toHaveLength(1)
  }),
)

it.live("an edit made while remove.before runs is not lost without force", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const strategies = yield* WorktreeStrategies.Service
    const task = yield* worktrees.create({ name: "task" })
    const edit = Effect.promise(() => $`echo mine > notes.txt && git add notes.txt`.cwd(task.directory).quiet())
    yield* strategies.get().hooks.register("worktree", "experimental.remove.before", () => Effect.asVoid(edit))

    yield* Effect.flip(worktrees.remove({ directory: task.directory, force: false }))

    expect(yield* Effect.promise(() => Bun.file(path.join(task.directory, "notes.txt")).text())).toBe("mine\n")
  }),
)
