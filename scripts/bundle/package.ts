import { cpSync } from "node:fs"
import path from "node:path"
import manifest from "../../package.json" with { type: "json" }
import { lifecycle, write } from "../../packages/testkit/index.js"
import { code } from "./code.js"
import { licences } from "./licences.js"
import { declarations } from "./types.js"

export interface Options {
  /** Whether to write the declarations, which take most of the time. */
  readonly types: boolean
}

/** The files of `dist/`, by their paths inside it. */
export async function dist(options: Options): Promise<Record<string, string>> {
  const parts = [await code(), ...(options.types ? [declarations()] : [])]
  const notices = licences(parts.flatMap((part) => part.sources))
  return Object.assign({ "LICENSES.txt": notices }, ...parts.map((part) => part.files))
}

/** Writes the package into a folder as a user gets it, but built from the source as it is now. */
export async function assemble(folder: string, options: Options): Promise<string> {
  for (const name of ["package.json", "README.md", "LICENSE", ...manifest.files])
    if (name !== "dist") cpSync(path.join(lifecycle, name), path.join(folder, name), { recursive: true })
  write(path.join(folder, "dist"), await dist(options))
  return folder
}

/** The variables that make tests use the package in a folder. */
export function testVariables(folder: string): Record<string, string> {
  return {
    OPENCODE_TEST_LIFECYCLE: folder,
    OPENCODE_TEST_COMMAND: path.join(folder, manifest.bin["opencode-worktree"]),
  }
}
