export * as Pager from "./pager.js"

import type { Plugin } from "@opencode/plugin/tui"
import type { DialogAlertOptions } from "@opencode/plugin/tui/context"
import { Screen } from "./screen.js"
import { Signal } from "./signal.js"

/** Moves the text that is showing, if there is one. */
let scroll: ((lines: number) => void) | undefined

/** Binds the keys that scroll. With no text showing, they go on to the host's own dialogs. */
export function bind(context: Plugin.Context): void {
  const page = Screen.rows(context) - 1
  const steps = { up: -1, down: 1, pageup: -page, pagedown: page, home: -Infinity, end: Infinity }
  context.keymap.layer(() => ({
    mode: "modal",
    commands: Object.entries(steps).map(([key, lines]) => ({ bind: key, run: () => (scroll ? scroll(lines) : false) })),
  }))
}

/** The host's alert runs off the screen with a long text, so this one scrolls. With `follow` it keeps to the end. */
export async function show(context: Plugin.Context, text: DialogAlertOptions, follow = false): Promise<void> {
  const top = Signal.make(context, "pager", follow ? Infinity : 0)
  const view = (): { lines: string[]; first: number; last: number } => {
    const lines = Screen.wrap(text.message, Screen.columns(context))
    const last = Math.max(0, lines.length - Screen.rows(context))
    return { lines, first: Math.min(top.get(), last), last }
  }
  const move = (lines: number): void => {
    const { first, last } = view()
    top.set(first + lines >= last ? Infinity : Math.max(0, first + lines))
  }
  const shown = context.ui.dialog.alert({
    title: text.title,
    get message(): string {
      const { lines, first, last } = view()
      const page = lines.slice(first, first + Screen.rows(context))
      const place = `Lines ${first + 1}-${first + page.length} of ${lines.length} · ↑ ↓ home end to scroll`
      return [...page, ...(last > 0 ? ["", place] : [])].join("\n")
    },
  })
  context.ui.dialog.set({ size: "large", centered: follow || view().lines.length > Screen.rows(context) / 2 })
  scroll = move
  await shown
  if (scroll === move) scroll = undefined
}
