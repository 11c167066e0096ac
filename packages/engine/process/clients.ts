export * as Clients from "./clients.js"

import { Result } from "effect"
import { readdirSync, readFileSync, readlinkSync } from "node:fs"
import { Processes } from "./processes.js"

/**
 * Those of the given processes that may be waiting for this server's answer: one with a connection to it, the scripts
 * that started that one, and whatever reads their output through a pipe. Only Linux tells; elsewhere there are none.
 */
export function among(pids: readonly number[]): ReadonlySet<number> {
  const found = new Set<number>()
  if (pids.length === 0 || process.platform !== "linux") return found
  const sockets = clientSockets()
  for (const name of list("/proc").filter((item) => /^\d+$/.test(item))) {
    const line = ancestry(Number(name))
    if (line.some((pid) => pids.includes(pid)) && descriptors(Number(name)).some((item) => sockets.has(item)))
      for (const pid of line) found.add(pid)
  }
  // A set's loop also visits what is added during it, so this follows a pipeline to its end.
  for (const writer of found) {
    const pipe = descriptor(writer, "1")
    if (pipe.startsWith("pipe:")) for (const pid of pids) if (descriptor(pid, "0") === pipe) found.add(pid)
  }
  return found
}

/** The other ends of this process's TCP connections, as /proc names them. */
function clientSockets(): ReadonlySet<string> {
  const own = new Set(descriptors(process.pid))
  // An IPv4 client of an IPv6 listener has another spelling at each end, so only the ports are compared.
  const rows = ["tcp", "tcp6"]
    .flatMap((table) =>
      Result.getOrElse(
        Result.try(() => readFileSync(`/proc/net/${table}`, "utf8")),
        () => "",
      ).split("\n"),
    )
    .map((line) => line.trim().split(/\s+/))
    .map((row) => ({ near: row[1]?.slice(-4), far: row[2]?.slice(-4), state: row[3], socket: `socket:[${row[9]}]` }))
  const ours = rows.filter((row) => own.has(row.socket))
  const listening = new Set(ours.filter((row) => row.state === "0A").map((row) => row.near))
  const accepted = new Set(ours.filter((row) => listening.has(row.near)).map((row) => `${row.far} ${row.near}`))
  return new Set(rows.filter((row) => accepted.has(`${row.near} ${row.far}`)).map((row) => row.socket))
}

function ancestry(pid: number): number[] {
  return pid > 1 ? [pid, ...ancestry(Processes.parentOf(pid) ?? 0)] : []
}

function descriptors(pid: number): string[] {
  return list(`/proc/${pid}/fd`).map((fd) => descriptor(pid, fd))
}

function descriptor(pid: number, fd: string): string {
  return Result.getOrUndefined(Result.try(() => readlinkSync(`/proc/${pid}/fd/${fd}`))) ?? ""
}

/** A process may be another user's, or have just ended. */
function list(folder: string): string[] {
  return Result.getOrUndefined(Result.try(() => readdirSync(folder))) ?? []
}
