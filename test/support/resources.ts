import { readdirSync, readlinkSync } from "node:fs"
import type { Server } from "../../packages/testkit/index.js"
import { Paths } from "./inside.js"

/** What a 2.x server holds, read from Linux's /proc. The test's own connections are left out of the descriptors. */
export async function resources(server: Server): Promise<Record<"children" | "locations" | "descriptors", number>> {
  const proc = `/proc/${server.pid}`
  const children = readdirSync(`${proc}/task`).flatMap(
    (task) => Paths.read(`${proc}/task/${task}/children`)?.match(/\d+/g) ?? [],
  )
  const connections = new Set(
    Paths.read(`${proc}/net/tcp`)
      ?.split("\n")
      .map((line) => `socket:[${line.trim().split(/\s+/)[9]}]`),
  )
  const open = readdirSync(`${proc}/fd`).flatMap((fd) => Paths.orMissing(() => readlinkSync(`${proc}/fd/${fd}`)) ?? [])
  return {
    children: children.length,
    descriptors: open.filter((target) => !connections.has(target)).length,
    locations: (await server.request<unknown[]>("GET", "/api/debug/location")).length,
  }
}
