import { shapes } from "../differential/shapes.js"
import { study } from "./check.js"
import type { Job, Report } from "./runner.js"
import { FILTERED, operations, ORDINARY } from "./scenarios.js"

// Runs one share of the scenarios, a few cases of each in turn, so that a sweep which is cut short is still a fair sample.

const TURN = 4
const HANG_SECONDS = 120
const { seed, only = "", seconds, share, jobs, part = [1, 1, 1] }: Job = JSON.parse(process.argv[2])
const send = (report: Report) => process.send(report)
for (const event of ["SIGINT", "SIGTERM", "disconnect"]) process.on(event, () => process.exit(1))

const shuffled = (items, salt = "") =>
  items
    .map((item) => [Number(Bun.hash(`${seed} ${salt} ${item.name}`)), item])
    .toSorted(([left], [right]) => left - right)
    .map(([, item]) => item)

const version = Bun.spawnSync(["git", "--version"])
  .stdout.toString()
  .match(/\d+\.\d+\.\d+/)[0]
const patterns = only.split("/").map((part) => new RegExp(`^(${part || ".*"})$`))
const wanted = (name: string) => name.split("/").every((part, at) => patterns[at]?.test(part) ?? true)

// A case is placed by its call and not by its number, which concurrent work moves from run to run.
function inPart(scenario: string, { kind, point, write }) {
  const place = Number(Bun.hash(`${seed} ${scenario} ${kind} ${point} ${write}`) >> 32n) / 2 ** 32
  const [first, last, all] = part
  const which = Math.floor(place * all) + 1
  return which >= first && which <= last
}

const scenarios = shuffled(
  Object.entries(shapes)
    .filter(([, { since = "0", program = "git" }]) => Bun.semver.satisfies(version, `>=${since}`) && Bun.which(program))
    .flatMap(([shape]) =>
      Object.keys(operations).map((operation) => ({
        operation,
        shape,
        name: `${operation}/${shape.replace(/^an? /, "").replace(/\W+/g, "-").replace(/^-/, "")}`,
      })),
    )
    .filter(({ name, operation, shape }) => wanted(name) && (operations[operation].shapes?.includes(shape) ?? true)),
).filter((_, at) => at % jobs === share)
send({ scenarios: scenarios.length })

/** An error or a hang is a failure too. The process cannot be trusted after a hang. */
async function guarded(operation: string, kind: string, name: string, work) {
  const timer = setTimeout(() => {
    send({ operation, kind, name, struck: true, wrong: [`no end after ${HANG_SECONDS} seconds`] })
    setTimeout(() => process.exit(1), 100)
  }, HANG_SECONDS * 1000)
  try {
    return await work()
  } catch (error) {
    send({ operation, kind, name, struck: true, wrong: String(error?.stack ?? error).split("\n") })
  } finally {
    clearTimeout(timer)
  }
}

const isFirst = ({ shape }) => [ORDINARY, FILTERED].includes(shape)
const [first, rest] = [scenarios.filter(isFirst), scenarios.filter((scenario) => !isFirst(scenario))]
let faulted = false
// On a slow machine the time may be up before the first fault, and a sweep without one shows nothing.
const spent = () => (seconds && faulted ? performance.now() / 1000 / seconds : 0)

while (first.length + rest.length > 0 && spent() < 1) {
  // The other shapes get the last third of the time, even if the first two are not done.
  const queue = rest.length === 0 || (first.length > 0 && spent() < 2 / 3) ? first : rest
  const scenario = queue.shift()
  const { operation, shape, name } = scenario
  if (!scenario.cases) {
    const { cases = [], note } = (await guarded(operation, "none", `${name}/none`, () => study(operation, shape))) ?? {}
    const chosen = cases.filter((one) => wanted(`${name}/${one.name}`) && inPart(name, one))
    scenario.cases = shuffled(chosen, name).toSorted((a, b) => (b.kind === "none") - (a.kind === "none"))
    send({ operation, name, note, kinds: chosen.map(({ kind }) => kind) })
  }
  for (const { kind, point, run, name: fault } of scenario.cases.splice(0, TURN)) {
    if (spent() >= 1) break
    await guarded(operation, kind, `${name}/${fault}`, async () =>
      send({ operation, kind, name: `${name}/${fault}`, point, ...(await run()) }),
    )
    faulted ||= kind !== "none"
  }
  if (scenario.cases.length > 0) queue.push(scenario)
}
process.send("done", () => process.exit())
