import { startServer, until } from "../packages/testkit/index.js"
import { Model, prompt, session } from "../test/support/model.js"
import { report, rounds, sources, time } from "./measure.js"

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
  const samples = await rounds(2, { patched: await start("prepare"), other: await start("setup") })
  await model.stop()
  report("First message to first request, with a 20 s install as `prepare`", "as `setup`", 0.15, samples)
}
