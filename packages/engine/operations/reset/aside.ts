export * as Aside from "./aside.js"

import { Effect } from "effect"
import { access, constants, mkdir } from "node:fs/promises"
import path from "node:path"
import { attempt, refuse } from "../../error.js"
import { Submodule } from "../../git/submodule.js"
import { Host } from "../../host.js"
import { Commits } from "../../snapshot/commits.js"
import { Folder } from "../../snapshot/folder.js"
import { Save } from "../../snapshot/save.js"
import { Status } from "../../snapshot/status.js"
import { Survey } from "../../snapshot/survey.js"
import { Sweep } from "../../snapshot/sweep.js"
import { Bytes } from "../../system/bytes.js"
import { Paths } from "../../system/paths.js"
import { Transfer } from "../../system/transfer.js"
import { Tree } from "../../system/tree.js"

// A reset leaves the directory in place, for the terminals and watchers in it. It moves aside every file that is not
// already as the target has it, so that git only has to write what is missing.

/** One checkout, the worktree or a submodule, and the commit that it goes to. */
export interface Step {
  readonly directory: string
  readonly gitdir: string
  readonly commit: string
}

interface Plan {
  readonly steps: Step[]
  readonly moves: string[]
  /** The paths where the target has a new file. A socket, or a file made since the survey, may be in the way. */
  readonly cleared: string[]
  /** The tracked folders that the target does not have. */
  readonly vacated: string[]
}

export interface Moved {
  /** Outermost first. */
  readonly steps: readonly Step[]
  readonly work: boolean
}

/** Moves aside what a reset would change, and saves a snapshot if there is work in it. */
export const move = Effect.fn("Worktree.moveAside")(function* (
  key: Folder.Key,
  { gitdir, commit, unfinished }: { readonly gitdir: string; readonly commit: string; readonly unfinished: boolean },
): Host.Steps<Moved> {
  const { record } = key
  const from = record.directory
  yield* attempt(() => Folder.make(key))
  const written = yield* attempt(() => Tree.now(Folder.home(key)))
  const commits = Commits.atRisk(gitdir, record, "reset")
  const survey = yield* Survey.take(key, { root: from, gitdir, commits, unfinished })
  const plan: Plan = { steps: [], moves: [], cleared: [], vacated: [] }
  yield* add(plan, survey, "", commit)

  const moves = Array.from(new Set(plan.moves))
  const parents = Tree.parents(moves)
  const late = new Set<string>()
  const root = yield* attempt(() =>
    Folder.gather(key, async (to) => {
      for (const name of ["", ...parents]) await mkdir(Bytes.file(to, name), { recursive: true })
      await Tree.each(moves, async (name) => {
        const before = await Tree.stat(from, name)
        await Transfer.move({ from, to }, name)
        // A file that was renamed into place since the survey may have an old time of writing.
        if (before && (before.ctimeMs >= written || before.ino !== (await Tree.stat(to, name))?.ino)) late.add(name)
      })
      await Tree.each(plan.cleared, async (name) => {
        if (!(await Tree.stat(from, name))) return
        await mkdir(Bytes.file(to, path.posix.dirname(name)), { recursive: true })
        await Transfer.move({ from, to }, name)
      })
    }),
  )
  const changed = yield* attempt(() => Tree.now(path.dirname(root)))
  const files = survey.disposable.files.filter((name) => !late.has(name))
  const work = survey.work || files.length < survey.disposable.files.length
  if (work) yield* Save.run(key, { survey, root, leaving: record.branch })
  yield* Sweep.plan(key, { ...survey, disposable: { ...survey.disposable, files } }, { changed, written })
  // A folder that the target still has stays, as somebody's shell may be in it.
  yield* attempt(() => Tree.removeEmpty(from, plan.vacated))
  return { steps: plan.steps, work }
})

const add = Effect.fnUntraced(function* (plan: Plan, survey: Survey.Info, folder: string, commit: string): Host.Steps {
  const checkout = survey.checkouts.find((item) => item.folder === folder)
  if (!checkout) return
  const { root, gitdir, status } = checkout
  const lock = path.join(gitdir, "index.lock")
  if (Paths.exists(lock))
    return yield* refuse("busy", `Git is at work there. If it is not, delete ${lock} and try again.`)
  if (folder !== "") yield* Submodule.obtain(root, commit, (yield* Host.Service).options.hookTimeout)
  plan.steps.push({ directory: root, gitdir, commit })

  const target = new Map(
    (yield* Status.git(checkout, ["ls-tree", "-r", "-z", "--full-tree", commit])).map((line) => {
      const tab = line.indexOf("\t")
      const [mode, , object] = line.slice(0, tab).split(" ")
      return [line.slice(tab + 1), { mode, object }]
    }),
  )
  const folders = Tree.parents(target.keys())
  const clean = new Set(checkout.clean)
  for (const name of [...checkout.others.map((item) => item.name), ...checkout.edited, ...checkout.doubtful])
    plan.moves.push(name)
  for (const item of status.index) {
    const name = Tree.under(folder, item.path)
    const wanted = target.get(item.path)
    if (clean.has(name) && (wanted?.mode !== item.mode || wanted.object !== item.object)) plan.moves.push(name)
    if (item.mode !== Status.GITLINK || item.stage === "1" || item.stage === "3") continue
    if (wanted?.mode === Status.GITLINK) yield* add(plan, survey, name, wanted.object ?? "")
    else if (survey.checkouts.some((inner) => inner.folder === name)) plan.moves.push(name)
    else plan.vacated.push(name)
  }
  const tracked = new Set(status.index.map((item) => item.path))
  const own = Tree.parents(tracked)
  const added = Array.from(target).flatMap(([name, { mode }]) =>
    tracked.has(name) || mode === Status.GITLINK ? [] : name,
  )
  for (const name of added) plan.cleared.push(Tree.under(folder, name))
  // Found out later, this would stop the reset half-way.
  const filled = Array.from(Tree.parents([...added, ...status.deleted])).filter((name) => own.has(name))
  yield* attempt(() =>
    Tree.each(filled, (name) => access(Bytes.file(root, name), constants.W_OK).catch(Tree.unless("ENOENT", "ENOTDIR"))),
  )
  for (const name of own) if (!folders.has(name)) plan.vacated.push(Tree.under(folder, name))
})
