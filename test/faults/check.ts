import path from "node:path"
import { shapes } from "../differential/shapes.js"
import { exhaust, free, root, save, scratch, start } from "./disk.js"
import { type Call, forget, open } from "./engine.js"
import { arm, type Fault, type Point, traced, watch, writes } from "./faults.js"
import { build, operations, ORDINARY } from "./scenarios.js"
import { differences, fingerprint, read, type State } from "./state.js"

// One operation on one shape: a run without faults finds its points and the state after, and each case is held to that.

const disposable = /(^|\/)node_modules\//
const fixtures = new Map()

async function fixture(shape: string) {
  if (!fixtures.has(shape)) {
    const b = start()
    fixtures.set(shape, { b, place: await build(b, shapes[shape]), restore: save() })
  }
  return fixtures.get(shape)
}

const ask = (engine, call: Call) =>
  engine.call(...call).then(
    (answer) => ({ answer: answer ?? {} }),
    // A reset is final before its hooks run. If one fails, the error says so and names the operation to undo.
    ({ message, operation }) =>
      /was reset\..* hook .*failed/.test(message)
        ? { answer: { operation, unprovisioned: true } }
        : { error: String(message) },
  )

/** Returns the scenario's cases by name, or why it has none. A case answers with the lines of its failure, if any. */
export async function study(name: string, shape: string) {
  const operation = operations[name]
  const { b, restore: toStart, ...made } = await fixture(shape)
  const place = { ...made.place, commands: operation.commands }
  const state = () => read(root, { parent: place.parent, skip: b.log })

  toStart()
  operation.edit?.(b, place)
  let earlier
  if (operation.after) {
    await using engine = await open(place)
    if (name.startsWith("undo") && !engine.has("undo")) return { note: "the engine has no undo", cases: [] }
    earlier = await ask(engine, operations[operation.after].call(place.directory))
    if (earlier.error) return { note: `${operation.after} is refused: ${earlier.error}`, cases: [] }
  }
  const call = operation.call(place.directory, earlier?.answer)
  const [restore, before] = [save(), state()]

  async function plainly(call: Call, judge?) {
    restore()
    await using engine = await open(place)
    watch(judge)
    const outcome = await ask(engine, call)
    watch()
    return { ...outcome, state: state() }
  }
  const points: Seen[] = []
  const after = await plainly(call, (point) => {
    const log = path.join(scratch, String(points.length))
    points.push({ ...point, log, disk: fingerprint(root) })
    if (point.call.startsWith("git ")) return traced(log)
  })
  // Either would let every case pass with nothing shown.
  if (!points.some((point) => point.call.startsWith("git "))) throw new Error("No call of git was seen")
  if (after.error && !operation.mayRefuse && (shape === ORDINARY || operation.shapes))
    throw new Error(`It is refused without a fault: ${after.error}`)
  let staying: State | undefined

  /** Recovers, and says what is wrong then. */
  async function verdict(engine, { answer, error }): Promise<string[]> {
    const listed = await ask(engine, ["list"])
    const found = state()
    if (operation.staying && answer?.notes?.some((note) => /\b(stays|kept|not removed)\b/.test(note)))
      if (staying && differences(staying, found).length === 0) return soundness(engine, answer, listed)
    const fromBefore = differences(before, found)
    const fromAfter = differences(after.state, found).filter((line) => !admitted(answer, line))
    const said = answer ? "it answered success" : error ? `it answered "${error.slice(0, 300)}"` : "it was killed"
    if (answer && (fromAfter.length > 0 || after.error))
      return [`${said}, and the state is not the one after`, ...fromAfter]
    if (fromBefore.length > 0 && (after.error || /nothing was changed/i.test(error ?? "")))
      return [`${said}, and the state is not the one before`, ...fromBefore]
    if (fromBefore.length > 0 && fromAfter.length > 0)
      return fromBefore.length <= fromAfter.length
        ? [`${said}, and the state is neither. Against the one before:`, ...fromBefore]
        : [`${said}, and the state is neither. Against the one after:`, ...fromAfter]
    return soundness(engine, answer, listed)
  }

  async function soundness(engine, answer, listed): Promise<string[]> {
    if (listed.error) return [`list fails afterwards: ${listed.error}`]
    // A worktree that was being made may leave a snapshot, and saying so is no problem.
    const look = async () => (await engine.call("problems")).filter((line) => answer || !/still being made/.test(line))
    let problems = await look()
    // Work that failed in the background is tried again at a refresh.
    if (problems.length > 0) problems = await engine.call("refresh").then(look)
    if (problems.length > 0) return ["problems remain", ...problems]
    if (!answer || !engine.has("undo") || !operation.undoable) return []
    if (!answer.operation) return ["the answer has no operation to undo"]
    const { error } = await ask(engine, ["undo", { id: answer.operation }])
    if (error) return [`undo fails: ${error}`]
    const left = differences(before, state(), disposable)
    return left.length > 0 ? ["undo does not give the state before", ...left] : []
  }

  async function run(fault?: Fault) {
    if (operation.staying && fault) staying ??= (await plainly(operation.staying(place.directory))).state
    restore()
    let struck = true
    if (fault?.kind === "sigkill") struck = await reallyKill({ place, call, fault })
    else {
      await using engine = await open(place)
      const hasStruck = fault ? arm(fault, exhaust) : () => true
      const outcome = await ask(engine, call)
      watch()
      free()
      struck = hasStruck()
      if (fault?.kind !== "kill") return { struck, wrong: await verdict(engine, outcome) }
    }
    forget()
    await using engine = await open(place)
    return { struck, wrong: await verdict(engine, {}) }
  }

  return {
    note: after.error && `refused: ${after.error}`,
    cases: [
      { kind: "none", name: "none", run: () => run() },
      ...faults(points).map(({ at, ...fault }) => ({
        kind: fault.kind,
        name: [fault.kind, at, fault.write].filter(Boolean).join("/"),
        point: `${fault.call} #${fault.nth}`,
        write: fault.write,
        run: () => run(fault),
      })),
    ],
  }
}

