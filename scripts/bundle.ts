import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs"
import path from "node:path"
import { lifecycle, write } from "../packages/testkit/index.js"
import { dist } from "./bundle/package.js"

// Writes `dist/`. With `--check` it writes nothing, and fails if that is not what the source gives.

const folder = path.join(lifecycle, "dist")
const files = await dist({ types: true })

if (process.argv.includes("--check")) {
  const present = new Map(
    (existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [])
      .filter((entry) => entry.isFile())
      .map((entry) => path.join(entry.parentPath, entry.name))
      .map((file) => [path.relative(folder, file).replaceAll(path.sep, "/"), readFileSync(file, "utf8")]),
  )
  const stale = [...new Set([...Object.keys(files), ...present.keys()])].filter(
    (name) => files[name] !== present.get(name),
  )
  if (stale.length > 0) {
    console.error(`dist/ is stale: ${stale.join(", ")}`)
    console.error('Run `npm run bundle`, and commit dist/ by itself as "Rebuild the bundle".')
    process.exitCode = 1
  }
} else {
  rmSync(folder, { recursive: true, force: true })
  write(folder, files)
}
