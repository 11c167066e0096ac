import path from "node:path"
import { npmBin } from "./cache.js"

// Runs the lifecycle tests on each version of OpenCode. Arguments pick versions, listed here or not.

const patched = ["test/hosts/lifecycle/"]
const tooOld = ["test/hosts/stand-down.test.ts"]
const versions: Record<string, readonly string[]> = {
  "2.2.5": patched,
  "2.1.2": patched,
  "1.19.5": patched,
  "1.18.33": patched,
  "1.17.11": patched,
  "1.15.13": tooOld,
}

const results: string[] = []
for (const version of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(versions)) {
  const major = parseInt(version)
  const name = `${major === 1 ? "opencode" : "@opencode/cli"}-${process.platform}-${process.arch}`
  const env = {
    ...process.env,
    OPENCODE_TEST_HOST: String(major),
    [`OPENCODE_TEST_V${major}`]: path.join(npmBin(name, version), "opencode"),
  }
  console.error(`\nOpenCode ${version}`)
  const command = [process.execPath, path.join(import.meta.dir, "test.ts"), ...(versions[version] ?? patched)]
  const code = await Bun.spawn(command, { env, stdio: ["inherit", "inherit", "inherit"] }).exited
  results.push(`OpenCode ${version}: ${code === 0 ? "passed" : "FAILED"}`)
  if (code !== 0) process.exitCode = 1
}
console.error(`\n${results.join("\n")}`)
