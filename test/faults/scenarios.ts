import { appendFileSync, chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { write } from "../../packages/testkit/sandbox.js"
import type { Builder } from "../differential/builder.js"
import type { Shape } from "../differential/shapes.js"
import { type Call, open, type Place } from "./engine.js"

// The repositories, the work in them, and the calls that are swept. Files are in `src`, which sparse shapes have too.

export interface Operation {
  call(directory: string, earlier?): Call
  /** An operation that runs first. `call` gets its answer. */
  after?: string
  /** More edits, which the other operations would refuse. */
  edit?(b: Builder, place: Place & { directory: string }): void
  /** The user's commands, as options. */
  commands?: object
  /** The only shapes that it is swept over. */
  shapes?: string[]
  /** Whether a refusal that changes nothing is right too, on the ordinary repository or on its own shapes. */
  mayRefuse?: boolean
  undoable?: boolean
  /** A call whose result is also allowed, if the answer says that the worktree stays. */
  staying?(directory: string): Call
}

export const ORDINARY = "an ordinary repository"
export const FILTERED = "a clean filter that drops lines"

const land = (mode: string): Operation => ({
  call: (directory) => ["land", { directory, mode, message: "Land" }],
  staying: (directory) => ["land", { directory, mode, message: "Land", remove: false }],
})
const deep: Operation["edit"] = (b, { directory }) => editSubmodules(b, directory)
const main: Record<string, Operation> = {
  remove: { edit: deep, call: (directory) => ["remove", { directory, force: true }] },
  reset: { edit: deep, call: (directory) => ["reset", { directory }] },
  switch: { call: (directory) => ["switch", { directory, branch: "other" }] },
  update: { call: (directory) => ["update", { directory }] },
  land: land("squash"),
  handoff: { call: (directory) => ["handoff", { directory }] },
}

/** The operation has to write over a file with an edit that git does not see. */
const overUnseen = (name: string, checkout: "primary" | "directory", file: string): Operation => ({
  ...main[name],
  shapes: [FILTERED, "autocrlf"],
  mayRefuse: true,
  edit(_, place) {
    const at = path.join(place[checkout], "src", file)
    const text = readFileSync(at, "utf8")
    const filtered = existsSync(path.join(place.primary, ".gitattributes"))
    const endings = text.includes("\r") ? text.replaceAll("\r", "") : text.replaceAll("\n", "\r\n")
    writeFileSync(at, filtered ? `${text}output that only this file has\n` : endings)
  },
})

/** An update that opens a conflict, in a commit or in an uncommitted change. */
const conflicting = (committed: boolean): Operation => ({
  call: (directory) => ["update", { directory, resolve: true }],
  shapes: [ORDINARY],
  edit(b, { directory }) {
    write(directory, { "src/base.txt": "the worktree's\n" })
    if (!committed) return
    // No merge begins over staged changes, so those are committed too.
    b.git(directory, "add", "src/base.txt")
    b.git(directory, "commit", "--quiet", "--message", "Conflict")
  },
})

/** Commands that change nothing, so that any difference comes from how the changes are guarded from them. */
const guarded = { commands: { setup: "true", check: "true", teardown: "true" }, shapes: [ORDINARY] }

const undoable: Record<string, Operation> = {
  ...main,
  "land-rebase": { ...land("rebase"), shapes: [ORDINARY, FILTERED] },
  "land-merge": { ...land("merge"), shapes: [ORDINARY, FILTERED] },
  rename: { call: (directory) => ["rename", { directory, branch: "renamed" }], shapes: [ORDINARY] },
  carry: { call: (directory) => ["carry", { directory }], shapes: [ORDINARY, FILTERED] },
  "update-resolve": conflicting(false),
  "update-merge": conflicting(true),
  "land-commands": { ...main.land, ...guarded },
  "remove-commands": { ...main.remove, ...guarded },
  "update-unseen": overUnseen("update", "directory", "base.txt"),
  "switch-unseen": overUnseen("switch", "directory", "other.txt"),
  "land-unseen": overUnseen("land", "primary", "committed.txt"),
  "handoff-unseen": overUnseen("handoff", "primary", "committed.txt"),
}

const restore: Operation = { after: "remove", edit: deep, call: (_, { snapshot }) => ["restore", { id: snapshot }] }

export const operations: Record<string, Operation> = {
  create: { call: () => ["create", { name: "second" }] },
  "create-move": { call: () => ["create", { name: "second", changes: "move" }], shapes: [ORDINARY, FILTERED] },
  "create-commands": { call: () => ["create", { name: "second", changes: "move" }], ...guarded },
  restore,
  "restore-commands": { ...restore, ...guarded },
  ...Object.fromEntries(Object.entries(undoable).map(([name, operation]) => [name, { ...operation, undoable: true }])),
  ...Object.fromEntries(
    Object.entries(main).map(([after, { edit }]) => [
      `undo-${after}`,
      { after, edit, call: (_, { operation }) => ["undo", { id: operation }] },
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

  // In a linked worktree a hook gets GIT_DIR, and one that runs `git init` then makes the repository bare.
  const quietly = (...args: string[]) =>
    b.git(directory, "-c", "core.hooksPath=/dev/null", "switch", "--quiet", ...args)
  quietly("--create", "other")
  b.commit(directory, { "src/other.txt": "changed\n", "src/only-other.txt": "new\n" })
  quietly("-")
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
function editSubmodules(b: Builder, directory: string) {
  const lib = path.join(directory, "lib")
  if (!existsSync(path.join(lib, ".git"))) return
  editSubmodules(b, lib)
  edit(b, lib)
}
