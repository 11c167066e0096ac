export * as Notices from "./notices.js"

import { mkdirSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { Journal } from "./journal.js"

// Where a rollback has put work that is no folder of files. `status` repeats a notice for as long as its file exists.

/** Adds one, unless the operation has one of that name. */
export function add(journal: Journal.Info, name: string, text: string): void {
  const file = path.join(Journal.makeFolder(journal), "notices", name)
  if (journal.troubles.some((known) => known.path === file)) return
  mkdirSync(path.dirname(file), { recursive: true })
  writeFileSync(file, `${text}\n`)
  Journal.append(journal, { trouble: `${text} To end this message, delete ${file}.`, path: file })
}

/** Ends all of an operation's notices. */
export function clear(key: Journal.Key): void {
  rmSync(Journal.folder(key, "notices"), { recursive: true, force: true })
}
