import { mcp } from "../test/support/mcp.js"
import { resources } from "../test/support/resources.js"
import { type Servers, settled } from "./measure.js"

/** What the server holds before and after 100 cycles of create, load and remove. */
export async function leaks({ patched }: Servers): Promise<void> {
  const child = mcp(patched)
  const project = await patched.project({ config: child.config })
  const cycle = async (): Promise<void> => {
    const directory = await project.create("cycle")
    await child.start(directory)
    await project.remove(directory)
    await settled(project)
  }
  await cycle()
  const before = await resources(patched)
  for (let round = 0; round < 100; round++) await cycle()
  console.log(`Before 100 cycles: ${JSON.stringify(before)}, after: ${JSON.stringify(await resources(patched))}`)
}
