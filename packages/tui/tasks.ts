export * as Tasks from "./tasks.js"

import type { Listed } from "../sdk/rpc.js"
import { Pager } from "./pager.js"
import { Progress } from "./progress.js"
import type { Scene } from "./scene.js"
import { Signal } from "./signal.js"
import { Words } from "./words.js"

/** Follows a worktree's log until the user closes it. */
export async function log({ context, project }: Scene.Info, { name, directory }: Listed): Scene.Outcome {
  const read = (): Promise<{ path: string; text: string }> => project.rpc.log({ directory }, project.at)
  const shown = Signal.make(context, "log", await Progress.show(context, "Reading the log", read()))
  const stop = Signal.poll(() => read().then(shown.set))
  const text = {
    title: `Log of ${name}`,
    get message(): string {
      const latest = shown.get()
      return `${context.ui.format.path(latest.path)}\n\n${latest.text || "Nothing has been logged yet."}`
    },
  }
  await Pager.show(context, text, true).finally(stop)
  return undefined
}

/** Runs `prepare` again, and follows its output. */
export async function prepare(scene: Scene.Info, worktree: Listed): Scene.Outcome {
  const { rpc, at } = scene.project
  await Progress.show(scene.context, `Preparing ${worktree.name}`, rpc.prepare({ directory: worktree.directory }, at))
  return log(scene, worktree)
}

/** Lets a fork's pull request run, if the user agrees. */
export async function trust(scene: Scene.Info, worktree: Listed): Scene.Outcome {
  // The host's yes-or-no question always starts on yes.
  const agreed = await scene.dialog.select({
    title: `Trust ${worktree.name}?`,
    placeholder: Words.UNTRUSTED,
    options: [
      { title: "Not yet ", value: false },
      { title: "Trust it", description: "It gets files such as .env, and its scripts run as you", value: true },
    ],
  })
  return agreed ? prepare(scene, worktree) : undefined
}

/** Ends `prepare`. The list shows the result. */
export async function cancel({ context, project }: Scene.Info, { directory }: Listed): Scene.Outcome {
  await Progress.show(context, "Cancelling", project.rpc.prepare({ directory, cancel: true }, project.at))
  return undefined
}

/** Starts or restarts the server. The list shows the result. */
export async function restart({ context, project }: Scene.Info, { name, directory }: Listed): Scene.Outcome {
  await Progress.show(context, `Starting the server of ${name}`, project.rpc.serve({ directory }, project.at))
  return undefined
}

/** Stops the server. The list shows the result. */
export async function halt({ context, project }: Scene.Info, { name, directory }: Listed): Scene.Outcome {
  await Progress.show(
    context,
    `Stopping the server of ${name}`,
    project.rpc.serve({ directory, stop: true }, project.at),
  )
  return undefined
}
