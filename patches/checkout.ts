import { spawnSync } from "node:child_process"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { messageOf } from "../packages/engine/error.js"
import { Git } from "../packages/engine/git/git.js"
import { Runner } from "../packages/engine/process/runner.js"
import { Paths } from "../packages/engine/system/paths.js"
import type { Commit } from "./series.js"
import { Refusal } from "./source.js"

/** The branch that the series is made on. Upstream wants short names without slashes. */
export const BRANCH = "worktree-lifecycle"

/** A clean OpenCode 2 checkout. Files are read from its HEAD, and nothing in it changes before `switchTo`. */
export class Checkout {
  readonly base: string

  constructor(readonly directory: string) {
    const root = Paths.isDirectory(directory) ? this.ask(["rev-parse", "--show-toplevel"])?.trim() : undefined
    if (!root || !Paths.same(Paths.real(root), Paths.real(directory)))
      throw new Refusal(`${directory} is not the root of a git checkout`)
    const service = "packages/core/src/worktree.ts"
    if (!this.read(service)?.includes("@opencode/Worktree"))
      throw new Refusal(`${service} is missing or has no @opencode/Worktree service: this is not OpenCode 2`)
    const dirty = Git.split(this.git(["status", "--porcelain", "-z", "--untracked-files=normal", "--no-renames"]))
    if (dirty.length > 0)
      throw new Refusal(`${dirty.map((line) => line.slice(3)).join(", ")}: uncommitted changes; commit or stash them`)
    // Fails, in git's words, where there is no name to commit under.
    for (const who of ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"]) this.git(["var", who])
    this.base = this.git(["rev-parse", "HEAD"]).trim()
  }

  read(file: string): string | undefined {
    return this.ask(["cat-file", "blob", `HEAD:${file}`])
  }

  hasBranch(): boolean {
    return this.ask(["rev-parse", "--quiet", "--verify", `refs/heads/${BRANCH}`]) !== undefined
  }

  /** Makes the commits through an index of its own, and returns the last. */
  commit(commits: readonly Commit[]): string {
    const scratch = mkdtempSync(path.join(tmpdir(), "opencode-patches-"))
    using _ = { [Symbol.dispose]: () => rmSync(scratch, { recursive: true }) }
    const git = (args: readonly string[], input?: string): string =>
      this.git(args, input, path.join(scratch, "index")).trim()
    git(["read-tree", this.base])
    return commits.reduce((parent, commit) => {
      for (const [file, text] of commit.files)
        git(["update-index", "--add", "--cacheinfo", "100644", git(["hash-object", "-w", "--stdin"], text), file])
      return git(["commit-tree", "-p", parent, git(["write-tree"])], commit.message)
    }, this.base)
  }

  /** Writes one file for each commit up to `tip`. The flags override settings that would keep `git am` from reading them. */
  formatPatch(tip: string, out: string): string[] {
    const flags = ["--no-cover-letter", "--no-base", "--src-prefix=a/", "--dst-prefix=b/", "--output-directory", out]
    return Git.split(this.git(["format-patch", ...flags, `${this.base}..${tip}`]), "\n")
  }

  /** Makes the branch and switches to it. Returns the complaints of a `post-checkout` hook, which runs once that is done. */
  switchTo(tip: string): string[] {
    try {
      this.git(["switch", "--quiet", "--no-overwrite-ignore", "--create", BRANCH, tip])
      return []
    } catch (error) {
      if (this.ask(["rev-parse", "HEAD"])?.trim() !== tip) throw error
      return [`The post-checkout hook failed afterwards (${messageOf(error)})`]
    }
  }

  private ask(args: readonly string[]): string | undefined {
    const result = spawnSync("git", args, {
      cwd: this.directory,
      env: Runner.environment(),
      encoding: "utf8",
      maxBuffer: Infinity,
    })
    return result.status === 0 ? result.stdout : undefined
  }

  private git(args: readonly string[], input?: string, index?: string): string {
    const env = { ...Runner.environment(), GIT_OPTIONAL_LOCKS: "0", ...(index && { GIT_INDEX_FILE: index }) }
    const result = spawnSync("git", args, { cwd: this.directory, env, input, encoding: "utf8", maxBuffer: Infinity })
    if (result.status !== 0)
      throw new Refusal(`git ${args[0]} failed: ${result.stderr?.trim() || result.error?.message}`)
    return result.stdout
  }
}
