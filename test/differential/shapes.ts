import { cpSync } from "node:fs"
import path from "node:path"
import { write } from "../../packages/testkit/index.js"
import type { Builder } from "./builder.js"

export interface Shape {
  /** Makes the repository, and returns its primary checkout. */
  make(b: Builder): string
  /** A program that it needs. */
  program?: string
  /** The oldest git that has it. */
  since?: string
  /** Whether its `post-checkout` hook must have run, so that two empty logs do not pass for the same. */
  hooked?: boolean
  /** The option `spare` must not be used here, though there is no hook. */
  noSpare?: boolean
  /** Where the plugin means to do more than git: the steps by hand that give the same. `add` is `git worktree add`. */
  byHand?(b: Builder, it: { primary: string; directory: string; add(...flags: string[]): void }): void
  /** The words that a create is refused with until the first commit. */
  refusal?: RegExp
}

const hooked = (make: (b: Builder, directory: string) => void): Shape => ({
  hooked: true,
  make(b) {
    const directory = b.repository()
    make(b, directory)
    return directory
  },
})

const withSubmodules: Shape["byHand"] = (b, { directory, add }) => {
  add()
  b.git(directory, "submodule", "--quiet", "update", "--init", "--recursive")
}

export const shapes: Record<string, Shape> = {
  "an ordinary repository": { make: (b) => b.repository() },

  "hooks in .git/hooks": hooked((b, directory) => b.hooks(path.join(directory, ".git/hooks"))),
  "hooks in a tracked folder": hooked((b, directory) => {
    b.hooks(path.join(directory, ".githooks"))
    b.commit(directory)
    b.configure(directory, { "core.hooksPath": ".githooks" })
  }),
  "hooks outside the repository": hooked((b, directory) => {
    const folder = b.folder()
    b.hooks(folder)
    b.configure(directory, { "core.hooksPath": folder })
  }),
  "hooks in an ignored folder, as husky has them": {
    ...hooked((b, directory) => {
      b.hooks(path.join(directory, ".husky/_"))
      write(directory, { ".husky/_/.gitignore": "*" })
      b.configure(directory, { "core.hooksPath": ".husky/_" })
    }),
    byHand(_, { primary, directory, add }) {
      add()
      cpSync(path.join(primary, ".husky"), path.join(directory, ".husky"), { recursive: true })
    },
  },
  "a hook that starts a repository": hooked((b, directory) => {
    b.commit(directory, { ".gitignore": ".env\nnode_modules\n" })
    b.hooks(path.join(directory, ".git/hooks"), "git init -q node_modules/dep")
  }),
  "hooks named in the configuration": {
    since: "2.54",
    ...hooked((b, directory) => {
      const folder = b.folder()
      b.hooks(folder)
      b.configure(directory, { "hook.note.event": "post-checkout", "hook.note.command": `${folder}/post-checkout` })
    }),
  },

  LFS: {
    program: "git-lfs",
    noSpare: true,
    make(b) {
      const directory = b.repository()
      b.git(directory, "lfs", "install", "--local")
      return b.attributes(directory, "filter=lfs diff=lfs merge=lfs -text")
    },
  },
  "git-crypt": {
    program: "git-crypt",
    noSpare: true,
    make(b) {
      const directory = b.repository()
      b.git(directory, "crypt", "init")
      return b.attributes(directory, "filter=git-crypt diff=git-crypt")
    },
    // Git alone fails here, as the new worktree has no key yet.
    byHand(b, { primary, directory, add }) {
      add("--no-checkout")
      const gitdir = b.git(directory, "rev-parse", "--absolute-git-dir")
      cpSync(path.join(primary, ".git/git-crypt"), path.join(gitdir, "git-crypt"), { recursive: true })
      b.git(directory, "reset", "--quiet", "--hard")
    },
  },
  "a clean filter that drops lines": {
    noSpare: true,
    make: (b) => b.attributes(b.configure(b.repository(), { "filter.strip.clean": "sed /^output/d" }), "filter=strip"),
  },
  autocrlf: { make: (b) => b.clone(b.repository(), "--config", "core.autocrlf=true") },

  "a sparse checkout": { noSpare: true, make: (b) => sparse(b, b.repository()) },
  "a sparse index": { noSpare: true, make: (b) => sparse(b, b.repository(), "--sparse-index") },
  "a partial clone": { make: (b) => b.clone(b.repository(), "--filter=blob:none") },
  "a sparse partial clone": {
    noSpare: true,
    make: (b) => sparse(b, b.clone(b.repository(), "--filter=blob:none", "--sparse")),
  },
  "a shallow clone": { make: (b) => b.clone(b.repository(), "--depth=1") },

  "SHA-256": { make: (b) => b.repository("--object-format=sha256") },
  reftables: { since: "2.45", make: (b) => b.repository("--ref-format=reftable") },
  "relative worktree paths": {
    since: "2.48",
    // Git would add the last two by itself with the first worktree.
    make: (b) =>
      b.configure(b.repository(), {
        "worktree.useRelativePaths": "true",
        "core.repositoryFormatVersion": "1",
        "extensions.relativeWorktrees": "true",
      }),
  },

  "a bare repo.git": { make: (b) => b.bare("repo.git") },
  "a bare .git": { make: (b) => b.bare(".git") },
  "a .bare that a .git file names": {
    make(b) {
      const directory = b.bare(".bare")
      write(path.dirname(directory), { ".git": "gitdir: ./.bare\n" })
      return directory
    },
  },
  "a separate git directory": { make: (b) => b.repository(`--separate-git-dir=${b.folder()}/store`) },

  "a project that is a submodule": { make: (b) => path.join(b.submodule(b.repository()), "lib") },
  "nested submodules": {
    make: (b) => b.submodule(b.repository(), b.submodule(b.repository())),
    byHand: withSubmodules,
  },
  "extensions.submodulePathConfig": {
    since: "2.56",
    make: (b) =>
      b.submodule(
        b.configure(b.repository(), { "core.repositoryFormatVersion": "1", "extensions.submodulePathConfig": "true" }),
      ),
    // `git submodule update` would take over the primary checkout's copy.
    byHand(b, { primary, directory, add }) {
      add()
      b.git(directory, "clone", "--quiet", path.join(primary, "lib"), "lib")
      b.git(path.join(directory, "lib"), "switch", "--quiet", "--detach")
    },
  },

  "several remotes": {
    make(b) {
      const origin = b.repository()
      const [directory, fork] = [b.clone(origin), b.clone(origin)]
      b.commit(fork, { "fork.txt": "only in the fork\n" })
      for (const name of ["fork", "upstream"]) b.git(directory, "remote", "add", "--fetch", name, fork)
      return directory
    },
  },
  "a default branch that is not main": {
    make(b) {
      const origin = b.repository("--initial-branch=trunk")
      const directory = b.clone(origin)
      b.git(directory, "branch", "main", "HEAD~")
      return directory
    },
  },
  "a shared group": { noSpare: true, make: (b) => b.repository("--shared=group") },
  "no commit yet": { make: (b) => b.init(), refusal: /commit/i },
}

function sparse(b: Builder, directory: string, ...flags: string[]) {
  b.git(directory, "sparse-checkout", "set", "--cone", ...flags, "src")
  return directory
}