/** A submodule or an ignored file may be left out, as on stock, and a branch may stay, provided that the answer says so. */
function admitted(answer, difference: string) {
  if (answer?.unprovisioned) return /\/\.husky\/_\/.*: nothing, not/.test(difference)
  // Git's failure to delete a branch looks the same as a hook's refusal, after which the branch is meant to stay.
  const kept = answer?.keptBranch || answer?.notes?.some((note) => /^The branch .* stays/.test(note))
  if (kept && /\(refs\/heads\/work\/task\): .*, not nothing$/.test(difference)) return true
  return (answer?.notes ?? []).some((note) => {
    const [, folder] = note.match(/^Could not initialise the submodules?(?: in)? (.+?)\. Run/) ?? []
    const [, to, names] = note.match(/^Not copied from .+? to (.+?): (.*)/) ?? []
    const files = names?.match(/(?<=^"|, ")[^"]+/g).map((name) => path.join(to, name)) ?? []
    if (folder && /worktrees\/[^/]+\/modules\b/.test(difference)) return true
    // Where the whole worktree is named, only its submodule may differ.
    const named = folder ? [folder.replace(/\/(task|second)$/, "$&/lib")] : files
    return named.some((file) => difference.startsWith(path.relative(root, file)))
  })
}

type Seen = Point & { log: string; disk: unknown }

/** A kill or a full disk is the same at all the points between two changes to the disk, so it strikes at the first. */
function faults(points: Seen[]): (Fault & { at: number })[] {
  let changes = 0
  return points.flatMap(({ call, nth, log, disk }, index) => {
    const kinds: Pick<Fault, "kind" | "write">[] = [{ kind: "fail" }]
    if (disk !== points[index - 1]?.disk) {
      kinds.push({ kind: "kill" }, { kind: "full" })
      // A new process costs several cases' time.
      if (++changes % 6 === 3) kinds.push({ kind: "sigkill" })
    }
    if (call.startsWith("git ") && disk !== points[index + 1]?.disk) {
      const all = writes(log)
      const some = new Set([all[0], all[all.length >> 1], all.at(-1)].filter(Boolean))
      kinds.push(...Array.from(some, (write) => ({ kind: "git" as const, write })))
    }
    return kinds.map((kind) => ({ ...kind, call, nth, at: index + 1 }))
  })
}

/** Makes the call in a process of its own, and waits for any git that outlives it. Returns whether it was killed. */
async function reallyKill(job: object) {
  const [preload, program] = ["faults.ts", "engine.ts"].map((name) => path.join(import.meta.dir, name))
  const command = [process.execPath, "--preload", preload, program, JSON.stringify(job)]
  const child = Bun.spawn(command, { env: process.env, detached: true, stderr: "ignore" })
  await child.exited
  try {
    for (let round = 0; round < 200 && process.kill(-child.pid, 0); round++) await Bun.sleep(5)
  } catch {
    // Its group is empty.
  }
  return child.signalCode === "SIGKILL"
}
