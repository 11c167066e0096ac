import { expect, test } from "bun:test"
import type { State } from "../../faults/state.js"
import { base, cases, type Checkout, lines } from "./support.js"

// Random sequences over main, the worktrees a and c on it, and b on a. The expected files come from a model that knows
// no git. SEED and RUNS choose other sequences, and a failure lists its steps.

const { repository } = cases()
const [first, runs, STEPS] = [Number(process.env.SEED ?? 1), Number(process.env.RUNS ?? 4), 24]
const names = ["main", "a", "b", "c"]

/** A cell is a whole file, or one line of `a.txt` by its number. Only its owner edits it, so no edits conflict. */
type Cells = Record<string, string>
const cellsOf = (name: string) => [`${name}-1.txt`, `${name}-2.txt`, String(names.indexOf(name) * 5)]
const fileOf = (cell: string) => (cell.endsWith(".txt") ? cell : "a.txt")
const changed = (from: Cells, to: Cells) => Object.keys({ ...from, ...to }).filter((cell) => from[cell] !== to[cell])

/** `onto`, with what changed from `from` to `to`. */
const carry = (onto: Cells, from: Cells, to: Cells): Cells => ({
  ...onto,
  ...Object.fromEntries(changed(from, to).map((cell) => [cell, to[cell]])),
})

function render(cells: Cells) {
  const set = Object.entries(cells).filter(([, text]) => text !== undefined)
  const whole = set.filter(([cell]) => fileOf(cell) === cell).map(([cell, text]) => [cell, `${text}\n`])
  return { ...base, ...Object.fromEntries(whole), "a.txt": lines(...set.filter(([cell]) => fileOf(cell) !== cell)) }
}

interface Model {
  checkouts: Record<string, { head: Cells; files: Cells; start?: Cells; base?: string }>
  /** The handoff that is in the primary checkout: whose it is, and what it wrote. */
  handed?: { name: string; cells: string[] }
}

/** Mulberry32. */
function generator(seed: number) {
  return <A>(choices: A[]) => {
    seed = (seed + 0x6d2b79f5) | 0
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1)
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61)
    return choices[((bits ^ (bits >>> 14)) >>> 0) % choices.length]
  }
}

