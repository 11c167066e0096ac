import { chmodSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import path from "node:path"
import { cached, run } from "../cache.js"
import { fetch } from "./debian.js"

const LIBRARIES = "usr/lib/x86_64-linux-gnu"
const PROGRAMS = "usr/lib/wine"

/** Wine 10, unpacked with the newer C library that it needs. Returns the variables that name its two programs. */
export function wine(): { readonly WINELOADER: string; readonly WINESERVER: string } {
  const programs = path.join(cached("wine", unpack), PROGRAMS)
  return { WINELOADER: path.join(programs, "wine64"), WINESERVER: path.join(programs, "wineserver") }
}

function unpack(root: string): void {
  const at = (...parts: string[]): string => path.join(root, ...parts)
  const packages = ["wine64", "libwine", "libc6", "libunwind8", "libz-mingw-w64", "patchelf"]
  fetch(root, ["download", ...packages.map((name) => `${name}/trixie`)])
  for (const archive of readdirSync(root)) {
    run(root, "dpkg-deb", ["--extract", archive, "."])
    rmSync(at(archive))
  }

  const linker = at(LIBRARIES, "ld-linux-x86-64.so.2")
  const patchelf = ["--library-path", at(LIBRARIES), at("usr/bin/patchelf")]
  const changes = ["--set-interpreter", linker, "--force-rpath", "--set-rpath", at(LIBRARIES)]
  run(at(PROGRAMS), linker, [...patchelf, ...changes, "wine64", "wineserver64"])
  // Debian's wrapper names the server by its installed path.
  writeFileSync(at(PROGRAMS, "wineserver"), '#!/bin/sh\nexec "${0}64" -p60 "$@"\n')
  chmodSync(at(PROGRAMS, "wineserver"), 0o755)
  // Away from that path, the server looks for its character tables one folder deeper.
  symlinkSync(".", at("usr/share/wine/wine"))

  // The package's install script would stamp zlib as one of Wine's own libraries.
  const zlib = readFileSync(at("usr/x86_64-w64-mingw32/lib/zlib1.dll"))
  zlib.fill(0, 64, 96).write("Wine builtin DLL", 64)
  writeFileSync(at(LIBRARIES, "wine/x86_64-windows/zlib1.dll"), zlib)
}
