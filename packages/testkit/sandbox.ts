import { execFileSync } from "node:child_process"
import { randomUUID } from "node:crypto"
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"

/** Files by relative path. */
export type Files = Readonly<Record<string, string | Uint8Array>>

/** Writes files under a directory, making the folders they need. */
export function write(directory: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(directory, name)), { recursive: true })
    writeFileSync(path.join(directory, name), content)
  }
}

/** A temporary home directory, so that neither OpenCode nor git reads or changes the user's own. */
export class Sandbox {
  readonly root: string = realpathSync.native(mkdtempSync(path.join(tmpdir(), "opencode-test-")))
  readonly env: NodeJS.ProcessEnv

  constructor() {
    const home = this.folder("home")
    // `BUN_JSC_` variables only tune the JavaScript engine, so they pass.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(GIT_|OPENCODE_|XDG_|npm_|BUN_(?!JSC_))|_API_KEY$/.test(name),
    )
    const disabled = ["MODELS_FETCH", "AUTOUPDATE", "FREE_MODELS", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]
    // Reading the built-in catalogue of models is most of the time that a server takes to load its first project.
    write(home, { "models.json": "{}" })
    this.env = {
      ...Object.fromEntries(inherited),
      ...Object.fromEntries(
        ["CONFIG", "DATA", "STATE", "CACHE"].map((kind) => [`XDG_${kind}_HOME`, path.join(home, kind.toLowerCase())]),
      ),
      ...Object.fromEntries(disabled.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
      OPENCODE_MODELS_PATH: path.join(home, "models.json"),
      HOME: home,
      USERPROFILE: home,
      GIT_CONFIG_NOSYSTEM: "1",
      npm_config_offline: "true",
    }
  }

  /** Makes a new, empty folder. */
  folder(prefix: string): string {
    return mkdtempSync(path.join(this.root, `${prefix}-`))
  }

  /** Runs real git as a test user, and returns its output without the last newline. */
  git(directory: string, ...args: string[]): string {
    const settings = ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always", "gc.auto=0"]
    return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
      cwd: directory,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: Infinity,
    }).trimEnd()
  }

  /** Writes files, commits everything, and returns the commit. */
  commit(directory: string, files: Files): string {
    write(directory, files)
    this.git(directory, "add", "--all")
    // OpenCode tells projects apart by their first commit, so no two may be the same.
    this.git(directory, "commit", "--quiet", "--allow-empty", "--message", randomUUID())
    return this.git(directory, "rev-parse", "HEAD")
  }

  /** Makes a repository with one commit on `main`. */
  repository(files: Files): string {
    const directory = this.folder("repo")
    this.git(directory, "init", "--quiet", "--initial-branch=main")
    this.commit(directory, files)
    return directory
  }

  /** Deletes it all. */
  remove(): void {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 })
  }
}
