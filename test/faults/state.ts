import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs"
import path from "node:path"

// All that a person could notice of the repositories on a disk. Nothing here knows about an operation.

/** A value for each file, ref, index entry and so on, by a name that says which. */
export type State = Map<string, string>

/** What a git directory holds of HEAD, the list of worktrees, and a merge or the like that is under way. */
const noted =
  /^(HEAD|gitdir|commondir|locked|MERGE_(HEAD|MSG|MODE|AUTOSTASH)|SQUASH_MSG|(CHERRY_PICK|REVERT|REBASE)_HEAD|(rebase-\w+|sequencer)\/.*)$/
const refFiles = /^(HEAD|packed-refs|refs\/(?!opencode\/).*|reftable\/.*)$/

const list = (folder: string) => readdirSync(folder, { withFileTypes: true })
const bytes = (file: string) => readFileSync(file, "latin1")
const isGitDirectory = (names: string[]) =>
  names.includes("HEAD") && (names.includes("objects") || names.includes("commondir"))

/** Reads all under `root`, but for the file `skip`. Even an empty folder counts in `parent`, where worktrees go. */
export function read(root: string, { parent, skip }: { parent: string; skip: string }): State {
  const state: State = new Map()
  const note = (file: string, value: string) => state.set(path.relative(root, file), value)

  function folder(at: string) {
    const items = list(at)
    if (isGitDirectory(items.map((item) => item.name))) return gitDirectory(at)
    for (const item of items) {
      const file = path.join(at, item.name)
      if (at === parent) note(`${file} (entry)`, "there")
      if (item.isDirectory()) folder(file)
      else if (item.isSymbolicLink()) note(file, `-> ${readlinkSync(file)}`)
      else if (file !== skip) note(file, `${(lstatSync(file).mode & 0o777).toString(8)} ${bytes(file)}`)
    }
  }

  function gitDirectory(gitdir: string) {
    const refs: string[] = []
    const visit = (under: string) => {
      for (const item of list(path.join(gitdir, under))) {
        const [name, file] = [under + item.name, path.join(gitdir, under, item.name)]
        if (name === "opencode-worktree") continue
        if (under === "worktrees/") note(`${file} (entry)`, "there")
        if (item.isDirectory()) {
          if (/^(worktrees|modules)\//.test(name) && isGitDirectory(readdirSync(file))) gitDirectory(file)
          else if (!/^objects\/\w\w$/.test(name)) visit(`${name}/`)
        } else if (name.endsWith(".lock")) note(file, "a lock")
        else {
          if (noted.test(name)) note(file, bytes(file))
          if (refFiles.test(name)) refs.push(name, bytes(file))
          if (name === "index")
            for (const line of git(gitdir, bytes(file), "ls-files", "--stage", "-v"))
              note(`${file} (${line.split("\t")[1]}, stage ${line.split(/\s/)[3]})`, line.split("\t")[0])
        }
      }
    }
    visit("")
    const key = refs.join("\0")
    if (refs.some((name) => name.startsWith("reftable/")))
      note(`${gitdir} (HEAD)`, git(gitdir, key, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD").join(" "))
    if (state.has(path.relative(root, path.join(gitdir, "commondir")))) return
    for (const line of git(gitdir, key, "for-each-ref", "--format=%(refname)\t%(objectname) %(objecttype) %(symref)"))
      if (!line.startsWith("refs/opencode/")) note(`${gitdir} (${line.split("\t")[0]})`, line.split("\t")[1] ?? "")
  }

  folder(root)
  return state
}

const answers = new Map<string, string[]>()

/** Git's lines, asked for only once for the same `source`, which is the bytes that git reads them from. */
function git(gitdir: string, source: string, ...args: string[]) {
  const key = `${gitdir} ${args[0]} ${Bun.hash(source)}`
  if (answers.has(key)) return answers.get(key)
  const command = ["git", "--git-dir", gitdir, "--work-tree", gitdir, ...args]
  const { success, stdout, stderr } = Bun.spawnSync(command, { cwd: gitdir, env: process.env })
  if (!success) return [`unreadable\t${stderr.toString().trim()}`]
  answers.set(key, stdout.toString().split("\n").filter(Boolean))
  return answers.get(key)
}

/** A line for each difference. */
export function differences(wanted: State, found: State, mayBeMissing?: RegExp) {
  const show = (value?: string) => (value === undefined ? "nothing" : JSON.stringify(value.slice(0, 60)))
  return [...new Set([...wanted.keys(), ...found.keys()])]
    .filter((name) => wanted.get(name) !== found.get(name) && (found.has(name) || !mayBeMissing?.test(name)))
    .map((name) => `${name}: ${show(found.get(name))}, not ${show(wanted.get(name))}`)
}

/** Differs after any write under `root`. */
export function fingerprint(root: string) {
  const lines = readdirSync(root, { recursive: true }).map((name) => {
    const stats = lstatSync(path.join(root, name), { throwIfNoEntry: false })
    return `${name} ${stats?.mode} ${stats?.isFile() && [stats.size, stats.mtimeMs]}`
  })
  return Bun.hash(lines.toSorted().join("\n"))
}
