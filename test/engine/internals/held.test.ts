import { expect, test } from "bun:test"
import { Held } from "../../support/inside.js"
import { failure } from "../../support/suite.js"

/** A step that fails with a code so many times, and then answers how often it was called. */
function failing(code, times) {
  let calls = 0
  return async () => (++calls > times ? calls : Promise.reject(Object.assign(new Error(code), { code })))
}

test.each(["EBUSY", "EPERM", "EACCES"])("%s is waited out", async (code) => {
  expect(await Held.patiently(failing(code, 3))).toBe(4)
})

test("another error is not", async () => {
  expect((await failure(Held.patiently(failing("ENOENT", 1)))).code).toBe("ENOENT")
})
