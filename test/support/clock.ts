import { Clock, Duration, Effect } from "effect"
import { until } from "../../packages/testkit/index.js"

const LONGEST_TIMER = 2 ** 31 - 1

/** A clock that runs as the real one does, and that a test can move. */
export function movableClock() {
  const real = Effect.runSync(Clock.Clock)
  const sleeps = new Map<() => void, number>()
  let offset = 0
  const millis = () => Date.now() + offset
  const nanos = () => real.currentTimeNanosUnsafe() + BigInt(offset) * 1_000_000n
  const monotonic = () => process.hrtime.bigint() + BigInt(offset) * 1_000_000n

  const service: Clock.Clock = {
    currentTimeMillisUnsafe: millis,
    currentTimeMillis: Effect.sync(millis),
    currentTimeNanosUnsafe: nanos,
    currentTimeNanos: Effect.sync(nanos),
    monotonicTimeNanosUnsafe: monotonic,
    monotonicTimeNanos: Effect.sync(monotonic),
    sleep: (duration) =>
      Effect.callback((resume) => {
        const due = millis() + Duration.toMillis(duration)
        let timer
        const forget = () => void (clearTimeout(timer), sleeps.delete(schedule))
        const schedule = () => {
          clearTimeout(timer)
          const left = Math.max(due - millis(), 0)
          if (left <= LONGEST_TIMER) timer = setTimeout(() => (forget(), resume(Effect.void)), left)
        }
        sleeps.set(schedule, Duration.toMillis(duration))
        schedule()
        return Effect.sync(forget)
      }),
  }
  const clock = {
    service,
    now: millis,
    /** Moves the time forward by whole milliseconds, and ends the sleeps that are then due. */
    advance(by: number) {
      offset += by
      for (const schedule of sleeps.keys()) schedule()
    },
    /** Waits until a limit of this length has begun, moves the time past it, and gives the answer of the call. */
    async outlast<A>(call: Promise<A>, limit: number) {
      await until(() => Array.from(sleeps.values()).includes(limit), { what: "the time limit" })
      clock.advance(limit)
      return call
    },
  }
  return clock
}

export const SECOND = 1000
export const DAY = 86_400 * SECOND
