import { existsSync, readdirSync, readFileSync } from "node:fs"
import path from "node:path"
import { formatEdit } from "./format.js"
import { type Edit, edited, Refusal } from "./source.js"

/** What a commit's `edits.ts` exports. */
export interface Definition {
  readonly edits: Readonly<Record<string, Edit>>
}

/** One commit, worked out in memory. */
export interface Commit {
  readonly message: string
  /** The new text of each file that it adds or changes. */
  readonly files: ReadonlyMap<string, string>
}

const TESTS = "packages/core/test/worktree.test.ts"

/** The commits' folders, in order. */
export const folders: readonly string[] = readdirSync(import.meta.dir)
  .filter((name) => /^\d-/.test(name))
  .toSorted()
  .map((name) => path.join(import.meta.dir, name))

/** Works out the first `count` commits on top of the files that `read` gives. It writes nothing. */
export async function build(read: (file: string) => string | undefined, count: number): Promise<Commit[]> {
  const commits: Commit[] = []
  const current = (file: string): string | undefined =>
    commits.findLast((commit) => commit.files.has(file))?.files.get(file) ?? read(file)
  for (const folder of folders.slice(0, count)) {
    const definition: Definition = (await import(path.join(folder, "edits.ts"))).default
    const files = new Map(added(folder))
    for (const file of files.keys())
      if (current(file) !== undefined) throw new Refusal(`${file} already exists: the series has been applied here`)

    const cases = readFileSync(path.join(folder, "tests.ts"), "utf8")
    const tests: Edit = (file) => {
      definition.edits[TESTS]?.(file)
      file.call("describe", "Worktree").first("statement_block").append(`\n\n${cases.trimEnd()}`)
    }
    for (const [file, edit] of Object.entries({ ...definition.edits, [TESTS]: tests })) {
      const before = current(file)
      if (before === undefined) throw new Refusal(`${file} is missing`)
      files.set(file, await formatEdit(file, before, edited(file, before, edit)))
    }
    commits.push({ message: readFileSync(path.join(folder, "message.md"), "utf8"), files })
  }
  return commits
}

function added(folder: string): [string, string][] {
  const root = path.join(folder, "files")
  const own = existsSync(root) ? Array.from(new Bun.Glob("**/*").scanSync(root)) : []
  return own.map((name) => [name.replaceAll(path.sep, "/"), readFileSync(path.join(root, name), "utf8")])
}
