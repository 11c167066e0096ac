import { Effect } from "effect"
import path from "node:path"
import { type LifecycleError, refuse } from "../error.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Entry } from "./entry.js"
import { Git } from "./git.js"

type Asked<A> = Effect.Effect<A, LifecycleError>

/** What a checkout has checked out. */
export interface Head {
  /** Null for a detached HEAD. */
  readonly branch: string | null
  /** Null on a branch that has no commit yet. */
  readonly head: string | null
}

/** What git keeps in a checkout's git directory while a merge, rebase, cherry-pick or revert is under way. */
export const unfinished = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer"]

/** A folder of files and its git directory. Git is told both at each call, so no setting can lead it to other files. */
export class Checkout {
  #settings: ReadonlyMap<string, string> | undefined

  /** Without a `root`, it serves for what needs no files, as when those are gone. */
  constructor(
    readonly gitdir: string,
    readonly root: string = gitdir,
  ) {}

  /** The checkout whose root is a directory, if there is one. */
  static at(root: string): Checkout | undefined {
    const gitdir = Entry.gitdir(root)
    return gitdir && Paths.exists(path.join(gitdir, "HEAD")) ? new Checkout(gitdir, root) : undefined
  }

  /** The same for a checkout that is to be changed. There the user's own git, and so their hooks, must see these files. */
  static open(root: string): Asked<Checkout> {
    return Effect.gen(function* () {
      const checkout = Checkout.at(root)
      if (!checkout) return yield* refuse("unknown", `${root} is not a git checkout.`)
      if (!(yield* checkout.settings()).has("core.worktree")) return checkout
      const seen = Paths.real((yield* Git.ask(root, ["rev-parse", "--show-toplevel"])) ?? root)
      if (Paths.same(seen, Paths.real(root))) return checkout
      return yield* refuse(
        "invalid",
        `Git's setting core.worktree would make it overwrite the files in ${seen}. ` +
          "Only the primary checkout's config.worktree should have that setting; see `git help worktree`.",
      )
    })
  }

