import type { Command } from "commander"
import path from "node:path"
import { Choose } from "../../engine/index.js"
import { Say } from "../../schema/say.js"
import { define } from "../command.js"
import { run } from "../project.js"
import { Terminal } from "../terminal.js"
import { NAME } from "./arguments.js"

/** The commands that take something back. */
export function back(program: Command): void {
  define(
    program.command("history").description("list the operations, newest first"),
    ["history"],
    async ({ project, print }) =>
      print(await project.call("history", {}), ({ operations }) => {
        if (operations.length === 0) return Terminal.note("Nothing has been done yet.")
        Terminal.table(operations, [
          { title: "Id", cell: ({ id }) => [id, "dim"], spare: 1 },
          { title: "What", cell: ({ kind }) => kind },
          { title: "Worktree", cell: ({ name }) => [name, "bold"], least: 12 },
          { title: "When", cell: ({ at }) => Say.ago(at), spare: 2 },
          { title: "Undo", cell: ({ undoable }) => (undoable ? ["yes", "green"] : ["no", "dim"]) },
        ])
      }),
  )

  define(
    program
      .command("undo")
      .description("take back a land, update, handoff or removal")
      .argument(
        "[id]",
        "an id from history, or a worktree's name; by default the latest, of the worktree that you are in",
      ),
    ["undo", "undo login"],
    async ({ project, text, print }) => {
      const id = await run(Choose.operation((await project.call("history", {})).operations, text, project.worktree))
      const undone = print(await project.call("undo", { id }), (answer) => Terminal.say(Say.undone(answer)))
      await project.prepared(undone.directory)
    },
  )

  define<{ list?: true }>(
    program
      .command("restore")
      .description("bring back a removed worktree's work")
      .argument("[id]", "a snapshot's id or name; by default the latest")
      .option("-l, --list", "list the snapshots"),
    ["restore --list", "restore login"],
    async ({ project, text, flags, print }) => {
      const all = await project.call("snapshots", {})
      if (flags.list)
        return print(all, ({ snapshots }) => {
          if (snapshots.length === 0) return Terminal.note("There are no snapshots.")
          Terminal.table(snapshots, [
            { title: "Id", cell: ({ id }) => [id, "dim"], spare: 1 },
            { title: "Worktree", cell: ({ name }) => [name, "bold"], least: 12 },
            { title: "Branch", cell: Say.head, least: 12, spare: 3 },
            { title: "Saved", cell: ({ created }) => Say.ago(created) },
            { title: "Size", cell: ({ bytes }) => Say.size(bytes), spare: 2 },
            {
              title: "Kept",
              cell: ({ expires }) => (expires === null ? "until discarded" : Say.expiry(expires)),
              spare: 1,
            },
          ])
        })
      const { id } = await run(Choose.snapshot(all.snapshots, text, (await project.call("history", {})).operations))
      const made = print(await project.call("restore", { id }), ({ name, directory, notes = [] }) =>
        Terminal.say(`Restored ${name} in ${directory}`, ...notes),
      )
      await project.prepared(made.directory, "new")
    },
  )

  define(
    program
      .command("reconnect")
      .description("give git back a worktree that was moved by hand and then pruned")
      .argument("<folder>", "where it is now"),
    ["reconnect ../moved"],
    async ({ project, text = "", print }) =>
      print(
        await project.call("reconnect", { directory: path.resolve(project.folder, text) }),
        ({ name, notes = [] }) => Terminal.say(`${name} is a worktree again.`, ...notes),
      ),
  )

  define(
    program.command("cancel").description("stop the operation that is under way in a worktree").addArgument(NAME),
    ["cancel login"],
    async ({ project, subject, print }) =>
      print(await project.call("cancel", { directory: subject() }), () => Terminal.say("It was cancelled.")),
  )
}

/** How to take an operation back. */
export function undoing(id: string | undefined): string {
  return `To take that back: opencode-worktree undo ${id}`
}