async function play(seed: number, steps: string[]) {
  const pick = generator(seed)
  const main = await repository()
  const real: Record<string, Checkout> = { main, a: await main.task("a"), c: await main.task("c") }
  real.a.commit({ "a-1.txt": "begun\n" })
  real.b = await main.task("b", { base: "work/a" })
  const begun = { "a-1.txt": "begun" }
  let model: Model = {
    checkouts: {
      main: { head: {}, files: {} },
      a: { head: begun, files: begun, start: {}, base: "main" },
      b: { head: begun, files: begun, start: begun, base: "a" },
      c: { head: {}, files: {}, start: {}, base: "main" },
    },
  }
  /** The operations since the last edit or commit, with how things were before each. */
  let undoable: { operation: string; model: Model; state: State }[] = []

  async function operate(name: string, method: string, input: object = {}) {
    steps.push(`${method} ${name} ${JSON.stringify(input)}`)
    const before = { model: structuredClone(model), state: main.state() }
    undoable.push({ ...before, operation: (await real[name].call(method, input)).operation })
  }

  /** A checkout's files without what `name` has handed off there, if the work can then go in with no refusal. */
  function clearFor(name: string, target: string) {
    const { start, files } = model.checkouts[name]
    const to = model.checkouts[target]
    const own = model.handed?.name === name ? model.handed.cells : []
    if (own.length > 0 && target !== "main") return
    const cleared = { ...to.files, ...Object.fromEntries(own.map((cell) => [cell, to.head[cell]])) }
    const [work, edited] = [changed(start, files), changed(to.head, cleared).map(fileOf)]
    const fits = (cell: string) => !edited.includes(fileOf(cell)) && to.head[cell] === start[cell]
    if (work.length > 0 && work.every(fits)) return cleared
  }

  /** Each returns its step, or nothing if that is not possible now. */
  const moves: Record<string, (name: string) => undefined | false | (() => unknown)> = {
    edit: (name) => () => {
      const at = model.checkouts[name]
      const handed = name === "main" ? (model.handed?.cells.map(fileOf) ?? []) : []
      const cell = pick(cellsOf(name).filter((cell) => !handed.includes(fileOf(cell))))
      const how = pick(["write", "write", "stage"])
      const text = at.files[cell] && pick([true, false, false]) ? undefined : `${name} at step ${steps.length}`
      steps.push(`${how} ${name} ${cell}: ${text ?? "deleted"}`)
      at.files = { ...at.files, [cell]: text }
      const content = render(at.files)[fileOf(cell)] ?? null
      real[name][content === null ? "write" : how]({ [fileOf(cell)]: content })
      undoable = []
    },

    commit(name) {
      const at = model.checkouts[name]
      if (changed(at.head, at.files).length === 0 || (name === "main" && model.handed)) return
      return () => {
        steps.push(`commit ${name}`)
        real[name].git("add", "--all")
        real[name].git("commit", "--quiet", "--message", `Do step ${steps.length} in ${name}`)
        at.head = at.files
        undoable = []
      }
    },

    update(name) {
      const at = model.checkouts[name]
      const tip = model.checkouts[at.base]?.head
      if (!tip || changed(at.start, tip).length === 0) return
      return async () => {
        await operate(name, "update")
        Object.assign(at, { head: carry(tip, at.start, at.head), files: carry(tip, at.start, at.files), start: tip })
      }
    },

    handoff(name) {
      const at = model.checkouts[name]
      const cleared = at.base && (model.handed?.name ?? name) === name && clearFor(name, "main")
      if (!cleared) return
      return async () => {
        await operate(name, "handoff")
        model.checkouts.main.files = carry(cleared, at.start, at.files)
        model.handed = { name, cells: changed(at.start, at.files) }
      }
    },

    land(name) {
      const at = model.checkouts[name]
      const cleared = at.base && clearFor(name, at.base)
      if (!cleared) return
      return async () => {
        const remove = pick([true, false, false, false])
        await operate(name, "land", { mode: pick(["squash", "rebase", "merge"]), remove })
        const to = model.checkouts[at.base]
        Object.assign(to, { head: carry(to.head, at.start, at.files), files: carry(cleared, at.start, at.files) })
        Object.assign(at, { head: to.head, files: to.head, start: to.head })
        for (const other of Object.values(model.checkouts)) if (other.base === name) other.base = at.base
        if (model.handed?.name === name) model.handed = undefined
        if (remove) delete model.checkouts[name]
      }
    },

    undo(name) {
      if (name !== "main" || undoable.length === 0) return
      return async () => {
        steps.push("undo")
        const last = undoable.pop()
        await main.undo(last)
        expect(main.since(last.state)).toEqual([])
        model = last.model
      }
    },
  }

  while (steps.length < STEPS) {
    const possible = Object.values(moves)
      .map((move) => Object.keys(model.checkouts).flatMap((name) => move(name) || []))
      .filter((ways) => ways.length > 0)
    await pick(pick([possible[0], ...possible]))()
    for (const name of names) {
      const at = model.checkouts[name]
      expect({ name, files: real[name].has(".") && real[name].files() }).toEqual({
        name,
        files: at ? render(at.files) : false,
      })
      if (at && /^(update|handoff|land)/.test(steps.at(-1))) {
        const commit = Object.entries(render(at.head)).map(([file, text]) => `${blob(text)} ${file}`)
        const found = real[name].git("ls-tree", "-r", "--format=%(objectname) %(path)", "HEAD").split("\n")
        expect({ name, commit: found.toSorted() }).toEqual({ name, commit: commit.toSorted() })
      }
    }
  }
  expect((await main.rpc("status")).problems).toEqual([])
}

const blob = (text: string) => Bun.CryptoHasher.hash("sha1", `blob ${text.length}\0${text}`, "hex")

test.each(Array.from({ length: runs }, (_, run) => first + run))(
  "the files are the model's, with seed %d",
  async (seed) => {
    const steps: string[] = []
    await play(seed, steps).catch((error) => {
      throw new Error(`After these steps:\n${steps.join("\n")}\n${error.message}`, { cause: error })
    })
  },
)
