export * as Dialogs from "./dialogs.js"

import type { Plugin } from "@opencode/plugin/tui"
import type { Dialog } from "@opencode/plugin/tui/context"

/** The host's dialogs that we use. */
export type Info = Pick<Dialog, "alert" | "confirm" | "prompt" | "select">

/** The host's dialogs, wide enough for paths and branches. It makes each new one narrow again. */
export function make({ ui: { dialog } }: Plugin.Context): Info {
  const wide = <A>(shown: A): A => {
    dialog.set({ size: "large" })
    return shown
  }
  return {
    alert: (options) => wide(dialog.alert(options)),
    confirm: (options) => wide(dialog.confirm(options)),
    prompt: (options) => wide(dialog.prompt(options)),
    select: (options) => wide(dialog.select(options)),
  }
}
