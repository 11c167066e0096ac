import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs"
import { availableParallelism } from "node:os"
import path from "node:path"
import { cached, run } from "../cache.js"
import { fetch, install } from "./debian.js"

const TARGET = "x86_64-w64-mingw32"
const variables = {
  // Git's Makefile picks its Windows port by these.
  uname_S: "MINGW",
  uname_M: "x86_64",
  uname_O: "Msys",
  uname_R: "3.0",
  MSYSTEM: "MINGW64",
  CC: `${TARGET}-gcc`,
  AR: `${TARGET}-ar`,
  RC: `${TARGET}-windres -O coff`,
  // It is built for a few tests, so the build's speed matters more than its own.
  CFLAGS: "-O0 -w",
  LDFLAGS: "-static",
  USE_LIBPCRE: "",
  USE_GETTEXT_SCHEME: "",
  ...Object.fromEntries("CURL EXPAT GETTEXT ICONV OPENSSL PERL TCLTK".split(" ").map((part) => [`NO_${part}`, "1"])),
}

/** The folder of a `git.exe` that is compiled from Debian's source. It has no `sh`, so no hooks or submodules. */
export function git(): string {
  return path.join(cached("git-windows", build), "mingw64/bin")
}

function build(root: string): void {
  install(["gcc-mingw-w64-x86-64-win32", "libz-mingw-w64-dev", "make", "xz-utils"])
  const source = path.join(root, "source")
  mkdirSync(source)
  fetch(source, ["source", "--download-only", "git"])
  const archives = readdirSync(source).filter((name) => name.endsWith(".orig.tar.xz"))
  run(source, "tar", ["--strip-components=1", "-xf", ...archives])
  const settings = Object.entries(variables).map(([name, value]) => `${name}=${value}`)
  run(source, "make", [`--jobs=${availableParallelism()}`, ...settings, "git.exe"])
  const installed = (folder: string): string => path.join(root, "mingw64", folder)
  for (const folder of ["bin", "libexec/git-core", "share/git-core/templates"])
    mkdirSync(installed(folder), { recursive: true })
  for (const folder of ["bin", "libexec/git-core"])
    copyFileSync(path.join(source, "git.exe"), path.join(installed(folder), "git.exe"))
  rmSync(source, { recursive: true })
}
