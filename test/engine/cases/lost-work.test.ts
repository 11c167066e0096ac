import { describe, expect, test } from "bun:test"
import { chmodSync } from "node:fs"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { canLimit } from "../../support/limited.js"
import { base, cases, Checkout, endsSoon, lines, outcome, refusal } from "./support.js"

const { t, repository, pathWithGit, barrier } = cases()

/** Ways to have a line in `a.txt` that git overlooks, or would drop by itself. */
const unseen: Record<string, (checkout: Checkout) => void> = {
  "a clean filter strips"(checkout) {
    checkout.git("config", "filter.strip.clean", "sed /^output/d")
    checkout.repo.write({ ".git/info/attributes": "a.txt filter=strip\n" })
  },
  "a merge driver drops"(checkout) {
    checkout.git("config", "merge.theirs.driver", "grep -hv ^output %B > %A")
    checkout.repo.write({ ".git/info/attributes": "a.txt merge=theirs\n" })
  },
  "assume-unchanged hides": (checkout) => checkout.git("update-index", "--assume-unchanged", "a.txt"),
  "skip-worktree hides": (checkout) => checkout.git("update-index", "--skip-worktree", "a.txt"),
}

describe.each(["update", "switch", "handoff", "land"])("%s keeps, or is refused for,", (method) => {
  async function over(file: string, prepare: (to: Checkout) => void) {
    const main = await repository()
    const task = await main.task()
    const [from, to] = ["update", "switch"].includes(method) ? [main, task] : [task, main]
    from.commit({ [file]: lines([0, "incoming"]) })
    main.git("branch", "other")
    prepare(to)
    to.write({ [file]: `${lines()}output that took an hour\n` })
    const before = main.state()
    const { error } = await outcome(task.call(method, method === "switch" ? { branch: "other" } : {}))
    expect(to.read(file)).toContain("output that took an hour")
    if (!error) return expect(to.read(file)).toContain("incoming")
    expect(main.since(before)).toEqual([])
    expect(error.reason).toBeOneOf(["dirty", "conflict"])
  }

  test.each(Object.keys(unseen))("a line that %s", (how) => over("a.txt", unseen[how]))
  test("an ignored file in the way", () => over(".env", () => {}))
})

test.each(["reset", "update"])("%s changes nothing when its branch is locked", async (method) => {
  const main = await repository()
  const task = (await main.task()).commit({ "mine.txt": "mine\n" }).write({ "b.txt": "edited\n" })
  main.commit({ "a.txt": "moved on\n" }).write({ ".git/refs/heads/work/task.lock": "" })
  await task.refused(method)
  main.write({ ".git/refs/heads/work/task.lock": null })
  await task.call(method)
  expect(task.read("a.txt")).toBe("moved on\n")
})

test("a switch of the primary checkout does not turn a land onto another branch", async () => {
  const pause = barrier()
  const armed = path.join(t.sandbox.folder("armed"), "checked")
  // Holds the first git after the check that could move a branch from the primary checkout.
  t.env.PATH = pathWithGit(`case "$PWD $* " in */repo-??????" "*"--ff-only "* | */repo-??????" "*"update-ref "*)
    if rm ${armed} 2>/dev/null; then ${pause.command}; fi ;; esac`)
  const main = await repository({ check: `: > ${armed}` })
  const start = main.head()
  main.git("branch", "other")
  const task = (await main.task()).commit({ "new.txt": "new\n" })

  const landing = task.call("land")
  await Promise.race([landing, pause.reached().catch(() => {})])
  const switching = main.call("switch", { branch: "other" })
  await endsSoon(switching)
  pause.open()
  const [{ into, commit }] = await Promise.all([landing, switching])
  expect([into, main.head("main"), main.head("other")]).toEqual(["main", commit, start])
  expect([main.git("branch", "--show-current"), main.status(), main.has("new.txt")]).toEqual(["other", "", false])
})

test.skipIf(process.platform !== "linux" || !Bun.which("cc"))(
  "a removal keeps an edit whose path is too long for git to look at",
  async () => {
    // Git for Windows has this limit.
    const folder = t.sandbox.folder("limit")
    write(folder, {
      "limit.c": `#define _GNU_SOURCE
        #include <errno.h>
        #include <fcntl.h>
        #include <string.h>
        #include <sys/stat.h>
        #include <unistd.h>
        int lstat64(const char *name, struct stat64 *found) {
          char cwd[4096] = "";
          if (name[0] != '/') getcwd(cwd, sizeof cwd);
          if (strlen(cwd) + strlen(name) < 259) return fstatat64(AT_FDCWD, name, found, AT_SYMLINK_NOFOLLOW);
          errno = ENAMETOOLONG;
          return -1;
        }`,
    })
    expect(Bun.spawnSync(["cc", "-shared", "-fPIC", "-olimit.so", "limit.c"], { cwd: folder }).success).toBe(true)
    t.env.PATH = pathWithGit(`export LD_PRELOAD=${folder}/limit.so`)
    const main = await repository()
    const task = await main.task()
    const name = `deep/${"n".repeat(246 - task.at("deep/").length)}`
    task.commit({ [name]: "committed\n" }, "Add a long name").write({ [name]: "edited\n" })
    const { snapshot } = await task.call("remove", { force: true })
    expect((await main.restore(snapshot)).read(name)).toBe("edited\n")
  },
)

