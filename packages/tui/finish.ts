export * as Finish from "./finish.js"

import { Say } from "../schema/say.js"
import type { Listed } from "../sdk/rpc.js"
import { Progress } from "./progress.js"
import { Project } from "./project.js"
import { Scene } from "./scene.js"
import { Screen } from "./screen.js"
import { Sessions } from "./sessions.js"
import { Words } from "./words.js"

const ways = [
  { title: "Squash", description: "One commit; then remove the worktree", mode: "squash", remove: true },
  { title: "Rebase", description: "Each of its commits; then remove the worktree", mode: "rebase", remove: true },
  { title: "Merge", description: "A merge commit; then remove the worktree", mode: "merge", remove: true },
  { title: "Squash and keep", description: "One commit; the worktree stays", mode: "squash", remove: false },
] as const

/** Asks how, shows what would land and with what message, and puts a worktree's work on its base branch. */
export async function land(scene: Scene.Info, worktree: Listed): Scene.Outcome {
  const { context, dialog, project } = scene
  const { name, directory, baseBranch } = worktree
  const into =
    baseBranch ?? (await dialog.prompt({ title: `Land ${name}`, description: "The branch to land on" }))?.trim()
  if (!into) return undefined
  const title = `Land ${name} on ${into}`
  const options = ways.map((way) => ({ title: way.title.padEnd(16), description: way.description, value: way }))
  const way = await dialog.select({ title, placeholder: "You see what lands first. Nothing is pushed", options })
  if (!way) return undefined
  const input = { directory, into, mode: way.mode, remove: way.remove }
  const plan = await Progress.show(
    context,
    "Working out what lands",
    project.rpc.land({ ...input, dryRun: true }, scene.outside),
  )
  if (plan.conflicts?.length)
    return offerFix(scene, worktree, `It conflicts with ${into} in:\n${Say.lines(plan.conflicts)}`)

  const then = way.remove ? "Then the worktree is removed." : "The worktree stays."
  const preview = fitted(scene, (count) =>
    Words.noted(`${Say.contents(plan, count)}\n\n${then} It can be undone.`, plan.notes),
  )
  if (!(await Scene.confirm(scene, `${title}?`, preview, plan.message ? "next" : "land"))) return undefined
  // A rebase makes a commit of its own only for uncommitted changes.
  const message = plan.message && (await edit(scene, title, plan.message))
  if (message === undefined) return undefined
  return fixable(scene, worktree, `Landing ${name}`, async () => {
    const landed = await project.rpc.land({ ...input, message: message || undefined }, scene.outside)
    const stays = await Scene.current(scene, directory)
    const after = stays ? "" : `The worktree was removed.${await Sessions.leave(scene, directory)} `
    return fitted(scene, (count) =>
      Say.brief(Words.noted(`${Say.landed(landed, count)}\n\n${after}${Words.UNDO}`, landed.notes), scene.worktrees),
    )
  })
}

/** A text whose lists are as long as the screen has room for. */
function fitted({ context }: Scene.Info, text: (count: number) => string): string {
  const fits = (count: number): boolean =>
    Screen.wrap(text(count), Screen.columns(context)).length <= Screen.rows(context)
  let count = Screen.rows(context)
  while (count > 1 && !fits(count)) count--
  return text(count)
}

/** The host's prompt has one line, so it takes the subject, and the body is only shown. */
async function edit({ context, dialog }: Scene.Info, title: string, message: string): Promise<string | undefined> {
  const [subject = "", ...rest] = message.split("\n")
  const body = Screen.wrap(rest.join("\n").trim(), Screen.columns(context) - 2).filter(Boolean)
  const description = `The commit's subject${body.length > 0 ? `. This body stays:\n${Say.lines(body, 4)}` : ""}`
  const answer = await dialog.prompt({ title, description, value: subject })
  return answer === undefined ? undefined : [answer.trim() || subject, ...rest].join("\n")
}

/** Whether publishing updates a pull request. */
export function hasRequest({ request }: Listed): boolean {
  return request?.state === "open" || request?.state === "draft"
}

