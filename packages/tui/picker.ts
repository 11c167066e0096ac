export * as Picker from "./picker.js"

import type { Plugin } from "@opencode/plugin/tui"
import type { DialogSelectAction, DialogSelectOption } from "@opencode/plugin/tui/context"
import { Dialogs } from "./dialogs.js"

/** A line of a list. `terms` is what a search looks in, where the title has been shortened. */
export type Row = DialogSelectOption<string> & { readonly terms?: string }

/** A key that is shown under a list. It stands for the row `value`, or else acts on the selected one. */
export interface Key {
  readonly bind: string
  readonly title: string
  readonly value?: string
}

/** What the user chose. */
export interface Choice {
  readonly value: string
  /** Whether it was with the key that acts on the selected row. */
  readonly key: boolean
}

/** Shows a list that may change while it is open. */
export async function pick(
  context: Plugin.Context,
  list: { title: string; placeholder: string; rows: () => Row[]; keys?: readonly Key[]; start?: string },
): Promise<Choice | undefined> {
  let pressed: Choice | undefined
  const press = (value: string, key: boolean): void => {
    pressed = { value, key }
    context.ui.dialog.clear()
  }
  const actions = list.keys?.map(({ bind, title, value }): DialogSelectAction<string> =>
    value === undefined
      ? { bind, title, onTrigger: (selected) => press(selected, true) }
      : { bind, title, selection: "none", onTrigger: () => press(value, false) },
  )
  const value = await Dialogs.make(context).select({
    title: list.title,
    placeholder: list.placeholder,
    get options(): Row[] {
      return list.rows()
    },
    actions,
    current: list.start,
    // With a search of our own, the host keeps the selection on its row when others come and go.
    search,
  })
  return pressed ?? (value === undefined ? undefined : { value, key: false })
}

function search(query: string, rows: readonly Row[]): Row[] {
  const wanted = query.trim().toLowerCase()
  const place = (row: Row): number => (row.terms ?? row.title).toLowerCase().indexOf(wanted)
  return [...rows.filter((row) => place(row) === 0), ...rows.filter((row) => place(row) > 0)]
}