  /** Runs git, and returns all its output. */
  raw(args: readonly string[], options?: Git.Options): Asked<string> {
    return Git.run(this.root, this.#aim(args), options)
  }

  /** The same without the last newline. */
  git(args: readonly string[], options?: Git.Options): Asked<string> {
    return Effect.map(this.raw(args, options), (output) => output.replace(/\n$/, ""))
  }

  /** Asks a question that git answers "no" to with exit code 1. */
  ask(args: readonly string[], options?: Git.Options): Asked<string | undefined> {
    return Git.ask(this.root, this.#aim(args), options)
  }

  /** Runs git, whatever its exit code. */
  exec(args: readonly string[], options?: Git.Options): Asked<Git.Result> {
    return Git.exec(this.root, this.#aim(args), options)
  }

  /** Runs git with `-z`, and returns its records in the form of `Bytes`. */
  list(args: readonly string[], options?: Git.Options): Asked<string[]> {
    return Effect.map(this.raw(args, { encoding: "latin1", ...options }), (all) => Git.split(all))
  }

  /** Those of some paths that its rules ignore, whether or not they are tracked. */
  ignored(names: readonly string[]): Asked<string[]> {
    const asked = this.ask(
      ["check-ignore", "--no-index", "-z", "--stdin"],
      Bytes.input(names.map((name) => `./${name}`)),
    )
    return Effect.map(asked, (listed = "") => Git.split(listed).map((name) => name.slice(2)))
  }

  /** Runs git as the user would, for a command that calls their hooks: git passes what it is told on to those. */
  asUser(args: readonly string[], options?: Git.Options): Asked<Git.Result> {
    return Git.exec(this.root, args, { group: true, ...options })
  }

  /** Git's settings, as they were at the first call. Sections and keys are in small letters. */
  settings(): Asked<ReadonlyMap<string, string>> {
    if (this.#settings) return Effect.succeed(this.#settings)
    return Effect.map(this.git(["config", "--list", "-z"]), (listed) => {
      const pairs = Git.split(listed).map((record) => record.match(/^(.*?)\n(.*)$/s)?.slice(1) ?? [record, "true"])
      return (this.#settings = new Map(pairs.map(([key = "", value = ""]) => [key, value])))
    })
  }

  /** Whether a setting is on. */
  enabled(key: string, otherwise = false): Asked<boolean> {
    return Effect.map(this.settings(), (all) => !/^(false|no|off|0|)$/i.test(all.get(key) ?? String(otherwise)))
  }

  /** Whether git may have one of these hooks to run here. */
  hooked(...names: string[]): Asked<boolean> {
    const folder = path.join(Entry.common(this.gitdir) ?? this.gitdir, "hooks")
    return Effect.map(
      this.settings(),
      (all) =>
        names.some((name) => Paths.exists(path.join(folder, name))) ||
        Array.from(all.keys()).some((key) => /^(core\.hookspath$|hook\.)/.test(key)),
    )
  }

  /** Runs one of the user's hooks, if there is one, after a change that git would have run it for. */
  runHook(name: string, args: readonly string[], seconds: number): Asked<void> {
    return Effect.gen({ self: this }, function* () {
      if (!(yield* this.hooked(name))) return
      const { code, stderr } = yield* this.asUser(["hook", "run", "--ignore-missing", name, "--", ...args], { seconds })
      if (code !== 0) yield* refuse("hook", `Git's ${name} hook failed. ${stderr.trim().slice(-1000)}`)
    })
  }

  head(): Asked<Head> {
    return Effect.suspend(() => {
      // A detached HEAD, the usual case, is in the file itself. Git has several ways to store a branch, so it is asked.
      const text = Paths.read(path.join(this.gitdir, "HEAD")) ?? ""
      if (/^[0-9a-f]{40,}$/.test(text)) return Effect.succeed({ branch: null, head: text })
      const own = new Checkout(this.gitdir)
      const both = [own.ask(["symbolic-ref", "--quiet", "HEAD"]), own.ask(["rev-parse", "--quiet", "--verify", "HEAD"])]
      const apart = Effect.map(Effect.all(both, { concurrency: 2 }), ([ref, head]) => ({
        branch: ref?.replace(/^refs\/heads\//, "") ?? null,
        head: head ?? null,
      }))
      // One call answers for a branch that has a commit.
      return Effect.flatMap(
        own.exec(["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"]),
        ({ code, stdout }) => {
          const [, head, branch] = stdout.match(/^([0-9a-f]+)\nrefs\/heads\/(.+)\n--\n$/) ?? []
          return code === 0 && head && branch ? Effect.succeed({ branch, head }) : apart
        },
      )
    })
  }

  /** Which of `unfinished` are here. A reftable keeps two of them as refs, where they are otherwise files. */
  underWay(): Asked<string[]> {
    const has = (name: string): boolean => Paths.exists(path.join(this.gitdir, name))
    return Effect.filter(unfinished, (name) =>
      has("reftable") && /^(CHERRY_PICK|REVERT)/.test(name)
        ? Effect.map(this.ask(["rev-parse", "--quiet", "--verify", name]), Boolean)
        : Effect.sync(() => has(name)),
    )
  }

  /** Refuses a checkout that is in the middle of a merge or the like, where new changes would end up in its commit. */
  atRest(): Asked<void> {
    return Effect.flatMap(this.underWay(), (found) => (found.length > 0 ? this.refuseUnfinished() : Effect.void))
  }

  refuseUnfinished(files?: readonly string[]): Asked<never> {
    const message = `A merge, rebase or cherry-pick is under way in ${this.root}. Finish it or abort it.`
    return refuse("conflict", message, files)
  }

  /** The attributes that are set for each of some paths. */
  attributes(names: readonly string[]): Asked<Map<string, Map<string, string>>> {
    const found = new Map<string, Map<string, string>>()
    if (names.length === 0) return Effect.succeed(found)
    const input = `${names.join("\0")}\0`
    return Effect.map(this.git(["check-attr", "--all", "-z", "--stdin"], { input, encoding: "latin1" }), (listed) => {
      const fields = listed.split("\0")
      for (let at = 0; at + 2 < fields.length; at += 3) {
        const [name = "", attribute = "", value = ""] = fields.slice(at, at + 3)
        if (value !== "unset") found.set(name, (found.get(name) ?? new Map()).set(attribute, value))
      }
      return found
    })
  }

  /** Arguments that keep all the user's hooks from running, those in git's configuration too. */
  withoutHooks(): Asked<string[]> {
    return Effect.map(this.settings(), (all) => {
      const named = Array.from(all.keys()).flatMap((key) => key.match(/^(hook\..*)\.event$/s)?.[1] ?? [])
      const off = [
        `core.hooksPath=${path.join(this.gitdir, "no-hooks")}`,
        ...named.map((hook) => `${hook}.enabled=false`),
      ]
      return off.flatMap((setting) => ["-c", setting])
    })
  }

  #aim(args: readonly string[]): string[] {
    return ["--git-dir", this.gitdir, "--work-tree", this.root, ...args]
  }
}
