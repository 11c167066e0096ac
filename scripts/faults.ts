import { parseArgs } from "node:util"
import { type Part, sweep } from "../test/faults/runner.js"

// The fault sweep: `npm run test:faults -- [--minutes M] [--jobs J] [--seed S] [--part I/N] [--only OPERATION/SHAPE/KIND/POINT]`.
// A part has some cases of every scenario, and with one seed the N parts have them all, for N machines or N nights.
// `--part 3-5/8` is quicker than those three in turn, as each run first spends minutes on finding the scenarios' points.
// The kinds are `none`, `fail` (one call fails), `kill` (nothing more reaches the disk), `sigkill` (a real one), `git`
// (git is killed as it writes) and `full` (the disk). FAULTS_NO_MOUNT=1 imitates a full disk, as where mounting fails.

const text = { type: "string" } as const
const { values } = parseArgs({ options: { minutes: text, jobs: text, seed: text, part: text, only: text } })

function positive(name: "minutes" | "jobs" | "seed"): number | undefined {
  if (values[name] === undefined) return undefined
  const value = Number(values[name])
  if (value > 0 && (name === "minutes" || Number.isInteger(value))) return value
  throw new Error(`Expected a positive number for --${name}, not ${values[name]}`)
}

function part(given = "1/1"): Part {
  const [, from, to = from, of] = given.match(/^(\d+)(?:-(\d+))?\/(\d+)$/) ?? []
  const [first, last, all] = [Number(from), Number(to), Number(of)]
  if (first >= 1 && first <= last && last <= all) return [first, last, all]
  throw new Error(`Expected a part such as 3/8, or some such as 3-5/8, for --part, not ${given}`)
}

const minutes = positive("minutes")
const { run, failures } = await sweep(
  {
    seed: positive("seed") ?? 1,
    jobs: positive("jobs") ?? 1,
    seconds: minutes && minutes * 60,
    part: part(values.part),
    only: values.only,
  },
  console.log,
)
if (run === 0) console.error("No case was run.")
process.exitCode = run === 0 || failures.length > 0 ? 1 : 0
