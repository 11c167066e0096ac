it.live("publishes created, and removed with the branch that the worktree had by then", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const created = yield* published("worktree.created")
    const removed = yield* published("worktree.removed")

    const login = yield* worktrees.create({ name: "login" })
    yield* Effect.promise(() => $`git switch -c feat/login`.cwd(login.directory).quiet())
    const updated = yield* published("worktree.updated")
    yield* worktrees.remove({ directory: login.directory, force: false })

    const common = { projectID: input.projectID, name: "login", directory: login.directory, head: expect.any(String) }
    expect(created).toEqual([{ ...common, branch: null, info: { name: "login", branch: null, ...login } }])
    expect(removed).toEqual([{ ...common, branch: "feat/login", reason: "removed" }])
    expect(updated).toEqual([{ projectID: input.projectID }])
  }),
)

it.live("refresh publishes removed for each row that it drops, also when it adds one", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const removed = yield* published("worktree.removed")
    const byGit = yield* worktrees.create({ name: "by-git" })
    const byHand = yield* worktrees.create({ name: "by-hand" })
    yield* Effect.promise(async () => {
      await $`git switch -c feat/hand`.cwd(byHand.directory).quiet()
      await fs.rm(byHand.directory, { recursive: true })
      await $`git worktree remove ${byGit.directory}`.cwd(input.sourceDirectory).quiet()
      await $`git worktree add --detach ${byGit.directory}-new`.cwd(input.sourceDirectory).quiet()
    })

    yield* worktrees.refresh()
    yield* worktrees.refresh()

    expect(removed).toHaveLength(2)
    expect(removed).toContainEqual(expect.objectContaining({ ...byGit, branch: null, reason: "pruned" }))
    expect(removed).toContainEqual(expect.objectContaining({ ...byHand, branch: "feat/hand", reason: "pruned" }))
  }),
)

it.live("names the branch of a worktree that is removed during a rebase", () =>
  Effect.gen(function* () {
    const worktrees = yield* fixtureWorktree()
    const removed = yield* published("worktree.removed")
    const task = yield* worktrees.create({ name: "task" })
    yield* Effect.promise(async () => {
      await $`git switch -c feat/task`.cwd(task.directory).quiet()
      await $`git commit --allow-empty -m next`.cwd(task.directory).quiet()
      await $`git rebase --exec false HEAD~`.cwd(task.directory).quiet().nothrow()
    })

    yield* worktrees.remove({ directory: task.directory, force: true })

    expect(removed).toMatchObject([{ branch: "feat/task" }])
  }),
)

it.live("refresh pairs a move with created, and says nothing of an ordinary checkout", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const task = yield* worktrees.create({ name: "task" })
    const created = yield* published("worktree.created")
    const removed = yield* published("worktree.removed")
    const clone = { project_id: input.projectID, directory: abs(`${input.root.path}-clone`) }
    yield* input.db.insert(WorktreeTable).values(clone).run().pipe(Effect.orDie)
    yield* Effect.promise(() =>
      $`git worktree move ${task.directory} ${task.directory}-moved`.cwd(input.sourceDirectory).quiet(),
    )

    yield* worktrees.refresh()

    expect(removed).toMatchObject([task])
    expect(created).toMatchObject([{ directory: `${task.directory}-moved` }])
  }),
)
