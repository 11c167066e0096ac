import { Result } from "effect"
import { lstatSync, readdirSync, readlinkSync } from "node:fs"
import { Bytes } from "../system/bytes.js"
import { Tree } from "../system/tree.js"

/** The files under `root` that some process has open for writing, in the form of `Bytes`. Only Linux tells. */
export async function openForWriting(root: string): Promise<Set<string>> {
  const found = new Set<string>()
  if (process.platform !== "linux") return found
  const prefix = Bytes.of(`${root}/`)
  // Processes end and files are closed while we look, and other users' are hidden.
  const look = <A>(read: () => A): A | undefined => Result.getOrUndefined(Result.try(read))
  await Tree.filter(readdirSync("/proc").filter(Number), (pid) => {
    for (const descriptor of look(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const file = `/proc/${pid}/fd/${descriptor}`
      const target = look(() => readlinkSync(file, "buffer").toString("latin1"))
      if (target?.startsWith(prefix) && look(() => lstatSync(file).mode & 0o200)) found.add(target.slice(prefix.length))
    }
    return false
  })
  return found
}
