export * as Sessions from "./sessions.js"

import type { Made } from "../schema/payload.js"
import { Say } from "../schema/say.js"
import { Progress } from "./progress.js"
import { Project } from "./project.js"
import { Scene } from "./scene.js"
import { Words } from "./words.js"

/** Goes to a checkout's latest session, or to a new one. */
export async function enter(scene: Scene.Info, directory: string, fresh = false): Scene.Outcome {
  const { ui } = scene.context
  const sessionID = await Progress.show(
    scene.context,
    `Opening ${Say.nameOf(directory)}`,
    find(scene, directory, fresh),
  )
  ui.dialog.clear()
  ui.router.navigate({ type: "session", sessionID })
  return Scene.LEFT
}

/** Shows a worktree being made, and then goes into it. */
export async function arrive(scene: Scene.Info, title: string, verb: string, making: Promise<Made>): Scene.Outcome {
  const { context, dialog, project } = scene
  const said = (made: Made): string => `${verb} ${made.name} (${Say.head(made)})`
  const placed = (made: Made): string =>
    Words.noted(`${said(made)} in ${context.ui.format.path(made.directory)}`, made.notes)
  const made = await Progress.show(context, title, making, placed)
  if (made.state === "untrusted")
    return `${placed(made)}\n\n${Words.UNTRUSTED} Until you choose "Trust and prepare", none of it runs.`
  if (made.notes?.length) await dialog.alert({ title: Words.TITLE, message: placed(made) })
  await enter(scene, made.directory)
  const message = `${said(made)}. You are in it now.${Project.prepares(project) ? " It prepares in the background." : ""}`
  context.ui.toast.show({ message, variant: "success" })
  return Scene.LEFT
}

/** Closes the tabs of a worktree that has gone, and takes the terminal out of it. Returns what to say of that. */
export async function leave(scene: Scene.Info, directory: string): Promise<string> {
  const { data, ui } = scene.context
  const gone = (id: string): boolean => inside(data.session.get(id)?.location.directory ?? "", directory)
  const route = ui.router.current()
  const stranded = route.type === "session" ? gone(route.sessionID) : scene.project.here === directory
  if (stranded) ui.router.navigate({ type: "session", sessionID: await find(scene, scene.primary) })
  for (const { sessionID } of ui.tabs.list()) if (gone(sessionID)) ui.tabs.close(sessionID)
  return stranded ? " You are in the primary checkout now." : ""
}

/** The id of a checkout's latest session, or of a new one. */
export async function find(scene: Scene.Info, directory: string, fresh = false): Promise<string> {
  const found = fresh ? undefined : await latest(scene, directory)
  // Without a title, each task's tab reads "New session".
  const title = fresh || directory === scene.primary ? undefined : Say.nameOf(directory)
  return found ?? (await scene.context.client.session.create({ location: { directory }, title })).id
}

async function latest({ context, project, worktrees }: Scene.Info, directory: string): Promise<string | undefined> {
  const query = { parentID: null, order: "desc" } as const
  // The host matches a directory exactly, so sessions in subfolders are looked for among the project's recent ones.
  const pages = await Promise.all([
    context.client.session.list({ ...query, directory, limit: 20 }),
    context.client.session.list({ ...query, project: project.id, limit: 100 }),
  ])
  const nested = worktrees.filter((item) => item.directory !== directory && inside(item.directory, directory))
  return pages
    .flatMap((page) => page.data)
    .filter(({ location, time }) => !time.archived && inside(location.directory, directory))
    .filter(({ location }) => !nested.some((item) => inside(location.directory, item.directory)))
    .toSorted((a, b) => b.time.updated - a.time.updated)[0]?.id
}

function inside(path: string, root: string): boolean {
  return path === root || path.startsWith(`${root}/`) || path.startsWith(`${root}\\`)
}
