export * as Windows from "./windows.js"

import { Result } from "effect"
import path from "node:path"
import { shared } from "../system/shared.js"

// No `node:` module and no program that comes with Windows tells where a process works, or ends the children of one
// that has exited. So this asks the system itself, through Bun. Under Node it finds no process and makes no job.

const Access = { terminate: 0x1, read: 0x10, quota: 0x100, query: 0x400 }
const Limit = { mayBreakAway: 0x800, killOnClose: 0x2000 }
const JobInfo = { members: 3, limits: 9 }
const MAX_PROCESSES = 16_384
/** Byte offsets in the system's 64-bit structures, each named after the field that it leads to. */
const At = { peb: 8, parent: 40, parameters: 0x20, directory: 0x38, image: 0x60, text: 8, limitFlags: 16, ids: 8 }

export interface Process {
  readonly pid: number
  readonly parent: number
  readonly name: string
  readonly cwd: string
}

/** A process with all that it starts. They end with this server, unless the job is released. */
export interface Job {
  readonly members: () => number[]
  readonly kill: () => void
  readonly release: () => void
}

const system = shared("windows/v1", () => Result.getOrUndefined(Result.try(open)))

/** The processes that this user may look into. A 32-bit one shows a wrong directory. */
export function processes(): Process[] {
  if (!system) return []
  const [ids, size] = [new Uint32Array(MAX_PROCESSES), new Uint32Array(1)]
  system.K32EnumProcesses(ids, ids.byteLength, size)
  const all = Array.from(ids.subarray(0, (size[0] ?? 0) / 4)).flatMap((pid) => describe(pid) ?? [])
  // A process keeps the id of a parent that has gone, and a later one may have been given that id.
  const born = new Map(all.map((item) => [item.pid, item.born]))
  return all.map((item) => ({ ...item, parent: (born.get(item.parent) ?? Infinity) <= item.born ? item.parent : 0 }))
}

/** Puts a process that has just been started into a job of its own. */
export function job(pid: number): Job | undefined {
  const handle = system?.CreateJobObjectW(null, null)
  if (!system || !handle) return undefined
  const limit = (flags: number): void => {
    const limits = Buffer.alloc(144)
    limits.writeUInt32LE(flags, At.limitFlags)
    system.SetInformationJobObject(handle, JobInfo.limits, limits, limits.length)
  }
  limit(Limit.mayBreakAway | Limit.killOnClose)
  if (!using(pid, Access.terminate | Access.quota, (opened) => system.AssignProcessToJobObject(handle, opened)))
    return void system.CloseHandle(handle)
  // The number of a closed handle is given out again.
  let closed = false
  return {
    members: () => {
      const list = Buffer.alloc(At.ids + 8 * MAX_PROCESSES)
      if (!closed) system.QueryInformationJobObject(handle, JobInfo.members, list, list.length, null)
      return Array.from({ length: list.readUInt32LE(4) }, (_, index) => list.readUInt32LE(At.ids + 8 * index))
    },
    kill: () => void (closed || system.TerminateJobObject(handle, 1)),
    release: () => {
      if (closed) return
      closed = true
      limit(Limit.mayBreakAway)
      system.CloseHandle(handle)
    },
  }
}

function describe(pid: number): (Process & { readonly born: bigint }) | undefined {
  return using(pid, Access.query | Access.read, (handle) => {
    // What cannot be read stays zero, and ends as an empty path.
    const read = (address: bigint, length: number): Buffer => {
      const bytes = Buffer.alloc(length)
      if (length > 0) system?.ReadProcessMemory(handle, address, bytes, length, null)
      return bytes
    }
    const [basics, born, unused] = [Buffer.alloc(48), Buffer.alloc(8), Buffer.alloc(8)]
    system?.NtQueryInformationProcess(handle, 0, basics, basics.length, null)
    system?.GetProcessTimes(handle, born, unused, unused, unused)
    const address = read(basics.readBigUInt64LE(At.peb), At.parameters + 8).readBigUInt64LE(At.parameters)
    const parameters = read(address, At.image + 16)
    const text = (at: number): string =>
      read(parameters.readBigUInt64LE(at + At.text), parameters.readUInt16LE(at)).toString("utf16le")
    const [cwd, name] = [text(At.directory), path.basename(text(At.image))]
    if (!path.isAbsolute(cwd)) return undefined
    return { pid, name, cwd, parent: basics.readUInt32LE(At.parent), born: born.readBigUInt64LE() }
  })
}

function using<A>(pid: number, access: number, use: (handle: bigint) => A): A | undefined {
  const handle = system?.OpenProcess(access, 0, pid)
  if (!handle) return undefined
  try {
    return use(handle)
  } finally {
    system?.CloseHandle(handle)
  }
}

function open() {
  if (process.platform !== "win32") return undefined
  const { dlopen } = process.getBuiltinModule("bun:ffi") as typeof import("bun:ffi")
  const kernel = dlopen("kernel32.dll", {
    AssignProcessToJobObject: { args: ["u64", "u64"], returns: "i32" },
    CloseHandle: { args: ["u64"], returns: "i32" },
    CreateJobObjectW: { args: ["ptr", "ptr"], returns: "u64" },
    GetProcessTimes: { args: ["u64", "ptr", "ptr", "ptr", "ptr"], returns: "i32" },
    K32EnumProcesses: { args: ["ptr", "u32", "ptr"], returns: "i32" },
    OpenProcess: { args: ["u32", "i32", "u32"], returns: "u64" },
    QueryInformationJobObject: { args: ["u64", "i32", "ptr", "u32", "ptr"], returns: "i32" },
    ReadProcessMemory: { args: ["u64", "u64", "ptr", "u64", "ptr"], returns: "i32" },
    SetInformationJobObject: { args: ["u64", "i32", "ptr", "u32"], returns: "i32" },
    TerminateJobObject: { args: ["u64", "u32"], returns: "i32" },
  })
  const native = dlopen("ntdll.dll", {
    NtQueryInformationProcess: { args: ["u64", "i32", "ptr", "u32", "ptr"], returns: "i32" },
  })
  return { ...kernel.symbols, ...native.symbols }
}
