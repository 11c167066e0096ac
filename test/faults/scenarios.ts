import { appendFileSync, chmodSync, existsSync, rmSync } from "node:fs"
import path from "node:path"
import { write } from "../../packages/testkit/sandbox.js"
import type { Builder } from "../differential/builder.js"
import type { Shape } from "../differential/shapes.js"
import { type Call, open } from "./engine.js"

// The repositories, the work in them, and the calls that are swept. Files are in `src`, which sparse shapes have too.

export interface Operation {
  call(directory: string, earlier?): Call
  /** An operation that runs first. `call` gets its answer. */
  after?: string
  /** Whether the worktree's submodules have work too, which the others would refuse. */
  deep?: boolean
  /** A call whose result is also allowed, if the answer says that the worktree stays. */
  staying?(directory: string): Call
}

const land = (directory: string, remove: boolean): Call => ["land", { directory, message: "Land", remove }]
const undoable: Record<string, Operation> = {
  remove: { deep: true, call: (directory) => ["remove", { directory, force: true }] },
  reset: { deep: true, call: (directory) => ["reset", { directory }] },
  switch: { call: (directory) => ["switch", { directory, branch: "other" }] },
  update: { call: (directory) => ["update", { directory }] },
  land: { call: (directory) => land(directory, true), staying: (directory) => land(directory, false) },
  handoff: { call: (directory) => ["handoff", { directory }] },
}

export const operations: Record<string, Operation> = {
  create: { call: () => ["create", { name: "second" }] },
  restore: { after: "remove", deep: true, call: (_, { snapshot }) => ["restore", { id: snapshot }] },
  ...undoable,
  ...Object.fromEntries(
    Object.entries(undoable).map(([after, { deep }]) => [
      `undo-${after}`,
      { after, deep, call: (_, { operation }) => ["undo", { id: operation }] },
    ]),
  ),
}

const lines = (first: string, last: string) => `${first}\n2\n3\n4\n5\n6\n7\n8\n${last}\n`

// Git cannot give these bytes back where a filter drops the last line, or the line endings are converted.
function append(directory: string, text: string, ...names: string[]) {
  for (const name of names) appendFileSync(path.join(directory, "src", name), `${text}\r\nmore\noutput ${text}\n`)
}

function replace(directory: string, old: string, files: Record<string, string>) {
  rmSync(path.join(directory, old), { recursive: true })
  write(directory, files)
}

/** Makes a repository with a worktree, work in both checkouts, and a base that has moved on. */
export async function build(b: Builder, shape: Shape) {
  const primary = shape.make(b)
  const parent = b.folder()
  const names = ["mine.txt", "base.txt", "other.txt", "file", "folder/inner", "base-file"]
  b.commit(primary, {
    ...Object.fromEntries(names.map((name) => [`src/${name}`, `${name}\n`])),
    "src/both.md": lines("1", "9"),
    ".gitignore": ".env\nnode_modules\n",
  })
  await using engine = await open({ primary, parent })
  const { directory } = await engine.call("create", { name: "task" })

  b.git(directory, "switch", "--quiet", "--create", "other")
  b.commit(directory, { "src/other.txt": "changed\n", "src/only-other.txt": "new\n" })
  b.git(directory, "switch", "--quiet", "-")
  replace(directory, "src/file", { "src/file/inner": "now a folder\n" })
  b.commit(directory)
  edit(b, directory)
  replace(directory, "src/folder", { "src/folder": "now a file\n" })
  write(directory, { "src/both.md": lines("1", "the worktree's"), "node_modules/made/index.js": "disposable\n" })

  replace(primary, "src/base-file", { "src/base-file/inner": "now a folder\n" })
  b.commit(primary, { "src/base.txt": "moved on\n", "src/both.md": lines("the base's", "9") })
  append(primary, "staged", "mine.txt")
  b.git(primary, "add", "src")
  append(primary, "not staged", "mine.txt", "notes.txt")
  write(primary, { ".env": "the primary checkout's\n" })
  return { primary, parent, directory }
}

function edit(b: Builder, directory: string) {
  append(directory, "committed", "committed.txt")
  b.git(directory, "commit", "--quiet", "--all", "--message", "Work")
  append(directory, "staged", "staged.txt", "added.txt")
  b.git(directory, "add", "src")
  append(directory, "not staged", "staged.txt", "unstaged.txt", "untracked.txt")
  rmSync(path.join(directory, "src/deleted.txt"))
  chmodSync(path.join(directory, "run.sh"), 0o644)
  write(directory, { ".env": "ignored\n" })
}

/** Does work in the submodules of a checkout, innermost first. */
export function editSubmodules(b: Builder, directory: string) {
  const lib = path.join(directory, "lib")
  if (!existsSync(path.join(lib, ".git"))) return
  editSubmodules(b, lib)
  edit(b, lib)
}
