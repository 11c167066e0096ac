import { Worktree } from "@opencode/plugin/effect"
import { Context, Effect } from "effect"
import path from "node:path"

// What the series imports from upstream. The services are the running server's own, by key; its plain functions are
// out of a plugin's reach, so those are stand-ins.

const keyed = (name) => ({ Service: Context.Service(`@opencode/${name}`) })
const failure = (message) => new Worktree.OperationError({ message })

export { Worktree }
export const Git = keyed("Git")
export const AbsolutePath = { make: (directory) => directory }
export const PersistentPty = keyed("PersistentPty")
export const SessionExecution = keyed("SessionExecution")
export const SessionStore = keyed("SessionStore")
export const LocationServiceMap = keyed("example/LocationServiceMap")
export const FSUtil = {
  ...keyed("FSUtil"),
  contains: (parent, child) => `${child}${path.sep}`.startsWith(`${parent}${path.sep}`),
}
export const AppProcess = {
  ...keyed("AppProcess"),
  requireSuccess: (result) => (result.exitCode ? Effect.fail(failure(String(result.stderr))) : Effect.succeed(result)),
}
export const gitExecutable = () => "git"
export const canonical = (fs, directory) => fs.resolve(directory)
export const Event = { Created: "created", Removed: "removed", Reset: "reset" }

export function InvalidDirectoryError({ directory }) {
  return failure(`Invalid worktree directory: ${directory}`)
}
