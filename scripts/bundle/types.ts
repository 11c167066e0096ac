import { spawnSync } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import path from "node:path"
import manifest from "../../package.json" with { type: "json" }
import { lifecycle, Sandbox, write } from "../../packages/testkit/index.js"
import type { Part } from "./code.js"

const modules = path.join(lifecycle, "node_modules")
const specifiers = /(?<=\b(?:from |import ?\(?)")[^"\n]+(?=")/g

/**
 * The declarations that the exports lead to. Payloads' types are inferred by zod, which a user need not have, so its
 * declarations come along. Those of Effect and OpenCode must be the user's own.
 */
export function declarations(): Part {
  const entries = Object.values(manifest.exports).flatMap((target) =>
    typeof target === "string" ? [] : path.posix.relative("dist", target.types),
  )
  const sandbox = new Sandbox()
  try {
    const emitted = sandbox.folder("types")
    const report = emit(entries, emitted)
    const files: Record<string, string> = {}
    const sources: string[] = []
    const queue = new Set(entries)
    for (const name of queue) {
      const source = path.join(name.startsWith("zod/") ? modules : emitted, name)
      if (!existsSync(source)) throw new Error(`There are no declarations for ${name}.\n${report}`)
      sources.push(source)
      const folder = path.posix.dirname(name)
      files[name] = readFileSync(source, "utf8").replace(specifiers, (specifier) => {
        const own = specifier === "zod" ? `./${path.posix.relative(folder, "zod/index.js")}` : specifier
        if (own.startsWith(".")) queue.add(path.posix.join(folder, own).replace(/\.js$/, ".d.ts"))
        return own.replace(/^\.\/\.\./, "..")
      })
    }
    return { files, sources }
  } finally {
    sandbox.remove()
  }
}

/** Returns what tsc said. It also reports on files whose declarations no export needs, so that alone is no failure. */
function emit(entries: readonly string[], folder: string): string {
  const rootDir = path.join(lifecycle, "packages")
  const config = {
    extends: path.join(lifecycle, "tsconfig.json"),
    compilerOptions: {
      noEmit: false,
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      typeRoots: [modules],
      rootDir,
      outDir: folder,
    },
    include: entries.map((name) => path.join(rootDir, name.replace(/\.d\.ts$/, ".ts"))),
  }
  write(folder, { "tsconfig.json": JSON.stringify(config) })
  const tsc = spawnSync(process.execPath, [path.join(modules, "typescript/bin/tsc"), "-p", folder], {
    encoding: "utf8",
  })
  return tsc.stdout + tsc.stderr
}
