import { expect, test } from "bun:test"
import fc from "fast-check"
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs"
import { dirname } from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { identify } from "../../support/landing.js"
import { files } from "../../support/state.js"
import { entries, list, read } from "../../support/suite.js"
import { writer } from "../../support/writer.js"

// Random edits, operations and outside interference. `npm run test:random` looks further, with fresh seeds.

const t = engine(() => ({ files: { ".gitignore": "*.env\nnotes/\nnode_modules/\n" } }))
const seed = Number(process.env.SEED ?? 20261)
const numRuns = Number(process.env.RUNS ?? 8)
const unique = () => crypto.randomUUID()

/** The model of one worktree: the text and the commits that its user would expect to get back. */
const empty = (directory) => ({ directory, texts: [], commits: [], locked: false })
const edit = (tree, name) => {
  const text = unique()
  write(tree.directory, { [name]: text })
  tree.texts.push(text)
}
const renamed = (tree) => (tree.directory = `${dirname(tree.directory)}/${unique()}`)
const leave = (world, tree) => {
  world.trees.splice(world.trees.indexOf(tree), 1)
  world.removed++
}

const actions = {
  untracked: (_, tree) => edit(tree, `folder/${unique()}`),
  ignored: (_, tree) => edit(tree, `${unique()}.env`),
  ignoredFolder: (_, tree) => edit(tree, `notes/${unique()}/plan.md`),
  dependencies: (_, tree) => write(tree.directory, { [`node_modules/${unique()}`]: "" }),
  stagedThenEdited: (_, tree) => {
    const name = unique()
    edit(tree, name)
    t.git(tree.directory, "add", name)
    edit(tree, name)
  },
  commit: (_, tree) => {
    t.git(tree.directory, "commit", "--quiet", "--allow-empty", "--message", unique(), "--only")
    tree.commits.push(t.git(tree.directory, "rev-parse", "HEAD"))
  },
  branch: (_, tree) => t.git(tree.directory, "switch", "--quiet", "-c", unique()),
  // Git itself refuses while the worktree still has, uncommitted, the files that have landed.
  wander: (_, tree) => tree.landed || t.git(tree.directory, "switch", "--quiet", "--detach", "main"),
  lock: (_, tree) => {
    tree.locked = !tree.locked
    t.project.git("worktree", tree.locked ? "lock" : "unlock", tree.directory)
  },
  gc: () => t.project.git("gc", "--quiet", "--prune=now"),
  prune: () => t.project.git("worktree", "prune"),
  async moveByHand(_, tree) {
    if (tree.locked) return
    renameSync(tree.directory, renamed(tree))
    await t.project.refresh()
  },
  async moveFarByHand(world, tree) {
    if (tree.locked) return
    const away = `${t.sandbox.folder("away")}/tree`
    renameSync(tree.directory, away)
    await t.project.refresh()
    renameSync(away, renamed(tree))
    await t.project.rpc("reconnect", { directory: tree.directory })
    world.removed++
    world.created++
  },
  async move(_, tree) {
    if (tree.locked) return
    t.project.git("worktree", "move", tree.directory, renamed(tree))
    await t.project.refresh()
  },
  async deleteByHand(world, tree) {
    if (tree.locked) return
    rmSync(tree.directory, { recursive: true })
    if (tree.commits.length % 2) mkdirSync(tree.directory)
    await t.project.refresh()
    world.commits.push(...tree.commits)
    leave(world, tree)
  },
  remove: (world, tree) => remove(world, tree, false),
  forceRemove: (world, tree) => remove(world, tree, true),
  reset,
  land: (world, tree) => land(world, tree, "squash"),
  landByMerge: (world, tree) => land(world, tree, "merge"),
  // A file that landed as it was edited conflicts with the other version of it that is still staged.
  update: (_, tree) =>
    t.project.rpc("update", { directory: tree.directory }).catch((error) => {
      expect([tree.landed, error.message]).toEqual([true, expect.stringContaining("The changes conflict in")])
    }),
  editPrimary: (world) => edit(world.primary, unique()),
  async handoff(world, tree) {
    const { files: names } = await t.project.rpc("handoff", { directory: tree.directory })
    expect(names).toEqual(expect.arrayContaining(arriving(tree)))
    for (const name of arriving(tree)) world.primary.texts.push(read(tree.directory, name))
  },
  async removeWhileWritten(world, tree) {
    using outside = await writer(tree.directory, tree.texts.length % 2 ? "relative" : "absolute")
    await remove(world, tree, true)
    tree.texts.push(...(await outside.stop()))
  },
  async resetWhileWritten(world, tree) {
    using outside = await writer(tree.directory, "relative")
    const saved = await reset(world, tree)
    const [written, inPlace] = [await outside.stop(), list(tree.directory)]
    for (const name of written) (inPlace.includes(name) ? tree : saved).texts.push(name)
    // Those that appeared while the hooks ran need a look.
    t.git(tree.directory, "add", "--", ...written.filter((name) => inPlace.includes(name)))
  },
}

