import type { Plugin } from "@opencode/plugin/effect"
import { Effect, Result } from "effect"
import path from "node:path"
import { Configuration, Engine, HostFiles, Ineffective, Problems, Repository, Store } from "../engine/index.js"
import type { Status } from "../sdk/rpc.js"
import { Patch } from "./patch.js"
import { Project } from "./project.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

/** What is on, what is in force, and what is wrong. It never fails. */
export const status = Effect.fnUntraced(function* (context: Plugin.Context): Effect.fn.Return<Status> {
  const seam = Patch.complete()
  const repository = Repository.find(context.location.project.canonical)
  // Any patch that is on will do to open the project.
  const usable = Seam.patches.find((patch) => seam && !seam.off[patch])
  const found = usable && (yield* Effect.result(Project.use(context.location, usable, inspect)))
  const trouble = found && Result.isFailure(found) ? found.failure.message : undefined
  const patches = Seam.patches.map((patch) => {
    const reason = (seam ? seam.off[patch] : Seam.UNREACHED) ?? trouble
    return [patch, reason ? { applied: false, reason } : { applied: true }]
  })
  const unopened = { problems: [...(trouble ? [trouble] : []), ...(repository ? Store.problems(repository) : [])] }
  return {
    version: context.app.version,
    plugin: Engine.release,
    patches: Object.fromEntries(patches),
    log: path.join(HostFiles.data(), "log", "opencode.log"),
    ...((found && Result.getOrUndefined(found)) ?? unopened),
  }
})

const inspect = Effect.fnUntraced(function* (
  project: Project.Info,
): Effect.fn.Return<Pick<Status, "problems" | "options" | "sources">, unknown> {
  const { primary, options } = project.host
  const { bindings } = Server.state
  const entry = bindings.get(primary)?.entry
  const found = Configuration.read(entry, primary)
  const problems = [
    ...(yield* Ineffective.find(primary, entry, Array.from(bindings.keys()))),
    ...(yield* Ineffective.project(project.host)),
    ...(yield* Project.provide(project, Problems.list())),
  ]
  return { problems, options, ...(found.kind === "valid" && { sources: found.sources }) }
})
