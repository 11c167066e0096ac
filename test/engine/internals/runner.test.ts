import { expect, test } from "bun:test"
import { Effect } from "effect"
import { until } from "../../../packages/testkit/index.js"
import { Runner } from "../../support/inside.js"
import { alive } from "../../support/suite.js"

const sh = (script, more = {}) =>
  Effect.runPromise(Runner.run({ program: "sh", args: ["-c", script], cwd: "/", seconds: 60, ...more }))

test("it ends with the program, with all its output, though a grandchild keeps the pipes", async () => {
  const { ending, stdout, stderr } = await sh("sleep 600 & echo $! >&2; head -c 3000000 /dev/zero; exit 3")
  const pid = Number(stderr)
  expect([ending, stdout.length, alive(pid)]).toEqual([{ kind: "exited", code: 3 }, 3_000_000, true])
  process.kill(pid)
})

test("a grandchild that never stops printing neither holds it up nor loses its pipe", async () => {
  const { ending, stdout } = await sh("while :; do echo noise >&2; sleep 0.01; done & echo $!")
  expect([ending.kind, alive(Number(stdout))]).toEqual(["exited", true])
  process.kill(Number(stdout))
})

test("a timeout ends the whole group, and keeps what was printed", async () => {
  const { ending, stdout } = await sh("sleep 600 & echo $!; wait", { seconds: 1, group: true })
  expect(ending).toEqual({ kind: "timedOut", seconds: 1 })
  await until(() => !alive(Number(stdout)))
})

test("output past the limit ends the program, and only the start of its errors is kept", async () => {
  const flood = await sh("exec yes", { maxBytes: 1000 })
  expect([flood.ending, flood.stdout.length]).toEqual([{ kind: "overflowed" }, 1000])
  const noisy = await sh("echo cause >&2; head -c 3000000 /dev/zero >&2")
  expect([noisy.ending.code, noisy.stderr.length, noisy.stderr.toString("utf8", 0, 5)]).toEqual([0, 65_536, "cause"])
})

test.each([{ program: "no-such-program" }, { cwd: "/no/such/folder" }, { args: ["\0"] }])(
  "what cannot start says so: %j",
  async (input) => expect((await sh("true", input)).ending.kind).toBe("notStarted"),
)
