import { appendFileSync } from "node:fs"
import path from "node:path"
import { write } from "../../packages/testkit/index.js"

export const lines = (...changes) => {
  const all = Array.from({ length: 20 }, (_, index) => `line ${index}\n`)
  for (const [index, text] of changes) all[index] = `${text}\n`
  return all.join("")
}
export const base = { "a.txt": lines(), "b.txt": lines(), ".gitignore": ".env\nnode_modules/\n" }

/** Gives a repository the identity that the server commits with. */
export function identify(project) {
  appendFileSync(path.join(project.directory, ".git/config"), "[user]\nname = Owner\nemail = owner@example.com\n")
  return project
}

/** A project to land in. */
export const landable = async (t, options = {}) => identify(await t.another({ files: base, options }))

/** A worktree with one commit for each set of files. The commits are named after the files. */
export async function task(project, name, ...commits) {
  const directory = await project.create(name)
  const git = (...args) => project.git("-C", directory, ...args)
  for (const files of commits) {
    write(directory, files)
    git("add", "--all")
    git("commit", "--quiet", "-m", `Change ${Object.keys(files)}`)
  }
  return directory
}