/** The files that a land or handoff has to bring. Those that an earlier one brought to the base are left out. */
const arriving = (tree) =>
  t
    .git(tree.directory, "ls-files", "--others", "--cached", "--exclude-standard")
    .split("\n")
    .filter((name) => !t.project.git("ls-files", name))

async function land(world, tree, mode) {
  const texts = arriving(tree).map((name) => read(tree.directory, name))
  const earlier = t.project.events("removed", tree.directory).length
  const [staged, onDisk] = [t.git(tree.directory, "diff", "--cached"), Object.values(files(tree.directory)).join()]
  const landed = await t.project.rpc("land", { directory: tree.directory, mode }).catch((error) => {
    expect([texts, error.message]).toEqual([[], expect.stringMatching(/no changes|already merged/)])
  })
  world.primary.texts.push(...texts)
  // As with `git commit --all`, a file takes the place of its staged version, which only `undo` brings back.
  if (landed) tree.texts = tree.texts.filter((text) => onDisk.includes(text) || !staged.includes(text))
  tree.landed ||= Boolean(landed)
  if (!landed || tree.locked) return
  await removed(world, tree, earlier)
}

async function reset(world, tree) {
  const { snapshot } = await t.project.rpc("reset", { directory: tree.directory })
  world.saved.push({ snapshot, texts: tree.texts.splice(0) })
  world.commits.push(...tree.commits.splice(0))
  return world.saved.at(-1)
}

async function remove(world, tree, force) {
  const dirty = t.git(tree.directory, "status", "--porcelain") !== ""
  const earlier = t.project.events("removed", tree.directory).length
  const error = await t.project.remove(tree.directory, { force }).catch((caught) => caught)
  expect(error?.forceRequired).toBe(tree.locked ? false : dirty && !force ? true : undefined)
  if (!error) await removed(world, tree, earlier)
}

async function removed(world, tree, earlier) {
  world.saved.push({
    snapshot: (await t.project.event("removed", tree.directory, earlier + 1)).snapshot,
    texts: tree.texts,
  })
  world.commits.push(...tree.commits)
  leave(world, tree)
}

function expectHolds(directory, texts) {
  const held = Object.values(files(directory)).join() + t.git(directory, "diff", "--cached")
  expect(texts.filter((text) => !held.includes(text))).toEqual([])
}

const step = fc.tuple(fc.constantFrom(...Object.keys(actions)), fc.nat(1))

test(
  "every byte that is not disposable stays in place or restorable, and rows, entries, directories and events agree",
  async () => {
    identify(t.project)
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 20 }), async (steps) => {
        const parent = t.sandbox.folder("random")
        const world = { primary: empty(t.project.directory), trees: [], saved: [], commits: [], created: 0, removed: 0 }
        const ours = (directories) => directories.filter((directory) => directory.startsWith(parent)).toSorted()
        const count = (name) => ours(t.project.events(name).map((event) => event.directory)).length
        for (const [action, index] of steps) {
          for (; world.trees.length <= index; world.created++) {
            const directory = await t.project.create("tree", { directory: parent })
            world.trees.push(empty(directory))
          }
          await actions[action](world, world.trees[index])
          const expected = ours(world.trees.map((tree) => tree.directory))
          const onDisk = ours(list(parent).map((name) => `${parent}/${name}`))
          expect([ours(await t.project.rows()), ours(entries(t.project)), onDisk]).toEqual([
            expected,
            expected,
            expected,
          ])
        }
        await until(() => count("created") >= world.created && count("removed") >= world.removed)
        expect([count("created"), count("removed")]).toEqual([world.created, world.removed])

        t.project.git("gc", "--quiet", "--prune=now")
        for (const tree of [world.primary, ...world.trees]) expectHolds(tree.directory, tree.texts)
        for (const { snapshot, texts } of world.saved.filter((item) => item.texts.length > 0))
          if (snapshot) expectHolds((await t.project.rpc("restore", { id: snapshot })).directory, texts)
          // A locked worktree stays after a land, and what has landed needs no snapshot.
          else for (const text of texts) t.project.git("grep", "--quiet", "--fixed-strings", text, "main")
        // A snapshot keeps the commits that HEAD had left in its own folder, and `restore` gives them to git.
        const commits = [...world.commits, ...world.trees.flatMap((tree) => tree.commits)]
        const lost = () => commits.filter((id) => !t.project.git("rev-list", "--no-walk", "--ignore-missing", id))
        for (const { id, directory } of (await t.project.rpc("snapshots")).snapshots)
          if (directory.startsWith(parent) && lost().length > 0) await t.project.rpc("restore", { id })
        expect(lost()).toEqual([])
        expect(world.trees.every((tree) => existsSync(tree.directory))).toBe(true)
        expect((await t.project.rpc("status")).problems).toEqual([])
      }),
      { seed, numRuns, endOnFailure: true },
    )
  },
  20_000 * numRuns,
)
