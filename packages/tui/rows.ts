export * as Rows from "./rows.js"

import stringWidth from "string-width"
import { Say } from "../schema/say.js"
import type { Operation, Protection, Snapshot, Starts } from "../sdk/rpc.js"
import { Live } from "./live.js"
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

/** Each worktree's line, those that need the user first. What matters least comes last, and is cut first. */
export function worktrees(items: readonly Live.Shown[], here: string, width: number): Picker.Row[] {
  return fit(
    width,
    Say.urgent(items).map((item): Line => {
      const { directory, name, title, port, server } = item
      const line = { value: directory, name, terms: `${name} ${item.branch ?? ""} ${title ?? ""}` }
      if (item.removed) return { ...line, left: ["removed"], right: [] }
      const state = Say.state(item)
      // The state has said these already.
      const told = ["caller", state && "session", item.state === "preparing" && "creating"]
      return {
        ...line,
        left: [state, Live.unread(item) ? "…" : Say.work(item), Say.published(item), title !== name && title],
        extra: [
          directory === here && protections.caller,
          ...item.protectedBy.filter((reason) => !told.includes(reason)).map((reason) => protections[reason]),
          Say.head(item),
        ],
        right: [
          !!port && `${server === "running" ? "serving " : server ? "stopped " : ""}:${port}`,
          !!item.lastUsed && Say.ago(item.lastUsed),
        ],
      }
    }),
  )
}

/** The line of each pull request and branch. */
export function starts({ branches, requests }: Starts, width: number): Picker.Row[] {
  const pulls = requests.map(({ number, title }) => ({
    value: `pull ${number}`,
    name: `#${number}`,
    terms: `#${number} ${title}`,
    left: [title],
    right: ["pull request"],
  }))
  const heads = branches.map(({ name, remote, at, directory }) => ({
    value: name,
    name,
    terms: name,
    left: [remote ? "remote" : "local", directory && `checked out in ${Say.nameOf(directory)}`],
    right: [at === null ? "not fetched" : Say.ago(at)],
  }))
  return fit(width, [...pulls, ...heads], 2)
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

type Parts = readonly (string | false | null | undefined)[]

interface Line {
  readonly value: string
  readonly name: string
  readonly terms: string
  readonly left: Parts
  /** Follows `left`. A line that has it gives up `right` before any of `left`. */
  readonly extra?: Parts
  readonly right: Parts
}

/** The names take at most one `share` of the width. */
function fit(width: number, lines: readonly Line[], share = 3): Picker.Row[] {
  const join = (parts: Parts): string => parts.filter(Boolean).join(" · ")
  const names = Math.min(Math.floor(width / share), Math.max(...lines.map((line) => stringWidth(line.name))))
  return lines.map(({ value, name, terms, left, extra, right }) => {
    // Only the rows that are drawn are measured.
    const room = (footer: string): number => width - names - footer.length - 3
    const footer = (): string => (extra && stringWidth(join(left)) >= room(join(right)) ? "" : join(right))
    return {
      value,
      terms,
      get title(): string {
        // Names that start alike, such as a second try's, differ at the end.
        const title = Screen.clip(name, names, "middle")
        return title + " ".repeat(names + 1 - stringWidth(title))
      },
      get description(): string {
        return Screen.clip(join([...left, ...(extra ?? [])]), room(footer()))
      },
      get footer(): string {
        return footer()
      },
    }
  })
}
