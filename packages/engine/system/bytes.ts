export * as Bytes from "./bytes.js"

import path from "node:path"

// File names need not be UTF-8, so snapshots hold them as git gave them: one character for each byte.

/** The file system's name for a path that git reported under `root`. */
export function file(root: string, name: string): Buffer {
  // On Windows, Bun passes some paths on as they are spelled, where `.` would be a name like any other.
  if (process.platform === "win32") return Buffer.from(path.join(root, text(name)))
  return Buffer.concat([Buffer.from(root + path.sep), Buffer.from(name, "latin1")])
}

/** A path that git reported, as text. */
export function text(name: string): string {
  return Buffer.from(name, "latin1").toString()
}

/** A relative path in the form that git reports. */
export function of(relative: string): string {
  return Buffer.from(relative.replaceAll(path.sep, "/")).toString("latin1")
}

/** Paths as input for `git -z --stdin`. */
export function input(names: readonly string[]): { readonly input: string; readonly encoding: "latin1" } {
  return { input: names.map((name) => `${name}\0`).join(""), encoding: "latin1" }
}
