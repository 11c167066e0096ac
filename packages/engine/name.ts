export * as Name from "./name.js"

import { createHash } from "node:crypto"
import path from "node:path"

const MAX_CHARACTERS = 100
// File systems allow 255 bytes; the rest is for a numbered suffix and git's ".lock".
const MAX_BYTES = 230
const separator = /[/\\]/

/** Why a name cannot be used, or undefined if it can. */
export function problem(name: string, platform: NodeJS.Platform = process.platform): string | undefined {
  if (name.length > MAX_CHARACTERS * 2 || Array.from(name).length > MAX_CHARACTERS)
    return `it is longer than ${MAX_CHARACTERS} characters`
  if (name.trim() === "") return "it is empty"
  if (/\p{Cc}/u.test(name) || !name.isWellFormed()) return "it contains a control character"
  const segments = name.trim().split(separator)
  if (segments[0] === "" || segments.includes("..")) return "it would leave the parent directory"
  if (segments.includes(".") || folder(name).toLowerCase() === ".git") return '"." and ".git" are reserved'
  if (platform === "win32" && /[<>:"|?*]|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(folder(name)))
    return "Windows does not allow it as the name of a folder"
  return undefined
}

/** The name, cut to fit a file system and with the suffix of its `attempt`: `login`, `login-2`, `login-3`. */
export function numbered(name: string, attempt: number): string {
  const fitted = name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(MAX_BYTES)).read)
  const base = fitted.trim().replace(/[/\\]+$/, "")
  return attempt === 1 ? base : `${base}-${attempt}`
}

/** A name for the task that a message asks for: its first few words. Undefined if it has none. */
export function of(message: string): string | undefined {
  const words =
    message
      .slice(0, 500)
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []
  const telling = words.filter((word) => !/^(a|an|the|please|can|could|you)$/.test(word))
  const name = Array.from(telling.slice(0, 5).join("-")).slice(0, 40).join("").replace(/-$/, "")
  return problem(name) ? undefined : name
}

/** The directory's name: `feat/login` is in `feat-login`. */
export function folder(name: string): string {
  return name.trim().split(separator).filter(Boolean).join("-")
}

/** Fills in a branch template. What git-check-ref-format(1) forbids becomes a hyphen. */
export function branch(template: string, name: string): string {
  const parts = template.replaceAll("{name}", () => name).split("/")
  const valid = parts
    .filter(Boolean)
    .map((part) => part.replace(/[\p{Cc} ~^:?*[\\]|\.{2,}|@\{|^\.|\.$|\.(?=lock$)/gu, "-"))
    .join("/")
  // These are valid refs, but not valid branches.
  return /^-|^(HEAD|@)$/.test(valid) ? `_${valid}` : valid
}

/** A name for databases and the like: up to 40 of `a-z0-9-`, starting with a letter, ending in a hash of the directory. */
export function slug(directory: string, attempt = 1): string {
  const words =
    path
      .basename(directory)
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  const stem = (/^[a-z]/.test(words[0] ?? "") ? words : ["wt", ...words]).join("-")
  return `${stem.slice(0, 31).replace(/-$/, "")}-${hash(attempt === 1 ? directory : `${directory}\0${attempt}`).slice(0, 8)}`
}

/** A short file name that stands for any text. */
export function hash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16)
}
