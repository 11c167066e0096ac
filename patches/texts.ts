import { readFileSync, writeFileSync } from "node:fs"
import path from "node:path"
import type { Commit } from "./series.js"

// What is sent along with the commits. Upstream closes a pull request that lacks the sections of its template.

/** Writes the design issue and each commit's pull request into a folder. The first line of each is its title. */
export function writeTexts(commits: readonly Commit[], out: string): string[] {
  const texts: [name: string, text: string][] = [
    ["design-issue.md", read("design-issue.md")],
    ...commits.map((commit, at): [string, string] => [`pull-request-${at + 1}.md`, pullRequest(commit, at)]),
  ]
  for (const [name, text] of texts) writeFileSync(path.join(out, name), `${text}\n`)
  return texts.map(([name]) => path.join(out, name))
}

function pullRequest({ message }: Commit, earlier: number): string {
  const [title = "", ...paragraphs] = message.trim().split("\n\n")
  const fix = title.startsWith("fix")
  const { refs = [], what = [] } = Object.groupBy(paragraphs, (text) => (text.startsWith("Refs ") ? "refs" : "what"))
  const box = (checked: boolean, label: string): string => `- [${checked ? "x" : " "}] ${label}`
  const sections = {
    "Issue for this PR": [
      fix ? "Fixes #ISSUE" : "Part of #DESIGN_ISSUE",
      ...refs,
      ...(earlier > 0 ? ["It builds on #PREVIOUS."] : []),
    ],
    "Type of change": [
      [
        box(fix, "Bug fix"),
        box(!fix, "New feature"),
        box(false, "Refactor / code improvement"),
        box(false, "Documentation"),
      ].join("\n"),
    ],
    "What does this PR do?": what,
    "How did you verify your code works?": [read("verified.md")],
    "Screenshots / recordings": ["No screen changes."],
    // Only the sender can say that it has been tested in the monorepo.
    Checklist: [
      [
        box(false, "I have tested my changes locally"),
        box(true, "I have not included unrelated changes in this PR"),
      ].join("\n"),
    ],
  }
  return [title, ...Object.entries(sections).flatMap(([heading, parts]) => [`### ${heading}`, ...parts])].join("\n\n")
}

function read(name: string): string {
  return readFileSync(path.join(import.meta.dir, name), "utf8").trim()
}
