export * as Look from "./look.js"

import type { Listed } from "../sdk/rpc.js"
import type { Scene } from "./scene.js"
import { Sessions } from "./sessions.js"

/** Opens the host's `/diff`. That shows the checkout of the current session, so this goes to the worktree's first. */
export async function diff(scene: Scene.Info, { directory }: Listed): Scene.Outcome {
  const { data, keymap, ui } = scene.context
  const left = await Sessions.enter(scene, directory)
  const route = ui.router.current()
  // Until the terminal knows the session, the viewer would show the terminal's own directory.
  if (route.type === "session") await data.session.sync(route.sessionID)
  keymap.dispatch("diff.open")
  return left
}

/** Shows a text, and asks the terminal to copy it. A terminal does not say whether it has. */
export async function copy({ context }: Scene.Info, text: string): Scene.Outcome {
  return context.renderer.copyToClipboardOSC52(text) ? `${text}\n\nSent to the terminal's clipboard.` : text
}
