import { Command } from "commander"
import manifest from "../../package.json" with { type: "json" }

await new Command("opencode-worktree").version(manifest.version).parseAsync()
