import path from "node:path"
import { lifecycle } from "../../packages/testkit/index.js"
import { read } from "../support/suite.js"

/** The manual's pages, by path from the root. */
export const pages = Object.fromEntries(
  ["*.md", "{docs,examples,patches}/*.md"]
    .flatMap((pattern) => Array.from(new Bun.Glob(pattern).scanSync(lifecycle)))
    .map((name) => [name.replaceAll(path.sep, "/"), read(lifecycle, name)]),
)

/** The code blocks of one language. */
export const blocks = (text: string, language: string) =>
  Array.from(text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms")), (match) => match[1])

/** A page's sections, by heading. */
export const sections = (text: string) =>
  Object.fromEntries(text.split(/^#+ /m).map((section) => [section.split("\n", 1)[0], section]))
