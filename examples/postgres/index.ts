import type { PluginInput } from "@opencode-ai/plugin"
import type { Plugin } from "@opencode/plugin"
import { execFile } from "node:child_process"
import { writeFile } from "node:fs/promises"
import path from "node:path"
import { promisify } from "node:util"
import { type PluginContext, type Worktree, worktrees, type Worktrees } from "opencode-worktree-lifecycle"

// A PostgreSQL database for each worktree, on both hosts. PGHOST, PGPORT and PGUSER say which server.

const run = promisify(execFile)

/** The slug outlasts a renamed branch and a deleted directory, so it names the database. */
async function create({ slug, directory }: Worktree, signal: AbortSignal): Promise<void> {
  // A reset starts over, and so does a create whose first attempt was rolled back.
  await drop({ slug })
  await run("createdb", ["--", slug], { signal })
  await writeFile(path.join(directory, ".env.database"), `PGDATABASE=${slug}\n`)
}

async function drop({ slug }: Pick<Worktree, "slug">): Promise<void> {
  await run("dropdb", ["--if-exists", "--force", "--", slug])
}

function connect(context: PluginContext): Worktrees {
  const tree = worktrees(context, { id: "postgres" })
  tree.hook("create.after", create)
  tree.hook("reset.after", create)
  tree.on("removed", drop)
  return tree
}

export default {
  id: "postgres",
  setup: (context: Plugin.Context) => connect(context).dispose,
  server: async (input: PluginInput) => ({ dispose: connect(input).dispose }),
}
