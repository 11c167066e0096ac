import { spawnSync } from "node:child_process"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { format } from "prettier"
import { Refusal } from "./source.js"

const upstreamStyle = { parser: "typescript", semi: false, printWidth: 120 }

/**
 * Formats an edit and nothing else. Upstream's prettier need not be ours, so the change between the two formatted
 * texts is merged into the file as it was. Where they meet, the formatted lines win.
 */
export async function formatEdit(file: string, before: string, after: string): Promise<string> {
  const formatted = await Promise.all([before, after].map((text) => format(text, upstreamStyle))).catch(
    (error: Error) => {
      throw new Refusal(`${file} does not parse: ${error.message.split("\n")[0]}`)
    },
  )
  const scratch = mkdtempSync(path.join(tmpdir(), "opencode-patches-"))
  for (const [index, text] of [before, ...formatted].entries()) writeFileSync(path.join(scratch, String(index)), text)
  const merged = spawnSync("git", ["merge-file", "--stdout", "--theirs", "0", "1", "2"], {
    cwd: scratch,
    encoding: "utf8",
  })
  rmSync(scratch, { recursive: true })
  if (merged.status !== 0) throw new Refusal(`${file} could not be formatted: ${merged.stderr}`)
  return merged.stdout
}
