export * as Create from "./create.js"

import { Say } from "../schema/say.js"
import type { Starts } from "../sdk/rpc.js"
import { Picker } from "./picker.js"
import { Progress } from "./progress.js"
import { Project } from "./project.js"
import { Rows } from "./rows.js"
import type { Scene } from "./scene.js"
import { Screen } from "./screen.js"
import { Sessions } from "./sessions.js"
import { Signal } from "./signal.js"

type Input = { name?: string; branch?: string; base?: string; from?: string; pr?: number }

// No branch has a space in its name.
const [NEW, NOTES] = ["new branch", "the notes"]

/** Asks only for a name, and leaves the branch and base to the configuration. */
export async function named(scene: Scene.Info): Scene.Outcome {
  const name = await ask(scene, "name", "What the task is called. Empty for a made-up name")
  return name === undefined ? undefined : make(scene, { name: name || undefined })
}

/** Offers the branches and pull requests. The remotes' are added when they answer. */
export async function from(scene: Scene.Info): Scene.Outcome {
  const { context } = scene
  const { rpc, at } = scene.project
  const local = await Progress.show(context, "Reading the branches", rpc.branches({}, at))
  const online = Signal.make<Starts | undefined>(context, "branches", undefined)
  void rpc
    .branches({ online: true }, at)
    .then(online.set, (error: unknown) => online.set({ ...local, notes: [Project.refusal(error).message] }))
  const status = (): Picker.Row[] => {
    const notes = online.get()?.notes
    const title = notes ? "Some may be missing" : "Asking the remotes…"
    return notes?.length === 0 ? [] : [{ value: NOTES, title, description: notes && "Choose this to see why" }]
  }
  const choice = await Picker.pick(context, {
    title: "Create from a branch or pull request",
    placeholder: "Search, or type a pull request's number such as #42",
    rows: () => Rows.starts(online.get() ?? local, Screen.line(context)),
    keys: [{ bind: "ctrl+a", title: "new branch", value: NEW }],
    adjust: (found, query) => [...numbered(found, query), ...status()],
  })
  if (!choice) return undefined
  if (choice.value === NEW) return branched(scene)
  if (choice.value === NOTES) {
    const notes = online.get()?.notes ?? []
    if (notes.length > 0) await scene.dialog.alert({ title: "Some may be missing", message: notes.join("\n\n") })
    return from(scene)
  }
  const pr = /^pull (\d+)$/.exec(choice.value)?.[1]
  return pr ? make(scene, { name: `pr-${pr}`, pr: Number(pr) }) : withName(scene, choice.value, { from: choice.value })
}

/** A typed number is a pull request even if no forge has listed it, since git can fetch it. */
function numbered(found: Picker.Row[], query: string): Picker.Row[] {
  const [, sign, number] = /^([#!]?)([1-9]\d*)$/.exec(query) ?? []
  if (!number) return found
  const value = `pull ${number}`
  const exact = found.find((row) => row.value === value) ?? { value, title: `#${number}`, description: "Pull request" }
  const others = found.filter((row) => row !== exact)
  return sign ? [exact, ...others] : [...others, exact]
}

async function branched(scene: Scene.Info): Scene.Outcome {
  const branch = await ask(scene, "branch", "The name of the new branch")
  if (!branch) return undefined
  const base = await ask(scene, "base", "The branch, tag or commit that it starts from. Empty for the usual base")
  return base === undefined ? undefined : withName(scene, branch, { branch, base: base || undefined })
}

async function withName(scene: Scene.Info, branch: string, input: Input): Scene.Outcome {
  const name = await ask(scene, "name", `Empty for ${Say.nameOf(branch)}`)
  return name === undefined ? undefined : make(scene, { ...input, name: name || Say.nameOf(branch) })
}

async function ask({ dialog }: Scene.Info, field: string, description: string): Promise<string | undefined> {
  return (await dialog.prompt({ title: `New worktree: ${field}`, description, placeholder: field }))?.trim()
}

function make(scene: Scene.Info, input: Input): Scene.Outcome {
  const { rpc, at } = scene.project
  const making = rpc.create({ ...input, changes: "leave" }, at)
  return Sessions.arrive(scene, `Creating ${input.name ?? "a worktree"}`, "Created", making)
}
