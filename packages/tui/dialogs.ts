export * as Dialogs from "./dialogs.js"

import type { Plugin } from "@opencode/plugin/tui"
import type { Dialog, DialogSize } from "@opencode/plugin/tui/context"
import { Pager } from "./pager.js"
import { Screen } from "./screen.js"

/** The host's dialogs that we use. */
export type Info = Pick<Dialog, "alert" | "confirm" | "prompt" | "select">

/** The host's dialogs, wide enough for paths and branches. It makes each new one narrow again. */
export function make(context: Plugin.Context): Info {
  const { dialog } = context.ui
  const wide = <A>(shown: A, centered = false, size: DialogSize = "large"): A => {
    dialog.set({ size, centered })
    return shown
  }
  // A dialog starts a quarter of the way down, unless it is centred.
  const tall = (text: string): boolean => Screen.wrap(text, Screen.columns(context)).length > Screen.rows(context) / 2
  return {
    alert: (options) => Pager.show(context, options),
    confirm: (options) => wide(dialog.confirm(options), tall(options.message)),
    prompt: (options) => wide(dialog.prompt(options)),
    select: (options) => wide(dialog.select(options), false, "xlarge"),
  }
}
