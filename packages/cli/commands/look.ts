import type { Command } from "commander"
import { spawnSync } from "node:child_process"
import { homedir } from "node:os"
import { Paths } from "../../engine/index.js"
import { Say } from "../../schema/say.js"
import type { Listed } from "../../sdk/rpc.js"
import { define } from "../command.js"
import { Terminal } from "../terminal.js"
import { NAME } from "./arguments.js"

/** The commands that change nothing. */
export function look(program: Command): void {
  define<{ fetch?: true }>(
    program
      .command("list")
      .alias("ls")
      .description("list the worktrees, first those that need you")
      .option("--fetch", "ask the remote about the bases and pull requests first"),
    ["list", "list --fetch", "list --json"],
    async ({ project, flags, print }) =>
      print(await project.call("list", { work: true, online: flags.fetch }), ({ worktrees }) => {
        if (worktrees.length === 0)
          return Terminal.note("There are no worktrees. To make one: opencode-worktree new NAME")
        Terminal.table(Say.urgent(worktrees), [
          { title: "", cell: ({ directory }) => [directory === project.worktree ? "*" : "", "green"] },
          { title: "Name", cell: ({ name }) => [name, "bold"], least: 16 },
          {
            title: "State",
            cell: (row) => [Say.state(row) || (row.protectedBy.includes("pinned") ? "pinned" : "ready"), colour(row)],
            least: 12,
          },
          {
            title: "Work",
            cell: (row) => [
              Say.work(row),
              row.diagnostic || row.work?.conflicts.length ? "red" : row.work?.files ? undefined : "dim",
            ],
            least: 18,
          },
          {
            title: "Remote",
            cell: (row) => [Say.published(row), row.request?.checks === "failing" ? "red" : "green"],
            least: 12,
            spare: 1,
          },
          { title: "Branch", cell: (row) => [Say.head(row), row.branch ? "cyan" : "dim"], least: 16, spare: 2 },
          { title: "Session", cell: ({ title }) => title ?? "", least: 20, spare: 3 },
          { title: "Base", cell: ({ baseBranch }) => baseBranch ?? "", least: 8, spare: 5 },
          {
            title: "Port",
            cell: ({ port, server }) => [String(port ?? ""), server === "running" ? "green" : "dim"],
            spare: 6,
          },
          { title: "Used", cell: ({ lastUsed }) => [lastUsed ? Say.ago(lastUsed) : "", "dim"], spare: 4 },
          {
            title: "Path",
            cell: ({ directory }) => [
              Paths.contains(homedir(), directory) ? `~${directory.slice(homedir().length)}` : directory,
              "dim",
            ],
            least: 30,
            spare: 7,
          },
        ])
      }),
  )

  define<{ stat?: true }>(
    program
      .command("diff")
      .description("show a worktree's work: its commits and uncommitted changes together")
      .addArgument(NAME)
      .option("--stat", "only count the lines of each file"),
    ["diff login", "diff --stat"],
    async ({ project, subject, flags, print }) =>
      print(await project.call("diff", { directory: subject() }), ({ from, to, files, review }) => {
        // Git's own pager, colours and diff tools.
        const { status } = spawnSync("git", ["diff", ...(flags.stat ? ["--stat"] : []), from, to, "--"], {
          stdio: "inherit",
        })
        if (status) process.exitCode = 1
        if (review.length > 0)
          Terminal.note(`Not shown, as they need a look before they can land:\n${Say.lines(review, 20)}`, "yellow")
        else if (files.length === 0) Terminal.note("It has no work.")
      }),
  )

  define(
    program.command("log").description("show what a worktree's commands have printed").addArgument(NAME),
    ["log login"],
    async ({ project, subject, print }) =>
      print(await project.call("log", { directory: subject() }), ({ text }) =>
        text ? Terminal.say(text) : Terminal.note("No command has run there."),
      ),
  )

  define(
    program.command("status").description("show the options in force, and what is wrong"),
    ["status"],
    async ({ project, print }) =>
      print(await project.call("status", {}), (status) => {
        const set = Object.entries(status.options ?? {}).filter(([key]) => status.sources?.[key] !== "default")
        const wrong = Say.warnings(status)
        Terminal.say(
          `Project: ${project.primary}`,
          project.alone
            ? "No OpenCode has it open, so this command runs the operations."
            : `OpenCode ${status.version || "1"} has it open, and runs the operations with version ${status.plugin} of the plugin.`,
          set.length === 0 ? "No options are set. To write some: opencode-worktree init" : "Options:",
          ...set.map(
            ([key, value]) =>
              `  ${key}: ${JSON.stringify(value)}${status.sources ? ` (from the ${status.sources[key]})` : ""}`,
          ),
          wrong.length === 0 ? "No problems." : `Problems:\n${Say.lines(wrong, Infinity)}`,
        )
      }),
  )
}

function colour(row: Listed): Terminal.Style {
  const state = Say.state(row)
  return row.state === "failed" ? "red" : state === "working" ? "green" : state ? "yellow" : "dim"
}
