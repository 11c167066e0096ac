import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { lifecycle } from "../packages/testkit/index.js"
import { assemble, testVariables } from "./bundle/package.js"

// Runs `bun test` on a fresh bundle of the plugin. `--slow` picks the slow groups; other arguments are passed on.

/** The slow groups, by the word in an argument that asks for each. */
const slow = {
  install: "test/hosts/lifecycle/install.test.ts",
  compat: "test/compat/",
  "test/node": "test/node/",
  races: "test/hosts/v2/races.test.ts",
  "newer-git": "test/differential/newer-git.test.ts",
  "differential/spare": "test/differential/spare.test.ts",
  tui: "test/tui/",
  "isolate-terminal": "test/hosts/v2/isolate-terminal.test.ts",
  terminals: "test/hosts/v2/terminals.test.ts",
  "test/docs": "test/docs/examples.test.ts",
  "test/examples": "test/examples/",
  patches: "test/patches/",
}
/** The tests on real hosts that every run has. */
const core = ["lifecycle/events", "v2/reasons", "v2/seams"].map((name) => `test/hosts/${name}.test.ts`)
/** These are slow too, but any argument that matches their path asks for them. */
const long = [
  ...new Bun.Glob("test/hosts/**/*.test.ts").scanSync(lifecycle),
  // They wait out real time limits, mount disks, kill processes or repeat at random.
  ...new Bun.Glob("test/engine/**/{disks,interrupted,permissions,random,trash}.test.ts").scanSync(lifecycle),
  "test/differential/system-git.test.ts",
].map((file) => file.replaceAll(path.sep, "/"))
/** These need another OpenCode, and have scripts of their own. */
const apart = { "stand-down": "test/hosts/stand-down.test.ts", windows: "test/windows/" }

// A test's server ends before optimised code repays its compiling, which took a quarter of the server's CPU time.
const lateOptimising = {
  BUN_JSC_useFTLJIT: "0",
  BUN_JSC_thresholdForOptimizeSoon: "30000",
  BUN_JSC_thresholdForOptimizeAfterWarmUp: "30000",
  BUN_JSC_thresholdForOptimizeAfterLongWarmUp: "30000",
}

function selection(all: readonly string[]): string[] {
  const args = all.filter((arg) => arg !== "--slow")
  const without = (groups: Record<string, string>): string[] =>
    Object.entries(groups).flatMap(([word, group]) => (args.some((arg) => arg.includes(word)) ? [] : group))
  const unnamed = without(slow)
  const own = [...core, ...Object.values(slow), ...Object.values(apart)]
  const rest = long.filter((file) => !own.includes(file))
  const unmatched = rest.filter((file) => !args.some((arg) => file.includes(arg.replace(/^\.\//, ""))))
  const named = unnamed.length < Object.keys(slow).length || unmatched.length < rest.length
  if (all.includes("--slow")) return named ? args : [...args, ...unnamed, ...unmatched]
  return [
    ...[...unnamed, ...unmatched, ...without(apart)].map(
      (group) => `--path-ignore-patterns=${group.replace(/\/$/, "/**")}`,
    ),
    ...args,
  ]
}

// With the last run's durations the longest files start first, so that none is left running alone at the end.
const timings = path.join(lifecycle, "node_modules/.cache/test-timings.json")
mkdirSync(path.dirname(timings), { recursive: true })
if (!(await Bun.file(timings).exists())) await Bun.write(timings, JSON.stringify({ version: 1, files: {} }))

const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "opencode-test-bundle-")))
try {
  const env = {
    ...lateOptimising,
    ...process.env,
    ...testVariables(await assemble(folder, { types: false })),
  }
  // One worker more than two cores, since some tests wait out the plugin's own time limits.
  const flags = ["--timeout=90000", "--parallel=3", `--timings=${timings}`, "--update-timings"]
  const child = Bun.spawn([process.execPath, "test", ...flags, ...selection(process.argv.slice(2))], {
    env,
    stdio: ["inherit", "inherit", "inherit"],
  })
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal))
  process.exitCode = await child.exited
} finally {
  rmSync(folder, { recursive: true, force: true })
}