test.skipIf(!canLimit)("somebody else's worktree under a folder that may not be entered stops nothing", async () => {
  // Permissions do not stop root, so its engine gives up the right to pass over them.
  const under = process.getuid() === 0 ? ["setpriv", "--bounding-set", "-dac_override,-dac_read_search,-fowner"] : []
  const main = await repository()
  const closed = t.sandbox.folder("closed")
  main.git("worktree", "add", "--quiet", "--detach", path.join(closed, "theirs"))
  const call = async (method: string, input = {}) => {
    const { answer, error } = await main.apart(method, input, { under }).outcome()
    expect(error).toBeUndefined()
    return answer
  }
  chmodSync(closed, 0)
  try {
    const { directory } = await call("create", { name: "mine" })
    expect((await call("list")).worktrees.map((row) => row.directory)).toContain(directory)
    await call("remove", { directory })
  } finally {
    chmodSync(closed, 0o700)
  }
  expect(t.git(path.join(closed, "theirs"), "status", "--porcelain")).toBe("")
})

test("a pin goes with its worktree", async () => {
  const main = await repository()
  const first = await main.task()
  await first.call("pin", { pinned: true })
  await first.call("remove")
  const second = await main.task()
  expect(second.directory).toBe(first.directory)
  expect((await second.row()).protectedBy).not.toContain("pinned")
})

test("too old a git is named with the version that is needed", async () => {
  const main = await repository()
  const { directory } = (await main.task()).commit({ "new.txt": "new\n" })
  const env = {
    PATH: pathWithGit(`case " $* " in *" version "* | *" --version "*) echo "git version 2.35.1"; exit ;; esac`),
  }
  const { answer } = await main.apart("status", {}, { env }).outcome()
  expect(answer.problems.join("\n")).toContain("2.38")
  const { error } = await main.unchanged(() => main.apart("land", { directory }, { env }).outcome())
  expect(error?.message).toContain("2.38")
})

test("a reset follows the remote's default branch to its new name", async () => {
  const main = await repository()
  const { origin, other } = main.remote()
  const task = await main.task()
  other.commit({ "a.txt": "moved on\n" }).git("push", "--quiet")
  origin.git("branch", "--move", "main", "trunk")
  await task.call("reset")
  expect(task.head()).toBe(other.head())
})

test.each([
  ["release/x", "release"],
  ["hotfix", "hotfix/y"],
])("the branch %s is refused beside %s, which is named", async (branch, existing) => {
  const main = await repository()
  main.git("branch", existing)
  const { reason, message } = await main.unchanged(() => refusal(main.task("task", { branch })))
  expect(reason).toBeOneOf(["taken", "invalid"])
  expect(message).toMatch(new RegExp(`${existing}(?!/)`))
  expect(message).not.toMatch(/fatal:|cannot lock ref/)
})

test("a reset is refused if git fails once to list the files", async () => {
  const once = `${t.sandbox.folder("once")}/fail`
  t.env.PATH = pathWithGit(`case "$*" in *ls-files*--stage*) rm ${once} 2>/dev/null && exit 128;; esac`)
  const task = (await (await repository()).task()).write({ "a.txt": "mine\n" })
  await Bun.write(once, "")
  expect((await task.refused("reset")).reason).toBe("git")
  expect((await task.call("reset")).snapshot).toBeString()
})

test("a create fails if another clone takes its path at the same moment, and leaves that worktree alone", async () => {
  const other = t.sandbox.repository(base)
  const take = `for word; do case $word in */task) "${Bun.which("git")}" -C ${other} worktree add --quiet --detach "$word" ;; esac; done`
  t.env.PATH = pathWithGit(`case "$*" in *"worktree add"*) ${take} ;; esac`)
  const main = await repository()
  expect((await refusal(main.rpc("create", { name: "task" }))).message).toContain("already exists")
  expect(t.git(`${main.parent}/task`, "rev-parse", "--path-format=absolute", "--git-common-dir")).toBe(`${other}/.git`)
})

test.each(["land", "publish"])("a %s keeps the versions that were only staged, and says where", async (method) => {
  const main = await repository()
  main.remote()
  const task = (await main.task()).stage({ "plan.txt": "plan\n", "f.txt": "first\n" })
  const { notes } = await task.write({ "plan.txt": null, "f.txt": "second\n" }).call(method)
  const [, folder] = notes.join("\n").match(/only staged are in (.*)\./)
  expect(new Checkout(t, folder).files()).toEqual({ "plan.txt": "plan\n", "f.txt": "first\n" })
})

test("a land that has to start again keeps the version that was only staged", async () => {
  const main = await repository()
  const task = (await main.task()).stage({ "f.txt": "first\n" }).write({ "f.txt": "second\n" })
  main.hook(
    "pre-commit",
    'rm "$0"; git update-ref refs/heads/main "$(git commit-tree -p main -m Meanwhile main^{tree})"',
  )
  const { notes } = await task.call("land")
  const [, folder] = notes.join("\n").match(/only staged are in (.*)\./)
  expect([main.git("log", "-1", "--format=%s", "main~"), main.read("f.txt")]).toEqual(["Meanwhile", "second\n"])
  expect(new Checkout(t, folder).files()).toEqual({ "f.txt": "first\n" })
})
