import { afterAll, beforeAll, describe, test } from "bun:test"
import { execFileSync, spawnSync } from "node:child_process"
import path from "node:path"
import { lifecycle, Sandbox, write } from "../../packages/testkit/index.js"
import { read } from "../support/suite.js"

/** Each release's commit. A line here puts a release through every test in this folder. */
const releases = {
  "0.1.0": "1c257301807df00f50ddf1fb6caea8e8fafb0929",
  "0.2.0": "0697d519fb11dcc0648564b31f6757e11fcbce2b",
}

/** The file with the types of one of a package's export paths. */
export function sourceOf(root: string, name: string) {
  const target = JSON.parse(read(root, "package.json")).exports[name]
  return path.join(root, target.types ?? target)
}

/** Declares the tests once for each release. Its files are there by the time their own `beforeAll` runs. */
export function eachRelease(subject: string, tests) {
  for (const [version, commit] of Object.entries(releases)) {
    const title = `${subject} of ${version}`
    const present = spawnSync("git", ["cat-file", "-e", `${commit}^{commit}`], { cwd: lifecycle }).status === 0
    if (!present && !process.env.REQUIRE_RELEASES) {
      console.warn(`Skipped the compatibility tests for ${title}: this copy's git history lacks that release.`)
      test.skip(title, () => {})
      continue
    }
    describe(title, () => {
      const release = new Release(version)
      beforeAll(() => {
        if (!present) throw new Error(`${version} (${commit}) is not in this copy's git history. Use a full clone.`)
        release.install(commit)
      })
      tests(release)
      afterAll(() => release.remove())
    })
  }
}

class Release {
  directory
  exports
  #sandbox

  constructor(readonly version: string) {}

  /** Outside this repository and from its own lockfile, so that it cannot borrow today's dependencies. */
  install(commit: string) {
    this.#sandbox = new Sandbox()
    this.directory = this.#sandbox.folder("release")
    const archive = path.join(this.#sandbox.root, "release.tar")
    const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, stdio: "pipe" })
    run(lifecycle, "git", "archive", "--output", archive, commit)
    run(this.directory, "tar", "-xf", archive)
    run(this.directory, process.execPath, "install", "--frozen-lockfile", "--production", "--ignore-scripts")
    this.exports = JSON.parse(read(this.directory, "package.json")).exports
  }

  entry(name: string) {
    return sourceOf(this.directory, name)
  }

  /** Writes a plugin, and returns its folder. */
  plugin(source: string) {
    const folder = this.#sandbox.folder("plugin")
    write(folder, { "index.ts": source, "package.json": '{ "type": "module", "main": "index.ts" }' })
    return folder
  }

  /** The probe's plugin as this release had it, since today's registers hooks that its SDK does not know. */
  probe(probe) {
    return probe.plugin(this.#sandbox, "probe", this.directory)
  }

  remove() {
    this.#sandbox?.remove()
  }
}
