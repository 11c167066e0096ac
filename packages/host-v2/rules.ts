export * as Rules from "./rules.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import { Paths } from "../engine/index.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

// The host reads permission rules for each folder, from its files and its parents'. A worktree has only the committed
// ones, so the primary checkout is asked too, and the stricter answer holds.

/** What the primary checkout's configuration says to the same request in the same folder. */
export const inPrimary = Effect.fnUntraced(function* (
  asked: Seam.Permission,
  directory: string,
  worktree: string,
  primary: string,
): Effect.fn.Return<"allow" | "ask" | "deny", unknown, Scope.Scope> {
  const { seam } = Server.state
  if (!seam || seam.off.boundary) return "allow"
  const home = Paths.counterpart(Paths.realOrGiven(directory), worktree, primary)
  const own = (resource: string): boolean => path.isAbsolute(resource) && Paths.contains(primary, resource)
  // There, its own files have relative paths, and none is external.
  const resources =
    asked.action === "external_directory"
      ? asked.resources.filter((resource) => !own(resource))
      : asked.resources.map((resource) =>
          own(resource) && asked.action !== "shell"
            ? path.relative(home, resource).replaceAll(path.sep, "/")
            : resource,
        )
  if (resources.length === 0) return "allow"
  const context = yield* seam.LocationServiceMap.contextEffect({ directory: home })
  yield* Seam.local(context, "Plugin").awaitActivation
  const [Agent, Permission] = [Seam.local(context, "Agent"), Seam.local(context, "Permission")]
  // An agent that only the worktree has is held to the rules of the usual one.
  const name = asked.agent ?? (yield* seam.Session.get(asked.sessionID)).agent
  const agent = name !== undefined && (yield* Agent.get(name)) ? name : (yield* Agent.resolve())?.id
  const request = { sessionID: asked.sessionID, action: asked.action, resources, agent }
  if (yield* Permission.allows(request)) return "allow"
  return (yield* Effect.isSuccess(Permission.assertNotDenied(request))) ? "ask" : "deny"
}, Effect.scoped)
