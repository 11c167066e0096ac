import type { WorkspaceAdapter, WorkspaceInfo } from "@opencode-ai/plugin"
import type { Seam } from "./seam.js"

/** The host passes this after an adapter's documented arguments. */
type Call = { readonly instance?: Seam.Instance }

/**
 * The `worktree` kind of workspace, on the server's own worktree service. The host's adapter calls a second copy of
 * that service, in a runtime that loads no plugin until its first worktree is made.
 */
export function adapter(link: Seam.Link): WorkspaceAdapter & { readonly list: (call?: Call) => Promise<object[]> } {
  const from = (call: Call | undefined): Seam.Link => link.at(call?.instance ?? link.instance)
  const worktree = ({ name, branch, directory }: WorkspaceInfo): Seam.WorktreeInfo => {
    if (!directory) throw new Error(`The workspace ${name} has no directory`)
    return { name, directory, ...(branch && { branch }) }
  }
  return {
    name: "Worktree",
    description: "Create a git worktree",
    configure: async (info, call?: Call) => ({
      ...info,
      ...(await from(call).worktree("makeWorktreeInfo", { detached: true })),
    }),
    create: (info, _env, _from, call?: Call) => from(call).worktree("createFromInfo", worktree(info)),
    remove: async (info, call?: Call) => void (await from(call).worktree("remove", worktree(info))),
    target: (info) => ({ type: "local", directory: worktree(info).directory }),
    list: async (call) =>
      (await from(call).list()).map((info) => ({ ...info, type: "worktree", projectID: link.instance.project.id })),
  }
}
