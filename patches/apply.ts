import path from "node:path"
import { parseArgs } from "node:util"
import { messageOf } from "../packages/engine/error.js"
import { BRANCH, Checkout } from "./checkout.js"
import { build, folders } from "./series.js"
import { Refusal } from "./source.js"
import { writeTexts } from "./texts.js"

const usage = "bun run patches:apply <checkout> [--check] [--through N] [--out DIR]"

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { check: { type: "boolean" }, through: { type: "string" }, out: { type: "string" } },
  })
  const [directory, ...extra] = positionals
  const count = Number(values.through ?? folders.length)
  if (!directory || extra.length > 0) throw new Refusal(`name one checkout: ${usage}`)
  if (!Number.isInteger(count) || count < 1 || count > folders.length)
    throw new Refusal(`--through takes 1 to ${folders.length}`)
  if (values.check && values.out) throw new Refusal("--check writes nothing, so it does not go with --out")

  const checkout = new Checkout(path.resolve(directory))
  const commits = await build((file) => checkout.read(file), count)
  if (checkout.hasBranch())
    throw new Refusal(`the branch ${BRANCH} exists: the series has been applied; rename or delete it`)
  const titles = commits.map((commit, index) => `  ${index + 1}. ${commit.message.split("\n")[0]}`).join("\n")
  if (values.check) return console.log(`The series would apply to ${checkout.directory}:\n${titles}`)

  const tip = checkout.commit(commits)
  const out = values.out && path.resolve(values.out)
  const written = out ? [...checkout.formatPatch(tip, out), ...writeTexts(commits, out)] : []
  const notes = [...written.map((file) => `Wrote ${file}`), ...checkout.switchTo(tip)]
  console.log([`Made the branch ${BRANCH} in ${checkout.directory}:`, titles, ...notes].join("\n"))
}

await main().catch((error: unknown) => {
  console.error(`Cannot apply the series: ${messageOf(error)}\nThe checkout was left as it was.`)
  process.exitCode = 1
})
