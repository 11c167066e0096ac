it.live("removes an empty directory that Git has forgotten", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const empty = yield* worktrees.create({ name: "empty" })
    yield* Effect.promise(() => $`git worktree remove ${empty.directory}`.cwd(input.sourceDirectory).quiet())
    yield* Effect.promise(() => fs.mkdir(empty.directory))
    yield* Effect.scoped(open(empty.directory))
    const seen = yield* loadedAtRemoval

    yield* worktrees.remove({ directory: empty.directory, force: false })

    expect(seen).toEqual([[]])
    expect((yield* worktrees.list()).map((item) => item.directory)).toEqual([input.sourceDirectory])
    expect(yield* Effect.promise(() => fs.readdir(path.dirname(empty.directory)))).toEqual([])
  }),
)

it.live("refresh prunes a worktree only if it is empty and Git has forgotten it", () =>
  Effect.gen(function* () {
    const input = yield* setup()
    const worktrees = yield* fixtureWorktree()
    const empty = yield* worktrees.create({ name: "empty" })
    const filled = yield* worktrees.create({ name: "filled" })
    const known = yield* worktrees.create({ name: "known" })
    yield* Effect.promise(async () => {
      for (const item of [empty, filled])
        await $`git worktree remove ${item.directory}`.cwd(input.sourceDirectory).quiet()
      await fs.rm(known.directory, { recursive: true })
      for (const item of [empty, filled, known]) await fs.mkdir(item.directory)
      await Bun.write(path.join(filled.directory, "notes.txt"), "mine")
    })

    yield* worktrees.refresh()

    const rows = (yield* worktrees.list()).map((item) => item.directory)
    expect(rows.toSorted()).toEqual([input.sourceDirectory, filled.directory, known.directory].toSorted())
    expect((yield* Effect.promise(() => fs.readdir(path.dirname(empty.directory)))).toSorted()).toEqual([
      "filled",
      "known",
    ])
  }),
)
