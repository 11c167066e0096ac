export * as Held from "./held.js"

import { setTimeout } from "node:timers/promises"

// Windows will not move or delete a folder while anything below it is open, and editors, indexers and virus scanners
// open files for a moment. The same errors reach Linux from a Windows drive, under WSL or in a container.

const codes = ["EBUSY", "EPERM", "EACCES"]
/** The pauses between tries, in milliseconds. They come to five seconds. */
const pauses = [25, 50, 100, 200, 400, 725, 1000, 1250, 1250]

/** Whether an error may mean that a program has the path open. */
export function is(error: unknown): boolean {
  return codes.includes(Object(error).code)
}

/** Runs a step, again and again while its path is held. */
export async function patiently<A>(step: () => Promise<A>): Promise<A> {
  for (const pause of pauses) {
    try {
      return await step()
    } catch (error) {
      if (!is(error)) throw error
    }
    await setTimeout(pause)
  }
  return step()
}
