import { afterAll, beforeAll, describe, expect, test } from "bun:test"
import { appendFileSync, chmodSync, existsSync, rmSync, statSync, symlinkSync } from "node:fs"
import path from "node:path"
import { type Sandbox, until, write } from "../../packages/testkit/index.js"
import { Harness, type Project } from "../support/engine.js"
import { Inside } from "../support/inside.js"
import { files, state } from "../support/state.js"
import { failure, read } from "../support/suite.js"
import { type Builder, builder } from "./builder.js"
import { type Shape, shapes } from "./shapes.js"

/**
 * Takes every shape through create, edit, remove, restore, reset, update and land, with the executable `git`.
 * `options` are the plugin's.
 */
export function corpus(git: string | undefined, options: { branch?: string; [name: string]: unknown } = {}) {
  const printed = git && Bun.spawnSync([git, "--version"]).stdout.toString()
  const version = printed?.match(/\d+\.\d+\.\d+/)[0]
  // CI installs the programs, so there a missing one fails.
  const possible = ({ since = "0", program = "git" }: Shape) =>
    version && Bun.semver.satisfies(version, `>=${since}`) && (process.env.CI || Bun.which(program))

  describe(`git ${version ?? "(none given)"} with the options ${JSON.stringify(options)}`, () => {
    let t
    if (git) {
      beforeAll(async () => {
        t = new Harness()
        const { sandbox } = t
        // A link, so that the other programs beside that git stay off the path.
        const bin = sandbox.folder("bin")
        symlinkSync(path.resolve(git), path.join(bin, "git"))
        sandbox.env.PATH = bin + path.delimiter + sandbox.env.PATH
        expect(sandbox.git(bin, "--version")).toBe(printed.trim())
        // The same edits then make the same commits. The engine keeps the real time.
        write(sandbox.env.HOME, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" })
        sandbox.env.GIT_AUTHOR_DATE = sandbox.env.GIT_COMMITTER_DATE = new Date().toISOString()
        Object.assign(t.env, { GIT_AUTHOR_DATE: undefined, GIT_COMMITTER_DATE: undefined })
      })
      afterAll(() => t.stop())
    }
    for (const [name, shape] of Object.entries(shapes))
      describe.skipIf(!possible(shape))(name, () => {
        let seen
        beforeAll(async () => void (seen = await observe(t, shape, options)))

        test("a new worktree is what git makes, and takes edits as that does", () => {
          expect(seen.ours).toEqual(seen.plain)
          expect(seen.plain.createHooks.some((line) => line.startsWith("post-checkout"))).toBe(shape.hooked ?? false)
        })
        if (options.spare)
          test("the spare is used, unless git has to do more than write files", () =>
            expect(seen.fromSpare).toBe(!shape.hooked && !shape.noSpare))
        test("a restore brings back what was removed", () => {
          expect(seen.left).toBe(false)
          expect(seen.restored).toEqual(seen.ours.edited)
        })
        test("a reset gives a clean checkout", () => expect(seen.reset).toEqual(seen.plain.created))
        if (!options.spare)
          test("each way of landing gives the tree that git's own merge gives", () =>
            expect(seen.landed.ours).toEqual(seen.landed.plain))
        test("the primary checkout is unchanged, and the repository sound", () => {
          for (const [step, after] of Object.entries(seen.after)) expect(after, `after ${step}`).toEqual(seen.before)
          expect(seen.fsck).toEqual({ code: 0, problems: [] })
        })
      })
  })
}

/** Runs all the steps and returns what was seen, so that a difference at one step does not hide those at the next. */
async function observe(t, shape: Shape, options) {
  const b = builder(t.sandbox, options)
  const primary = shape.make(b)
  if (shape.refusal) await refused(b, await t.open(primary, options), shape.refusal)
  // Staged work shows an index that was rewritten, and an untracked file a checkout that was cleaned.
  write(primary, { "mine.md": "staged in the primary checkout\n", "notes.md": "untracked there\n" })
  b.git(primary, "add", "mine.md")
  const project = await t.open(primary, options)
  const before = surroundings(b, primary)
  const after = {}
  const done = (step) => (after[step] = surroundings(b, primary))
  const branch = options.branch?.replace("{name}", "task")
  // A removal keeps a branch that has commits, and the next worktree of that name would start from them.
  const dropBranch = () => branch && b.git(primary, "update-ref", "-d", `refs/heads/${branch}`)

  const spare = options.spare && (await spareOf(project))
  hooksRun(b)
  const directory = await project.create("task")
  const fromSpare =
    spare > 0 && spare === statSync(path.join(directory, "docs/guide.md"), { throwIfNoEntry: false })?.mtimeMs
  const ours = work(b, directory)
  done("create")

  await project.remove(directory, { force: true })
  const left = existsSync(directory)
  done("remove")

  const { snapshot } = await project.event("removed", directory)
  const restored = await project.rpc("restore", { id: snapshot }).then(() => view(b, directory), String)
  done("restore")

  // A restore that failed leaves nothing to reset.
  if (!existsSync(directory)) {
    dropBranch()
    work(b, await project.create("task"))
  }
  await project.reset(directory)
  const reset = view(b, directory)
  done("reset")

  await project.remove(directory)
  done("the removal of a clean worktree")
  const checked = fsck(t.sandbox, primary)

  // Git goes last, so that nothing it leaves can help the plugin. At the same path, the two compare as they are.
  dropBranch()
  const on = branch ? ["-b", branch] : ["--detach"]
  const add = (...flags) => b.git(primary, "worktree", "add", "--quiet", ...on, ...flags, directory, "HEAD")
  hooksRun(b)
  if (shape.byHand) shape.byHand(b, { primary, directory, add })
  else add()
  const plain = work(b, directory)
  // A land takes the same way whatever the options.
  const landed = options.spare ? {} : await land(b, project)
  return { ours, plain, fromSpare, left, restored, reset, before, after, fsck: checked, landed }
}

/** Lands the same work in each mode, on a base that has moved, and undoes that. Then git commits and merges it. */
async function land(b: Builder, project: Project) {
  const primary = project.directory
  const directory = await project.create("landing")
  edit(b, directory)
  write(primary, { "src/base.txt": "From the base.\n" })
  b.git(primary, "add", "src/base.txt")
  b.git(primary, "commit", "--quiet", "--message", "Move the base", "--only", "src/base.txt")
  const [base, ours] = [b.git(primary, "rev-parse", "HEAD"), {}]
  const into = b.git(primary, "branch", "--show-current") || (b.git(primary, "branch", "base"), "base")
  for (const mode of ["squash", "rebase", "merge", "updated"]) {
    if (mode === "updated") await project.rpc("update", { directory, onto: into })
    const { commit, operation } = await project.rpc("land", {
      directory,
      into,
      mode: mode === "updated" ? "squash" : mode,
      remove: false,
    })
    ours[mode] = b.git(primary, "rev-parse", `${commit}^{tree}`)
    await project.rpc("undo", { id: operation })
    if (mode === "updated")
      await project.rpc("undo", {
        id: (await project.rpc("history")).operations.find(({ kind }) => kind === "update").id,
      })
  }
  b.git(directory, "add", "--all")
  b.git(directory, "commit", "--quiet", "--message", "The rest")
  b.git(directory, "merge", "--quiet", "--no-edit", base)
  const tree = b.git(directory, "rev-parse", "HEAD^{tree}")
  return { ours, plain: { squash: tree, rebase: tree, merge: tree, updated: tree } }
}

/** Waits for the spare, or for the reason that there is none. Returns when one of its files was written. */
async function spareOf(project: Project) {
  const file = path.join(Inside.spareFolder(project), "files/docs/guide.md")
  await project.refresh()
  await until(
    async () => existsSync(file) || /spare has no effect: (?!HEAD)/.test((await project.rpc("status")).problems),
  )
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs
}

/** Checks that a create is refused and changes nothing, and then makes the first commit, as the refusal advises. */
async function refused(b: Builder, project: Project, words: RegExp) {
  const before = surroundings(b, project.directory)
  expect((await failure(project.create("early"))).message).toMatch(words)
  expect(surroundings(b, project.directory)).toEqual(before)
  await project.close()
  b.commit(project.directory)
}

/** Edits a new worktree and its submodules, and returns what was seen on the way. */
function work(b: Builder, directory: string) {
  const createHooks = hooksRun(b)
  const created = view(b, directory)
  for (const checkout of checkouts(directory).toReversed()) edit(b, checkout)
  const commitHooks = hooksRun(b).filter((line) => line.startsWith("pre-commit"))
  return { createHooks, created, commitHooks, edited: view(b, directory), pointer: read(directory, ".git") }
}

function edit(b: Builder, directory: string) {
  // Git cannot give these bytes back where a filter drops the last line, or the line endings are converted.
  const append = (name, text) => appendFileSync(path.join(directory, "src", name), `${text}\r\nmore\noutput ${text}\n`)
  append("committed.txt", "committed")
  b.git(directory, "commit", "--quiet", "--all", "--message", "Work")
  for (const name of ["staged.txt", "added.txt"]) append(name, "staged")
  b.git(directory, "add", "src")
  for (const name of ["staged.txt", "unstaged.txt", "untracked.txt"]) append(name, "not staged")
  rmSync(path.join(directory, "src/deleted.txt"))
  chmodSync(path.join(directory, "run.sh"), 0o644)
  write(directory, { ".env": "ignored\n" })
}

/** A checkout and those of its submodules, outermost first. */
function checkouts(directory: string): string[] {
  const lib = path.join(directory, "lib")
  return [directory, ...(existsSync(path.join(lib, ".git")) ? checkouts(lib) : [])]
}

function view(b: Builder, directory: string) {
  return checkouts(directory).map((checkout) => {
    const seen = state(b.git, checkout)
    // Quoted, since the diff of a failed test does not show carriage returns.
    return {
      ...seen,
      files: Object.entries(seen.files)
        .map((file) => JSON.stringify(file))
        .toSorted(),
    }
  })
}

/** All that work in a worktree must leave alone: the primary checkout, its submodules and its superproject. */
function surroundings(b: Builder, primary: string) {
  const top = existsSync(path.join(primary, "../.gitmodules")) ? path.dirname(primary) : primary
  return checkouts(top).map((checkout) => {
    const [root, common] = b.git(checkout, "rev-parse", "--show-toplevel", "--git-common-dir").split("\n")
    const hooks = files(path.resolve(checkout, common, "hooks"), /\.sample$/)
    return { ...state(b.git, checkout), root, common, hooks, config: b.git(checkout, "config", "--list") }
  })
}

/** The hooks that have run since the last call. */
function hooksRun(b: Builder) {
  const lines = existsSync(b.log) ? read(b.log).trimEnd().split("\n") : []
  rmSync(b.log, { force: true })
  return lines
}

function fsck(sandbox: Sandbox, cwd: string) {
  const { exitCode, stdout, stderr } = Bun.spawnSync(["git", "fsck", "--no-dangling"], { cwd, env: sandbox.env })
  return {
    code: exitCode,
    problems: `${stdout}${stderr}`.split("\n").filter((line) => line && !line.startsWith("hint:")),
  }
}
