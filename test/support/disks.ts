import { mkdtempSync, rmdirSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import type { Sandbox } from "../../packages/testkit/index.js"

const run = (...command: string[]) => Boolean(Bun.which(command[0])) && Bun.spawnSync(command).success

function possible(...args: string[]) {
  const folder = mkdtempSync(path.join(tmpdir(), "opencode-test-mount-"))
  const mounted = run("mount", ...args, folder) && run("umount", folder)
  rmdirSync(folder)
  return mounted
}

/** Mounting takes root, and many containers forbid it even then. */
export const canMount = possible("-t", "tmpfs", "none")
export const canLoop = canMount && Boolean(Bun.which("mkfs.ext4")) && run("losetup", "--find")

/** Mounts a file system in the sandbox until it is disposed of. */
export function mount(sandbox: Sandbox, args: string[], at = sandbox.folder("disk")) {
  const { success, stderr } = Bun.spawnSync(["mount", ...args, at])
  if (!success) throw new Error(`mount failed: ${stderr}`)
  // The server may still have files open there.
  return { at, [Symbol.dispose]: () => void run("umount", "--lazy", at) }
}

/** Makes an ext4 file system in a file. */
export function image(sandbox: Sandbox, megabytes: number) {
  const file = path.join(sandbox.folder("image"), "disk")
  run("mkfs.ext4", "-q", "-m", "0", file, `${megabytes}M`)
  return file
}

/** Writes files into a folder until its disk has no block left. */
export function fill(folder: string) {
  // Ext4 gives out the blocks of deleted files only once its journal has been written.
  run("sync", "--file-system", folder)
  // A new file may need more blocks than the last one, for its folder, so an old file grows to take that.
  const last = path.join(folder, "filler")
  writeFileSync(last, "", { flag: "a" })
  for (const size of [1 << 20, 1 << 14, 1 << 9, 1 << 8])
    for (let room = true; room;)
      try {
        const file = size > 1 << 8 ? `${last}-${crypto.randomUUID()}` : last
        writeFileSync(file, Buffer.alloc(size, 1), { flag: "a", flush: true })
      } catch (error) {
        if (error.code !== "ENOSPC") throw error
        room = false
      }
}
