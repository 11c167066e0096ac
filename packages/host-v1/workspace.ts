import type { WorkspaceAdapter, WorkspaceInfo } from "@opencode-ai/plugin"
import type { Seam } from "./seam.js"

type Call = Seam.AdapterCall

/**
 * The `worktree` kind of workspace, on the server's own worktree service. The host's adapter calls a second copy of
 * that service, in a runtime that loads no plugin until its first worktree is made.
 */
export function adapter(link: Seam.Link): WorkspaceAdapter & { readonly list: (call?: Call) => Promise<object[]> } {
  const worktree = ({ name, branch, directory }: WorkspaceInfo): Seam.WorktreeInfo => {
    if (!directory) throw new Error(`The workspace ${name} has no directory`)
    return { name, directory, ...(branch && { branch }) }
  }
  return {
    name: "Worktree",
    description: "Create a git worktree",
    configure: async (info, call?: Call) => ({
      ...info,
      ...(await link.calling(call).worktree("makeWorktreeInfo", { detached: true })),
    }),
    create: (info, _env, _from, call?: Call) => link.calling(call).worktree("createFromInfo", worktree(info)),
    remove: async (info, call?: Call) => void (await link.calling(call).worktree("remove", worktree(info))),
    target: (info) => ({ type: "local", directory: worktree(info).directory }),
    list: async (call) =>
      (await link.calling(call).list()).map((info) => ({
        ...info,
        type: "worktree",
        projectID: link.instance.project.id,
      })),
  }
}
