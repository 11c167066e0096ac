import { execFileSync } from "node:child_process"

const major = (program: string) =>
  parseInt(execFileSync(program, ["-p", "process.versions.node"], { encoding: "utf8" }))

export const node = process.env.NODE_22 ?? "node"
/** In CI a test fails without it, where it would otherwise be skipped. */
export const hasNode = major(node) >= 22 || !!process.env.CI
/** A Node from before 22, if there is one at hand. */
export const oldNode = [process.env.OLD_NODE ?? "node"].find((program) => major(program) < 22)
