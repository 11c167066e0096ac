import { type Command, Option } from "commander"
import { Paths } from "../../engine/index.js"
import { Say } from "../../schema/say.js"
import { define } from "../command.js"
import { Terminal } from "../terminal.js"
import { NAME, whole } from "./arguments.js"
import { undoing } from "./back.js"

/** The commands that move work, and clear worktrees away. */
export function finish(program: Command): void {
  define<{ onto?: string; resolve?: true }>(
    program
      .command("update")
      .description("bring the base branch into a worktree")
      .addArgument(NAME)
      .option("--onto <branch>", "make this branch the base")
      .option("--resolve", "leave a conflict open in the worktree"),
    ["update login", "update --resolve"],
    async ({ project, subject, flags: { onto, resolve }, print }) => {
      const done = await project.call("update", { directory: subject(), onto, resolve })
      print(done, ({ name, updated, conflicts, notes = [], operation }) => {
        const plain = updated ? `Updated ${name} from its base.` : `${name} is up to date already.`
        Terminal.say(
          conflicts ? `${name} has conflicts in:\n${Say.lines(conflicts, 50)}` : plain,
          ...notes,
          updated && undoing(operation),
        )
      })
      await project.prepared(done.directory)
    },
  )

  define(
    program
      .command("handoff")
      .description("apply a worktree's work to the primary checkout, uncommitted")
      .addArgument(NAME),
    ["handoff login"],
    async ({ project, subject, print }) =>
      print(await project.call("handoff", { directory: subject() }), (done) =>
        Terminal.say(Say.handed(Say.nameOf(subject()), done), Say.brought(done) && undoing(done.operation)),
      ),
  )

  define<{
    into?: string
    mode?: "squash" | "rebase" | "merge"
    message?: string
    keep?: true
    check: boolean
    dryRun?: true
  }>(
    program
      .command("land")
      .description("check a worktree's work, put it on its base branch, and remove the worktree")
      .addArgument(NAME)
      .option("-m, --message <text>", "the commit's message")
      .option("--into <branch>", "land on this branch")
      .addOption(
        new Option("--mode <mode>", "how its commits arrive; by default as one").choices(["squash", "rebase", "merge"]),
      )
      .option("--keep", "keep the worktree")
      .option("--no-check", "skip the check")
      .option("-n, --dry-run", "show what would land, and change nothing"),
    ["land --dry-run", 'land login -m "Add a login page"', "land --mode rebase --keep"],
    async ({ project, subject, flags: { into, mode, message, keep, check, dryRun }, print }) =>
      print(
        await project.call("land", { directory: subject(), into, mode, message, remove: !keep, check, dryRun }),
        (done) =>
          dryRun
            ? Terminal.say(
                done.conflicts?.length
                  ? `${done.name} conflicts with ${done.into} in:\n${Say.lines(done.conflicts, 50)}`
                  : `This would land on ${done.into}.`,
                done.message && `Message:\n${Say.lines(done.message.split("\n"), Infinity)}`,
                Say.contents(done, 100),
                ...(done.notes ?? []),
              )
            : Terminal.say(
                Say.landed(done),
                ...(done.notes ?? []),
                !Paths.exists(done.directory) && "The worktree was removed.",
                undoing(done.operation),
              ),
      ),
  )

  define<{ message?: string; branch?: string; draft?: true }>(
    program
      .command("publish")
      .description("commit and push a worktree's work, and open a pull request")
      .addArgument(NAME)
      .option("-m, --message <text>", "the message of the commit and the pull request")
      .option("-b, --branch <branch>", "put it on this new branch")
      .option("--draft", "open it as a draft"),
    ['publish login -m "Add a login page"', "publish --draft"],
    async ({ project, subject, flags: { message, branch, draft }, print }) =>
      print(await project.call("publish", { directory: subject(), message, branch, draft }), (done) =>
        Terminal.say(Say.publication(done)),
      ),
  )

  define<{ force?: true }>(
    program
      .command("remove")
      .alias("rm")
      .description("remove a worktree, and save its work")
      .addArgument(NAME)
      .option("-f, --force", "even if it has uncommitted changes or a running session"),
    ["remove login", "remove --force"],
    async ({ project, subject, flags: { force }, print }) =>
      print(
        await project.call("remove", { directory: subject(), force }),
        ({ name, snapshot, keptBranch, notes = [], operation }) =>
          Terminal.say(
            `Removed ${name}.${snapshot ? " Its work is saved." : ""}${keptBranch ? ` The branch ${keptBranch} stays.` : ""}`,
            ...notes,
            undoing(operation),
          ),
      ),
  )

  define<{ keep?: number; empty?: true; dryRun?: true; json?: true }>(
    program
      .command("cleanup")
      .description("remove the worktrees whose work is merged, unless they are pinned or in use")
      .option("--empty", "also those that hold no work")
      .option("--keep <count>", "remove all but the most recently used instead, merged or not", whole)
      .option("-n, --dry-run", "show what would go, and change nothing"),
    ["cleanup --dry-run", "cleanup --keep 5"],
    async ({ project, flags: { keep, empty, dryRun, json }, print }) => {
      const dirty =
        keep === undefined || json ? [] : (await project.call("list", {})).worktrees.filter((row) => row.dirty)
      const marked = (directory: string): string =>
        Say.nameOf(directory) +
        (dirty.some((row) => row.directory === directory) ? " (its uncommitted changes are saved)" : "")
      const { kept } = print(
        await project.call("cleanup", { keep, empty, dryRun, merged: keep === undefined }),
        ({ removed, notes = [] }) =>
          Terminal.say(
            removed.length === 0
              ? "There is nothing to clean up."
              : `${dryRun ? "This would remove" : "Removed"}:\n${Say.lines(removed.map(marked), Infinity)}`,
            removed.length > 0 && !dryRun && "To get one back: opencode-worktree undo NAME",
            ...notes,
          ),
      )
      for (const { directory, error } of kept) if (error) Terminal.fail(`${Say.nameOf(directory)} stays. ${error}`)
      if (kept.some(({ error }) => error)) process.exitCode = 1
    },
  )
}
