import { setTimeout } from "node:timers/promises"

/** Waits until `look` returns something truthy, and returns that. Fails after `seconds`, naming what it waited for. */
export async function until<A>(
  look: () => A | Promise<A>,
  options: { readonly seconds?: number; readonly what?: string } = {},
): Promise<NonNullable<Exclude<A, false>>> {
  const deadline = Date.now() + (options.seconds ?? 20) * 1000
  while (true) {
    const found = await look()
    if (found) return found as NonNullable<Exclude<A, false>>
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${options.what ?? look.toString()}`)
    await setTimeout(15)
  }
}
