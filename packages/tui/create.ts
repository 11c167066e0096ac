export * as Create from "./create.js"

import { Say } from "../schema/say.js"
import type { Scene } from "./scene.js"
import { Sessions } from "./sessions.js"

/** Asks only for a name, and leaves the branch and base to the configuration. */
export async function named(scene: Scene.Info): Scene.Outcome {
  const name = await ask(scene, "name", "What the task is called. Empty for a made-up name")
  return name === undefined ? undefined : make(scene, { name: name || undefined })
}

/** Asks for a pull request, or else for a branch, its base and a name. */
export async function from(scene: Scene.Info): Scene.Outcome {
  const hint = "A local, remote or new branch, or a pull request's number such as #42"
  const branch = await ask(scene, "branch or pull request", hint)
  if (branch === undefined) return undefined
  const pr = /^[#!]?(\d+)$/.exec(branch)?.[1]
  if (pr) return make(scene, { name: `pr-${pr}`, pr: Number(pr) })
  const base = await ask(
    scene,
    "base",
    "Where a new branch starts. Empty for an existing branch, or for the usual base",
  )
  if (base === undefined) return undefined
  const usual = Say.nameOf(branch)
  const name = await ask(scene, "name", `Empty for ${usual || "a made-up name"}`)
  if (name === undefined) return undefined
  return make(scene, { name: name || usual || undefined, branch: branch || undefined, base: base || undefined })
}

async function ask({ dialog }: Scene.Info, field: string, description: string): Promise<string | undefined> {
  return (await dialog.prompt({ title: `New worktree: ${field}`, description, placeholder: field }))?.trim()
}

function make(scene: Scene.Info, input: { name?: string; branch?: string; base?: string; pr?: number }): Scene.Outcome {
  const { rpc, at } = scene.project
  return Sessions.arrive(scene, `Creating ${input.name ?? "a worktree"}`, "Created", rpc.create(input, at))
}
