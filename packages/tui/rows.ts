export * as Rows from "./rows.js"

import { Say } from "../schema/say.js"
import type { Listed, Operation, Protection, Snapshot } from "../sdk/rpc.js"
import type { Picker } from "./picker.js"
import { Screen } from "./screen.js"

const protections: Record<Protection, string> = {
  unmanaged: "unmanaged",
  pinned: "pinned",
  locked: "locked",
  creating: "being created",
  session: "session running",
  terminal: "terminal open",
  unknown: "activity unknown",
  caller: "you are here",
}

/** A worktree of the open list. One that is `removed` keeps its line, or the cursor would slip to another. */
export type Shown = Listed & { readonly removed?: true }

/** The lines after a new reading. */
export function merge(before: readonly Shown[], now: readonly Listed[]): Shown[] {
  const lines: Shown[] = [...now]
  for (const [index, item] of before.entries())
    if (!now.some(({ directory }) => directory === item.directory)) lines.splice(index, 0, { ...item, removed: true })
  return lines
}

/** Each worktree's line. The branch comes last, so a narrow screen cuts that first. */
export function worktrees(items: readonly Shown[], here: string, width: number): Picker.Row[] {
  return fit(
    width,
    items.map((item) => ({
      value: item.directory,
      name: item.name,
      terms: `${item.name} ${item.branch ?? ""}`,
      left: item.removed
        ? ["removed"]
        : [
            item.diagnostic ? "unreadable" : item.merged ? "merged" : item.dirty ? "changes" : "clean",
            // A squash leaves a distance that no longer means anything.
            !item.merged &&
              [item.ahead && `↑${item.ahead}`, item.behind && `↓${item.behind}`].filter(Boolean).join(" "),
            item.directory === here && protections.caller,
            ...item.protectedBy
              .filter((reason) => reason !== "caller" && (reason !== "creating" || item.state !== "preparing"))
              .map((reason) => protections[reason]),
            Say.head(item),
          ],
      right: item.removed
        ? []
        : [`${state(item)}${item.port ? ` :${item.port}` : ""}`, !!item.lastUsed && Say.ago(item.lastUsed)],
    })),
  )
}

/** Each snapshot's line, with its size and expiry. */
export function snapshots(items: readonly Snapshot[], width: number): Picker.Row[] {
  return fit(
    width,
    items.map((item) => ({
      value: item.id,
      name: item.name,
      terms: `${item.name} ${item.branch ?? ""} ${item.id}`,
      left: [
        ...(item.large ?? []).map(({ path, expires }) => expires !== item.expires && `${path} ${Say.expiry(expires)}`),
        Say.ago(item.created),
        Say.head(item),
      ],
      right: [Say.size(item.bytes), item.expires === null ? "kept until discarded" : Say.expiry(item.expires)],
    })),
  )
}

/** Each operation's line. */
export function operations(items: readonly Operation[], width: number): Picker.Row[] {
  return fit(
    width,
    items.map(({ id, kind, name, at, undoable }) => ({
      value: id,
      name: `${kind} ${name}`,
      terms: `${kind} ${name} ${id}`,
      left: [undoable && "can be undone"],
      right: [Say.ago(at)],
    })),
  )
}

function state(item: Listed): string {
  if (item.operation) return `${item.operation.kind} under way`
  if (item.state !== "ready" || !item.server) return item.state
  return item.server === "running" ? "serving" : "stopped"
}

interface Line {
  readonly value: string
  readonly name: string
  readonly terms: string
  readonly left: readonly (string | false)[]
  readonly right: readonly (string | false)[]
}

function fit(width: number, lines: readonly Line[]): Picker.Row[] {
  const names = Math.min(Math.floor(width / 3), Math.max(...lines.map((line) => Screen.width(line.name))))
  return lines.map(({ value, name, terms, left, right }) => {
    const footer = right.filter(Boolean).join(" · ")
    const description = Screen.clip(left.filter(Boolean).join(" · "), width - names - footer.length - 3)
    // Names that start alike, such as a second try's, differ at the end.
    const title = Screen.clip(name, names, Math.floor(names / 2))
    return { value, terms, title: title + " ".repeat(names + 1 - Screen.width(title)), description, footer }
  })
}
