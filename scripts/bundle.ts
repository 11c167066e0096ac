import path from "node:path"
import { lifecycle, type Major, write } from "../packages/testkit/index.js"

// OpenCode 2 supplies these packages, and OpenCode 1 supplies none. Neither loads the other's code.
const external: Record<Major, string[]> = {
  1: ["*/host-v2/plugin.js"],
  2: ["*/host-v1/plugin.js", "effect", "@opencode/plugin"],
}

/** Writes the plugin into a folder with its server side as one file, which a host loads much faster than the source. */
export async function bundle(host: Major, folder: string): Promise<string> {
  await Bun.build({
    entrypoints: [path.join(lifecycle, "server.ts")],
    outdir: folder,
    target: "bun",
    external: external[host],
  })
  write(folder, {
    "tui.js": `export { default } from ${JSON.stringify(path.join(lifecycle, "tui.ts"))}\n`,
    "package.json": JSON.stringify({
      name: "opencode-worktree-lifecycle",
      type: "module",
      exports: { "./server": "./server.js", "./tui": "./tui.js" },
    }),
  })
  return folder
}
