export * as Picker from "./picker.js"

import type { Plugin } from "@opencode/plugin/tui"
import type { DialogSelectAction, DialogSelectOption } from "@opencode/plugin/tui/context"
import { Dialogs } from "./dialogs.js"

/** A line of a list. */
export type Row = DialogSelectOption<string> & {
  /** What a search looks in, where the title has been shortened. */
  readonly terms?: string
  /** It is shown however long the list is. */
  readonly always?: boolean
}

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

interface List {
  readonly title: string
  readonly placeholder: string
  readonly rows: () => Row[]
  readonly keys?: readonly Key[]
  readonly start?: string
  /** Has the last word on what a search shows. */
  readonly adjust?: (found: Row[], query: string) => Row[]
}

/** The host lays out every row at each change, whether or not it is in view. */
const MOST = 60
const MORE = "more rows"

/** Shows a list that may change while it is open. */
export async function pick(context: Plugin.Context, list: List): Promise<Choice | undefined> {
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
    options: list.rows(),
    actions,
    current: list.start,
    // With a search of our own, the host keeps the selection on its row when others come and go.
    search: (query) => {
      const found = shorten(search(query, list.rows()), list.start)
      return list.adjust?.(found, query.trim()) ?? found
    },
  })
  const choice = pressed ?? (value === undefined ? undefined : { value, key: false })
  return choice?.value === MORE ? pick(context, list) : choice
}

function shorten(rows: Row[], start: string | undefined): Row[] {
  const kept = rows.filter((row, index) => index < MOST || row.always || row.value === start)
  const more = { value: MORE, title: `and ${rows.length - kept.length} more`, description: "Type to search them" }
  return kept.length < rows.length ? kept.toSpliced(MOST, 0, more) : kept
}

function search(query: string, rows: readonly Row[]): Row[] {
  const wanted = query.trim().toLowerCase()
  const place = (row: Row): number => (row.terms ?? row.title).toLowerCase().indexOf(wanted)
  return [...rows.filter((row) => place(row) === 0), ...rows.filter((row) => place(row) > 0)]
}
