import { afterAll, afterEach, beforeAll } from "bun:test"
import type { ProjectOptions } from "../../packages/testkit/index.js"
import { suite } from "../support/suite.js"
import { keys, terminal } from "../support/terminal.js"

export const LIST = "Manage worktrees esc Search"
export const FROM = "pull request esc Search, or"

/** One server, project and terminal for a file's tests. Each test starts in the primary checkout, with no worktrees. */
export function dialog(options: ProjectOptions) {
  let tui
  // These come before the suite's own, which stop the server.
  afterAll(() => tui[Symbol.asyncDispose]())
  const t = suite(2, () => options)
  beforeAll(async () => {
    t.project.git("config", "user.name", "Ada")
    t.project.git("config", "user.email", "ada@example.com")
    tui = await terminal(t.server, t.project.directory)
  })

  const open = async () => {
    tui.press("/manage-work")
    await tui.answer("/manage-worktrees Open, create")
    await tui.see(LIST)
  }
  /** Waits until no dialog is open, and the prompt's footer names a branch. */
  const inside = async (branch: string) => {
    await tui.gone(" esc ")
    await tui.see(`:${branch} `)
  }
  afterEach(async () => {
    await tui.close()
    // A tall dialog covers the footer, which is drawn last.
    await tui.see("ctrl+p commands")
    if (!tui.words().includes(":main ")) {
      await open()
      await tui.answer(LIST, "Go to the primary")
      await inside("main")
    }
    for (const directory of await t.project.rows()) await t.project.remove(directory, { force: true })
  })

  return {
    t,
    get tui() {
      return tui
    },
    open,
    inside,
    /** Picks one of a worktree's actions, from the list. */
    async choose(name: string, action: string) {
      await tui.answer(LIST, name, keys.tab)
      await tui.answer(`Worktree ${name} (`, action)
    },
    /** Makes a worktree on a branch of its name. */
    async make(name: string): Promise<string> {
      return (await t.project.rpc("create", { name, branch: name })).directory
    },
  }
}
