export * as WorktreePayload from "./payload.js"

import type { Project } from "@opencode/schema/project"
import type { AbsolutePath } from "@opencode/schema/schema"
import { Effect } from "effect"
import path from "path"
import { Entry } from "./lifecycle/entry.js"
import { attempt } from "./lifecycle/error.js"
import { Head } from "./lifecycle/head.js"
import { Leftover } from "./lifecycle/leftover.js"
import { WorktreeRemoval } from "./removal.js"

const unknown: Head.Info = { branch: null, head: null }

/** What events say of a worktree. One that git cannot read has no branch, which is no reason to fail. */
export const read = Effect.fnUntraced(function* (projectID: Project.ID, primary: string, directory: AbsolutePath) {
  const head = yield* attempt(() => Entry.gitdir(directory) ?? WorktreeRemoval.entry(primary, directory)?.gitdir).pipe(
    Effect.flatMap((gitdir) => (gitdir ? Head.read(gitdir) : Effect.succeed(unknown))),
    Effect.orElseSucceed(() => unknown),
  )
  return { projectID, name: path.basename(directory), directory, ...head }
})

/** Whether a missing directory is gone for good. A move looks like a removal beside a discovery. */
export function gone(primary: string, directory: string, discovered: boolean) {
  return attempt(() => {
    const entry = WorktreeRemoval.entry(primary, directory)
    return Leftover.state(directory, entry) === "leftover" && (entry !== undefined || !discovered)
  }).pipe(Effect.orElseSucceed(() => false))
}
