export * as Owner from "./owner.js"

import { randomBytes } from "node:crypto"
import { hostname } from "node:os"
import { Name } from "../name.js"
import { Processes } from "../process/processes.js"
import { shared } from "../system/shared.js"

const machine = Name.hash(hostname()).slice(0, 8)

/** This server, as other servers see it in locks and stored files: machine, process and run. */
export const self: string = shared("owner/v1", () => `${machine}-${process.pid}-${randomBytes(4).toString("hex")}`)

/** Whether a server has certainly ended. One on another machine never has, as far as we can tell. */
export function dead(owner: string): boolean {
  const [where, pid] = owner.split("-")
  if (owner === self || where !== machine) return false
  // A container gives each run the same process id.
  return Number(pid) === process.pid || !Processes.alive(Number(pid))
}
