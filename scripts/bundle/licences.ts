import { readdirSync, readFileSync } from "node:fs"
import path from "node:path"
import { lifecycle } from "../../packages/testkit/index.js"

interface Manifest {
  readonly name: string
  readonly version: string
  readonly license?: string
  readonly author?: string | { readonly name: string }
}

/** The licence of each package that one of these files belongs to. */
export function licences(sources: readonly string[]): string {
  const folders = sources.flatMap((file) => file.match(/^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/)?.[0] ?? [])
  const notices = new Set(Array.from(new Set(folders), notice).sort())
  return (
    ["The files in this folder hold parts of the packages below.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`) + "\n"
  )
}

function notice(folder: string): string {
  const manifest: Manifest = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"))
  const texts = readdirSync(folder)
    .filter((name) => /^(licen[cs]e|copying|notice)/i.test(name))
    .sort()
    .map((name) => readFileSync(path.join(folder, name), "utf8").replaceAll("\r\n", "\n").trim())
  const title = `${manifest.name} ${manifest.version} (${manifest.license})`
  return [title, ...(texts.length > 0 ? texts : [declared(manifest)])].join("\n\n")
}

/** The terms of a package that names its licence but has no file with it. */
function declared({ name, license, author }: Manifest): string {
  if (license !== "MIT" || !author) throw new Error(`${name} has no licence file, so it cannot be bundled`)
  const mit = readFileSync(path.join(lifecycle, "LICENSE"), "utf8")
  const holder = typeof author === "string" ? author : author.name
  return `The package has no licence file. Its package.json names this licence, and its author: ${holder}\n\n${mit.slice(mit.indexOf("Permission")).trim()}`
}
