export * as Groups from "./groups.js"

import { Result } from "effect"
import { spawn } from "node:child_process"
import type { Writable } from "node:stream"
import { shared } from "../system/shared.js"
import type { Processes } from "./processes.js"
import { Windows } from "./windows.js"

// A process group of its own would outlive the server, and a server that is killed can end nothing. So each group
// has a watchdog, which reads a pipe that the system closes however the server ends.

// Its first line is the group's id, and a second one sends it home. On Linux, a line of the environment finds what has
// left the group, and the group itself if the server ended before it could give the id.
// Git removes its lock files when it is asked to end, so the group is asked first.
const WATCHDOG = `having() { [ -z "$1" ] || grep -lszxF -- "$1" /proc/[0-9]*/environ | cut -d/ -f3; }
if read id; then read _ && exit; all="-$id $(having "$1")"; else all=$(having "$2" | sed 's/.*/& -&/'); fi
kill -s TERM -- $all; sleep 0.2; kill -s KILL -- $all`
const DISMISS = "\n\n"

const lingering = shared("groups/v2", () => new Set<Group>())

/** A program with all that it has started: a process group, or on Windows a job. */
interface Group {
  readonly has: (member: Processes.Info) => boolean
  readonly empty: () => boolean
  readonly kill: () => void
  /** Lets the group outlive the server. */
  readonly release: () => void
}

/** A group that ends when the server does. */
export interface Watch extends Pick<Group, "kill" | "release"> {
  /** Goes on watching, after its leader has exited, until the group is empty. */
  readonly linger: () => void
}

/**
 * Call this before a program is started, and what it returns afterwards, with no id if the start failed. One with a
 * `tag` may run for good, so its watchdog comes first. Any other is git, which need not wait for that.
 */
export function prepare(marker = "", tag = ""): (leader: number | undefined) => Watch | undefined {
  const windows = process.platform === "win32"
  const early = tag && !windows ? watchdog(marker, tag) : undefined
  return (leader) => {
    if (leader === undefined) return void early?.end(DISMISS)
    return watch(windows ? job(leader) : processGroup(leader, early ?? watchdog(marker, tag)), marker)
  }
}

function watch(group: Group, marker: string): Watch {
  const linger = (): void => {
    // Windows has no other way to find what has the marker.
    if (marker && process.platform === "win32") group.kill()
    if (group.empty()) return group.release()
    lingering.add(group)
    // A group's id cannot be given out again while it has a member, so it is forgotten as soon as it has none.
    const timer = setInterval(() => {
      if (!group.empty()) return
      clearInterval(timer)
      lingering.delete(group)
      group.release()
    }, 250).unref()
  }
  return { ...group, linger }
}

/** Whether one of this server's commands left a process in the background. */
export function lingers(member: Processes.Info): boolean {
  return Array.from(lingering).some((group) => group.has(member))
}

function watchdog(marker: string, tag: string): Writable | undefined {
  const dog = spawn("/bin/sh", ["-c", WATCHDOG, "sh", marker, tag], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  })
  dog.on("error", () => {}).unref()
  dog.stdin?.on("error", () => {})
  // Neither it nor its pipe may keep the server from exiting.
  Object(dog.stdin).unref?.()
  return dog.stdin ?? undefined
}

function processGroup(id: number, dog: Writable | undefined): Group {
  dog?.write(`${id}\n`)
  return {
    has: (member) => member.group === id,
    empty: () => Result.isFailure(Result.try(() => process.kill(-id, 0))),
    kill: () => void Result.try(() => process.kill(-id, "SIGKILL")),
    release: () => void dog?.end(DISMISS),
  }
}

function job(leader: number): Group {
  const made = Windows.job(leader)
  if (made) return { ...made, has: ({ pid }) => made.members().includes(pid), empty: () => made.members().length === 0 }
  // Without a job, the children can be found only while their parent lives. Its id may be another's afterwards.
  const alive = (): boolean => Result.isSuccess(Result.try(() => process.kill(leader, 0)))
  const args = ["/pid", String(leader), "/t", "/f"]
  const kill = (): void => void (alive() && spawn("taskkill", args, { windowsHide: true }).on("error", () => {}))
  return { has: () => false, empty: () => true, kill, release: () => {} }
}
