import { chmodSync, symlinkSync } from "node:fs"
import path from "node:path"
import { configuration, type Sandbox, write } from "../../packages/testkit/index.js"

const edited = ["committed", "staged", "unstaged", "deleted"]

/** What shapes make repositories with. Each repository has the same files, and the corpus edits those in `src`. */
export function builder(sandbox: Sandbox, options: object) {
  const b = {
    git: (directory: string, ...args: string[]) => sandbox.git(directory, ...args),
    commit: (directory: string, files = {}) => sandbox.commit(directory, files),
    folder: () => sandbox.folder("shape"),
    /** Where hooks note that they ran. */
    log: path.join(sandbox.folder("hooks"), "log"),

    /** A repository with its files written but not committed. `flags` go to `git init`. */
    init(...flags: string[]) {
      const directory = b.folder()
      b.git(directory, "init", "--quiet", "--initial-branch=main", ...flags)
      write(directory, {
        ...Object.fromEntries(edited.map((name) => [`src/${name}.txt`, `${name}\n`])),
        "opencode.json": configuration(2, { options }),
        ".gitignore": ".env\n",
        "docs/guide.md": "# Guide\n",
        "run.sh": "#!/bin/sh\n",
      })
      chmodSync(path.join(directory, "run.sh"), 0o755)
      symlinkSync("run.sh", path.join(directory, "link"))
      return directory
    },

    /** The same with two commits, so that a clone can lack some history. */
    repository(...flags: string[]) {
      const directory = b.init(...flags)
      b.commit(directory)
      b.commit(directory, { "docs/guide.md": "# Guide\n\nRevised.\n" })
      return directory
    },

    /** A clone, by URL since git ignores `--depth` and `--filter` for a path. */
    clone(origin: string, ...flags: string[]) {
      const directory = b.folder()
      b.git(origin, "config", "uploadpack.allowFilter", "true")
      b.git(directory, "clone", "--quiet", ...flags, `file://${origin}`, ".")
      return directory
    },

    configure(directory: string, settings: Record<string, string>) {
      for (const [key, value] of Object.entries(settings)) b.git(directory, "config", key, value)
      return directory
    },

    /** Commits attributes for the files that the corpus edits, and stores those files accordingly. */
    attributes(directory: string, attributes: string) {
      write(directory, { ".gitattributes": `src/*.txt ${attributes}\n` })
      b.git(directory, "add", "--renormalize", ".")
      b.commit(directory)
      return directory
    },

    /** Writes hooks that note how they were called, and then run `script`. */
    hooks(folder: string, script = "") {
      const seen = "${0##*/} $* in $PWD with $GIT_DIR,$GIT_WORK_TREE,$GIT_COMMON_DIR,$GIT_INDEX_FILE"
      for (const name of ["post-checkout", "pre-commit", "reference-transaction"]) {
        write(folder, {
          [name]: `#!/bin/sh\necho "${seen}" >> "${b.log}"\n${name === "post-checkout" ? script : ""}\n`,
        })
        chmodSync(path.join(folder, name), 0o755)
      }
    },

    /** Adds `origin` as the submodule `lib`, with its own submodules checked out. */
    submodule(directory: string, origin = b.repository()) {
      b.git(directory, "submodule", "--quiet", "add", origin, "lib")
      b.git(directory, "submodule", "--quiet", "update", "--init", "--recursive")
      b.commit(directory)
      return directory
    },

    /** A bare repository called `name` with the checkout `main` beside it, which is returned. */
    bare(name: string) {
      const top = b.folder()
      b.git(top, "clone", "--quiet", "--bare", b.repository(), name)
      b.git(path.join(top, name), "worktree", "add", "--quiet", path.join(top, "main"), "main")
      return path.join(top, "main")
    },
  }
  return b
}

export type Builder = ReturnType<typeof builder>
