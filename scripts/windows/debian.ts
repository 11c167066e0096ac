import { mkdirSync, writeFileSync } from "node:fs"
import path from "node:path"
import { cached, run } from "../cache.js"

/** Debian 12's Wine cannot start Bun, so Wine comes from Debian 13, and git's source with it. */
const RELEASE = "trixie"

/** Runs `apt-get` on package lists of our own for that release. The machine's sources stay as they are. */
export function fetch(into: string, args: readonly string[]): void {
  const settings = (state: string): string[] =>
    [
      `Etc::sourcelist=${state}/sources.list`,
      "Etc::sourceparts=-",
      `State::lists=${state}/lists`,
      `Cache=${state}`,
    ].flatMap((setting) => ["-o", `Dir::${setting}`])
  const lists = cached(`apt-${RELEASE}`, (state) => {
    const [mirror] = run(state, "apt-get", ["indextargets", "--format", "$(REPO_URI)", "Label: Debian"]).split("\n")
    if (!mirror) throw new Error("Wine is set up from Debian's packages. Run this on Debian, after `apt-get update`.")
    const source = `[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror} ${RELEASE} main\n`
    writeFileSync(path.join(state, "sources.list"), `deb ${source}deb-src ${source}`)
    for (const folder of ["lists/partial", "archives/partial"]) mkdirSync(path.join(state, folder), { recursive: true })
    run(state, "apt-get", [...settings(state), "update"])
  })
  run(into, "apt-get", [...settings(lists), "--target-release", RELEASE, ...args])
}

/** Installs packages of the machine's own release. */
export function install(packages: readonly string[]): void {
  const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "--no-install-recommends", ...packages]
  run("/", process.getuid?.() === 0 ? "env" : "sudo", command)
}
