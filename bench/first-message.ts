import { startServer, until } from "../packages/testkit/index.js"
import { Model, prompt, session } from "../test/support/model.js"
import { median, rounds, sources, time } from "./measure.js"

/** From a session's first message to the model's first request, with a 20-second install as `prepare` and as `setup`. */
export async function firstMessage(): Promise<void> {
  const model = new Model()
  await using server = await startServer({ config: model.config(2) })
  const start = async (option: string): Promise<() => Promise<number>> => {
    const project = await server.project({ files: sources(1000), options: { isolate: true, [option]: "sleep 20" } })
    return async () => {
      const [id, asked] = [await session(project, project.directory), model.requests.length]
      const millis = await time(() =>
        prompt(project, project.directory, id).then(() => until(() => model.requests.length > asked)),
      )
      for (const directory of await project.rows()) await project.remove(directory, { force: true })
      return millis
    }
  }
  const samples = await rounds(2, { prepare: await start("prepare"), setup: await start("setup") })
  await model.stop()
  const ms = (name: "prepare" | "setup"): string => median(samples.map((sample) => sample[name])).toFixed(0)
  const ratio = median(samples.map((sample) => sample.prepare / sample.setup)).toFixed(2)
  console.log(
    `| First message to first request | ${ms("prepare")} | ${ms("setup")} | | ${ratio} | 0.15 | against the install as setup |`,
  )
}
