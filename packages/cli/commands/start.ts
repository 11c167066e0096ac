import { type Command, Option } from "commander"
import { LifecycleError } from "../../engine/index.js"
import { Say } from "../../schema/say.js"
import { type Call, define } from "../command.js"
import { Shell } from "../shell.js"
import { Terminal } from "../terminal.js"
import { NAME, whole } from "./arguments.js"
import { undoing } from "./back.js"

/** The commands that make a worktree, find it and get it running. */
export function start(program: Command): void {
  define(
    program.command("init").description("write an options file from the project's lockfiles and scripts"),
    ["init"],
    async ({ project, print }) =>
      print(await project.call("init", {}), (answer) => Terminal.say(Say.initialised(answer))),
  )

  define<{ branch?: string; detach?: true; base?: string; from?: string; pr?: number; changes?: "move" | "copy" }>(
    program
      .command("new")
      .description("make a worktree")
      .argument("[title]", "its name")
      .option("-b, --branch <branch>", "put it on this branch, which is made if it is new")
      .addOption(new Option("--detach", "put it on no branch").conflicts("branch"))
      .option("--base <ref>", "start from this branch or commit")
      .addOption(new Option("--pr <number>", "start from a pull request").argParser(whole).conflicts("base"))
      .addOption(
        new Option("--from <branch>", "work on a branch that exists, here or on a remote").conflicts(["base", "pr"]),
      )
      .addOption(
        new Option("--changes <how>", "take this checkout's uncommitted changes along").choices(["move", "copy"]),
      ),
    [
      "new login",
      "new login --branch feat/login --base origin/main",
      "new --from origin/search",
      "new --pr 123",
      "new fix --changes move",
    ],
    async ({ project, text, flags: { branch, detach, base, from, pr, changes }, print }) => {
      const made = print(
        await project.call("create", {
          name: text,
          branch: detach ? null : branch,
          base,
          from,
          pr,
          ...(changes ? { changes, source: project.worktree } : { changes: base || from || pr ? undefined : "leave" }),
        }),
        (answer) =>
          Terminal.say(
            `Created ${answer.name} (${Say.head(answer)}) in ${answer.directory}`,
            answer.state === "untrusted" &&
              `It has a stranger's code, so nothing was run. Once you have read it: opencode-worktree prepare ${Terminal.quoted(answer.name)}`,
            ...(answer.notes ?? []),
          ),
      )
      Shell.enter(made.directory)
      await project.prepared(made.directory, "new")
    },
  )

  define<{ copy?: true }>(
    program
      .command("carry")
      .description("move the uncommitted changes that stayed behind into a worktree")
      .addArgument(NAME)
      .option("--copy", "leave them where they are too"),
    ["carry login"],
    async ({ project, subject, flags, print }) =>
      print(await project.call("carry", { directory: subject(), changes: flags.copy ? "copy" : "move" }), (done) =>
        Terminal.say(Say.carried(done), undoing(done.operation)),
      ),
  )

  define<{ branch: string }>(
    program
      .command("rename")
      .description("rename a worktree's branch, or give it one")
      .addArgument(NAME)
      .requiredOption("-b, --branch <branch>", "the new name"),
    ["rename login --branch feat/sign-in"],
    async ({ project, subject, flags: { branch }, print }) =>
      print(await project.call("rename", { directory: subject(), branch }), () =>
        Terminal.say(`It is now on ${branch}.`),
      ),
  )

  define(
    program.command("path").description("print a worktree's folder").addArgument(NAME),
    ["path login"],
    async (call) =>
      call.print({ directory: folder(call, call.project.worktree) }, ({ directory }) =>
        process.stdout.write(`${directory}\n`),
      ),
  )

  define(
    program.command("cd").description("go to a worktree, or with no name to the primary checkout").argument("[name]"),
    ["cd login", "cd"],
    async (call) => {
      if (!Shell.enter(folder(call)))
        throw new LifecycleError({
          reason: "off",
          message: "This needs a function in your shell. `opencode-worktree shell --help` says how to add it.",
        })
    },
  )

  define<{ cancel?: true }>(
    program
      .command("prepare")
      .description("run the prepare commands again, or trust a fork's pull request")
      .addArgument(NAME)
      .option("--cancel", "stop them"),
    ["prepare login"],
    async ({ project, subject, flags: { cancel }, print, ...call }) => {
      print(await project.call("prepare", { directory: subject(), cancel }), () => {})
      if (!cancel) await project.prepared(folder({ ...call, project, subject }, project.worktree))
    },
  )

  define<{ stop?: true }>(
    program
      .command("serve")
      .description("restart a worktree's dev server, in OpenCode")
      .addArgument(NAME)
      .option("--stop", "stop it"),
    ["serve login", "serve login --stop"],
    async ({ project, subject, flags: { stop }, print }) =>
      print(await project.call("serve", { directory: subject(), stop }), () =>
        Terminal.say(`The dev server ${stop ? "has stopped" : "is starting"}.`),
      ),
  )
}

/** The folder of the worktree that a call names. */
function folder(
  { project, text, subject }: Pick<Call<unknown>, "project" | "text" | "subject">,
  otherwise?: string,
): string {
  if (text === undefined) return otherwise ?? project.primary
  return project.locate(subject())
}
