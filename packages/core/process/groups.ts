export * as Groups from "./groups.js"

import { Result } from "effect"
import { spawn } from "node:child_process"
import { shared } from "../system/shared.js"

// A process group of its own would outlive the server, and a server that is killed can end nothing. So each group
// has a watchdog, which reads a pipe that the system closes however the server ends.

// Git removes its lock files when it is asked to end, so the group is asked first.
// On Linux, what has left the group is found by a line of its environment.
const WATCHDOG = `read _ && exit
all="-$0 $([ -z "$1" ] || grep -lszxF -- "$1" /proc/[0-9]*/environ | cut -d/ -f3)"
kill -s TERM -- $all; sleep 0.2; kill -s KILL -- $all`

const lingering = shared("groups/v1", () => new Set<number>())

/** A group that ends when the server does. */
export interface Watch {
  /** Lets the group outlive the server. */
  readonly release: () => void
  /** Goes on watching, after its leader has exited, until the group is empty. */
  readonly linger: () => void
}

/** Starts the watchdog of a group. Windows has no groups. */
export function watch(group: number, marker = ""): Watch | undefined {
  if (process.platform === "win32") return undefined
  const dog = spawn("/bin/sh", ["-c", WATCHDOG, String(group), marker], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  })
  dog.on("error", () => {}).unref()
  dog.stdin?.on("error", () => {})
  // Neither it nor its pipe may keep the server from exiting.
  Object(dog.stdin).unref?.()
  const release = (): void => void dog.stdin?.end("\n")
  const empty = (): boolean => Result.isFailure(Result.try(() => process.kill(-group, 0)))
  return {
    release,
    linger: () => {
      if (empty()) return release()
      lingering.add(group)
      // A group's id cannot be given out again while it has a member, so it is forgotten as soon as it has none.
      const timer = setInterval(() => {
        if (!empty()) return
        clearInterval(timer)
        lingering.delete(group)
        release()
      }, 250).unref()
    },
  }
}

/** Whether a group is what one of this server's commands left in the background. */
export function lingers(group: number): boolean {
  return lingering.has(group)
}
