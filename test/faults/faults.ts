// Wraps the calls by which this process starts git or writes to a disk. Each such call is a point, where a fault can
// strike. An `import` of these modules keeps the functions that it first finds, so this file is preloaded.

const [fs, promises, processes] = ["fs", "fs/promises", "child_process"].map((name) => require(`node:${name}`))

/** A call, such as `rename` or `git read-tree`, and which of those it is. Concurrent work moves this less than a count. */
export interface Point {
  call: string
  nth: number
}

/** What happens to a call: it throws that error code, or git runs under that command, or nothing. */
type Verdict = { code: string } | { under: string[] } | undefined | void
export type Judge = (point: Point, needsRoom: boolean) => Verdict

let judge: Judge | undefined
let counts: Record<string, number> = {}
let inside = false
let pending = 0

/** Has `next` decide on every call from now on. */
export function watch(next?: Judge) {
  judge = next
  counts = {}
}

/** Whether a write or a git is under way. */
export const busy = () => pending > 0

/** Makes a call, in which the runtime's own calls and the judge's are no points. */
function intercept(call: string, needsRoom: boolean, go: (verdict: Verdict) => unknown) {
  if (inside || !judge) return go()
  inside = true
  try {
    return go(judge({ call, nth: (counts[call] = (counts[call] ?? 0) + 1) }, needsRoom))
  } finally {
    inside = false
  }
}

const takeRoom = "appendFile copyFile cp link mkdir mkdtemp open symlink write writev writeFile".split(" ")
const others = "chmod fchmod datasync fdatasync fsync sync lutimes utimes rename rm rmdir truncate ftruncate unlink"
const writing = (flags = "r") => (typeof flags === "string" ? /[wa+]/.test(flags) : (flags & 3) !== 0)

function wrap(owner, suffix: "" | "Sync") {
  for (const call of [...takeRoom, ...others.split(" ")]) {
    const real = owner[call + suffix]
    if (!real) continue
    owner[call + suffix] = function (...args) {
      const go = (verdict?: Verdict) => {
        if (!verdict) return real.apply(this, args)
        const error = Object.assign(new Error(`${verdict.code}: injected fault, ${call}`), verdict, { syscall: call })
        if (suffix) throw error
        return Promise.reject(error)
      }
      const result = call === "open" && !writing(args[1]) ? go() : intercept(call, takeRoom.includes(call), go)
      if (suffix) return result
      pending++
      return result.finally(() => pending--)
    }
  }
}

const handle = await promises.open(import.meta.path)
await handle.close()
wrap(Object.getPrototypeOf(handle), "")
wrap(promises, "")
wrap(fs, "Sync")

const spawn = processes.spawn
processes.spawn = (program: string, args: string[], options) => {
  if (program !== "git") return spawn(program, args, options)
  const valued = ["-c", "-C", "--git-dir", "--work-tree"]
  const command = args.find((arg, at) => !arg.startsWith("-") && !valued.includes(args[at - 1]))
  return intercept(`git ${command}`, true, (verdict) => {
    const refuse = ["sh", "-c", `echo "fatal: injected fault" >&2; exit 128`]
    const [first, ...rest] = [...(verdict ? (verdict.under ?? refuse) : []), program, ...args]
    const child = spawn(first, rest, options)
    if (child.pid) pending++
    return child.on("exit", () => pending--)
  })
}

/** With strace, git can be killed at a chosen write. Without, a limit on the size of files kills it at its first. */
const canTrace = Boolean(Bun.which("strace")) && Bun.spawnSync(["strace", "-o/dev/null", "true"]).success
const changes = "write,?rename,?renameat,?renameat2,?link,?linkat,?unlink,?unlinkat,?symlink,?symlinkat"
const limited = (script = "") => ({ under: ["sh", "-c", `${script} ulimit -c 0; ulimit -f 0; exec "$0" "$@"`] })

/** Runs git so that `writes` can read `log`. */
export function traced(log: string): Verdict {
  if (canTrace) return { under: ["strace", "-fqy", "--seccomp-bpf", "-s0", `-o${log}`, `-etrace=execve,${changes}`] }
}

/** The system calls by which a traced git changed a file, such as `rename:2` for its second rename. */
export function writes(log: string): string[] {
  if (!canTrace) return ["first"]
  const lines = [...fs.readFileSync(log, "latin1").matchAll(/^(\d+) +(\w+)\((.*)/gm)]
  const seen = {}
  return lines.flatMap(([, pid, call, rest]) => {
    if (pid !== lines[0][1] || call === "execve") return []
    seen[call] = (seen[call] ?? 0) + 1
    return (call === "write" ? /^\d+<\/(?!dev\/null)/ : /= 0$/).test(rest) ? `${call}:${seen[call]}` : []
  })
}

export interface Fault extends Point {
  kind: "fail" | "kill" | "sigkill" | "git" | "full"
  /** For `git`: one of its `writes`. */
  write?: string
}

/** Sets a fault up, and returns a way to ask whether it has struck. `fill` fills the disk, where that is possible. */
export function arm({ kind, call, nth, write }: Fault, fill?: () => void) {
  let struck = false
  watch((point, needsRoom) => {
    const now = point.call === call && point.nth === nth
    struck ||= now
    if (now && kind === "fail") return { code: "EIO" }
    if (now && kind === "sigkill") process.kill(process.pid, "SIGKILL")
    if (now && kind === "git") {
      const [name, when] = write.split(":")
      const kill = ["strace", "-o/dev/null", `-etrace=${name}`, `-einject=${name}:signal=KILL:when=${when}`]
      return canTrace ? { under: kill } : limited()
    }
    // A process that can change nothing more leaves the disk as a dead one does, and need not be started again.
    if (struck && kind === "kill") return { code: "EIO" }
    if (now && kind === "full") fill?.()
    if (struck && kind === "full" && !fill && needsRoom)
      return point.call.startsWith("git ") ? limited("trap '' XFSZ;") : { code: "ENOSPC" }
  })
  return () => struck
}