/** Commits and pushes a worktree's work, and says where its pull request is. */
export async function publish(scene: Scene.Info, worktree: Listed): Scene.Outcome {
  const { dialog, project } = scene
  const { name, directory } = worktree
  const title = `Publish ${name}`
  const options = [
    { title: "Ready for review", value: false },
    { title: "Draft", value: true },
  ]
  const draft =
    !hasRequest(worktree) && (await dialog.select({ title, placeholder: "The kind of pull request", options }))
  if (draft === undefined) return undefined
  const titles = hasRequest(worktree) ? "" : ", and the pull request's title"
  const description = `Enter pushes. The message for what is uncommitted${titles}. Empty to have it written`
  const message = (await dialog.prompt({ title, description, placeholder: "message" }))?.trim()
  if (message === undefined) return undefined
  const push = async (): Promise<string> =>
    Say.publication(await project.rpc.publish({ directory, message: message || undefined, draft }, project.at))
  return Scene.work(scene, `Publishing ${name}`, push, directory)
}

/** Brings a worktree up to date with its base branch. */
export function update(scene: Scene.Info, worktree: Listed): Scene.Outcome {
  const { name, directory } = worktree
  const base = worktree.baseBranch ?? "its base"
  return fixable(scene, worktree, `Updating ${name}`, async () => {
    const now = await scene.project.rpc.update({ directory }, scene.project.at)
    const said = now.updated ? `Updated ${name} from ${base}.` : `${name} is up to date with ${base} already.`
    return Words.noted(said, now.notes)
  })
}

/** Applies a worktree's work to the primary checkout, if the user agrees. */
export async function handoff(scene: Scene.Info, { name, directory }: Listed): Scene.Outcome {
  const does = "Its work is applied to the primary checkout as uncommitted changes. The worktree stays as it is."
  if (!(await Scene.confirm(scene, `Hand off ${name}?`, does, "hand off"))) return undefined
  return Scene.work(scene, `Handing off ${name}`, async () => {
    const handed = await scene.project.rpc.handoff({ directory }, scene.project.at)
    return `${Say.handed(name, handed, 8)}${Say.brought(handed) ? `\n\n${Words.UNDO}` : ""}`
  })
}

/** Opens a worktree's conflict, asks its agent to fix that or its check, and goes to that session. */
export async function resolve(scene: Scene.Info, { name, directory }: Listed, onto = ""): Scene.Outcome {
  const asking = Sessions.find(scene, directory).then((sessionID) =>
    scene.context.client.session.command({ sessionID, name: "resolve", text: onto }),
  )
  await Progress.show(scene.context, `Asking the agent in ${name}`, asking)
  return Sessions.enter(scene, directory)
}

/** Follows the operation that is under way in a worktree. */
export function follow(scene: Scene.Info, { name, directory, operation }: Listed): Scene.Outcome {
  const ended = async (): Promise<string> => {
    const now = await scene.project.rpc.log({ directory }, scene.outside).catch(() => undefined)
    if (now?.operation?.id !== operation?.id) return `The ${operation?.kind} of ${name} has ended.`
    return new Promise((done) => setTimeout(done, 500)).then(ended)
  }
  return Scene.work(scene, `The ${operation?.kind} of ${name}`, ended, directory)
}

function fixable(scene: Scene.Info, worktree: Listed, title: string, change: () => Promise<string>): Scene.Outcome {
  return Scene.work(scene, title, change, worktree.directory).catch((error: unknown) => {
    const { reason, message } = Project.refusal(error)
    if (reason === "cancelled") return Say.brief(message, scene.worktrees)
    if (reason !== "conflict" && reason !== "command") throw error
    return offerFix(scene, worktree, message)
  })
}

async function offerFix(scene: Scene.Info, worktree: Listed, message: string): Scene.Outcome {
  const shown = Words.fit(scene.context, Say.withoutResolve(Say.brief(message, scene.worktrees)), 2)
  return (await Scene.confirm(scene, `Ask the agent in ${worktree.name} to fix it?`, shown, "resolve"))
    ? resolve(scene, worktree, Say.resolveOnto(message))
    : undefined
}
