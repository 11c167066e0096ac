import { type Project, Sandbox, startServer } from "../packages/testkit/index.js"
import { packed } from "../test/support/packed.js"
import { cpu, report, rounds } from "./measure.js"

/** The CPU time of loading one more worktree, with the plugin installed from git and without it. */
export async function loading(): Promise<void> {
  const sandbox = new Sandbox()
  const { specs, env } = await packed(sandbox)
  const [patched, stock] = [await startServer({ env }), await startServer()]
  const load = (project: Project) => async (): Promise<number> => {
    const directory = await project.create()
    const used = await cpu(project.server, () => project.load(directory))
    await project.remove(directory)
    return used
  }
  const samples = await rounds(40, {
    patched: load(await patched.project({ options: false, plugins: [{ package: specs["a git URL"] }] })),
    other: load(await stock.project({ options: false })),
  })
  report("CPU of loading a worktree, installed from git", "stock", 1.1, samples)
  await Promise.all([patched.stop(), stock.stop()])
  sandbox.remove()
}
