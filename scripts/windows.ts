import { spawnSync } from "node:child_process"
import { mkdtempSync, rmSync, symlinkSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { lifecycle } from "../packages/testkit/index.js"
import { assemble } from "./bundle/package.js"
import { npmBin } from "./cache.js"
import { git } from "./windows/git.js"
import { wine } from "./windows/wine.js"

// Runs test/windows on the real `opencode.exe`: under Wine on Debian, and as it is on Windows. Arguments are passed on.

const tests = ["test", "--timeout=180000", "./test/windows/", ...process.argv.slice(2)]
const folder = mkdtempSync(path.join(tmpdir(), "opencode-test-windows-"))

async function underWine(): Promise<number> {
  const onZ = (file: string): string => path.win32.join("Z:", file)
  const programs = wine()
  const bun = npmBin("@oven/bun-windows-x64", "1.5.0")
  const env = {
    ...process.env,
    ...programs,
    // A new prefix has a Wine server of its own, so ending that ends only what this run started.
    WINEPREFIX: path.join(folder, "prefix"),
    WINEPATH: [bun, git()].map(onZ).join(";"),
    WINEDEBUG: "-all",
    // Wine would offer to download the first two, and would hold a crashed program for the third.
    WINEDLLOVERRIDES: "mscoree=;mshtml=;winedbg.exe=d",
    LC_ALL: "C.UTF-8",
    OPENCODE_TEST_OTHER_DRIVE: "W:\\",
    OPENCODE_TEST_V2: onZ(path.join(npmBin("@opencode/cli-windows-x64", "2.2.5"), "opencode.exe")),
    OPENCODE_TEST_LIFECYCLE: onZ(await assemble(path.join(folder, "plugin"), { types: false })),
  }
  const options = { cwd: lifecycle, env }
  const drive = mkdtempSync("/dev/shm/opencode-test-")
  try {
    spawnSync(programs.WINELOADER, ["wineboot", "--init"], { ...options, stdio: "ignore" })
    symlinkSync(drive, path.join(env.WINEPREFIX, "dosdevices", "w:"))
    const child = Bun.spawn([programs.WINELOADER, path.join(bun, "bun.exe"), ...tests], { ...options, stderr: "pipe" })
    for (const stream of [child.stdout, child.stderr])
      void stream.pipeTo(new WritableStream({ write: (chunk) => void process.stderr.write(chunk) }))
    return await child.exited
  } finally {
    spawnSync(programs.WINESERVER, ["--kill"], options)
    spawnSync(programs.WINESERVER, ["--wait"], options)
    rmSync(drive, { recursive: true })
  }
}

try {
  process.exitCode = await (process.platform === "win32"
    ? Bun.spawn([process.execPath, ...tests], { stdio: ["inherit", "inherit", "inherit"] }).exited
    : underWine())
} finally {
  rmSync(folder, { recursive: true, force: true })
}
