import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { type Sandbox, until } from "../../packages/testkit/index.js"

/** A command that notes its pid and waits until the test gives it an exit code, for each worktree by name. */
export function gate(sandbox: Sandbox) {
  const folder = sandbox.folder("gate")
  const file = (directory, ending) => path.join(folder, `${path.basename(directory)}.${ending}`)
  const own = `${folder}/$OPENCODE_WORKTREE_NAME`
  return {
    command: `echo installing; echo $$ > ${own}.pid; until [ -s ${own}.code ]; do [ -d ${folder} ] || exit 1; sleep 0.05; done; code=$(cat ${own}.code); rm ${own}.code; mkdir -p node_modules; touch node_modules/installed; echo "gave $code"; exit $code`,
    /** Waits for its next start, and returns its pid. */
    async started(directory) {
      const pid = await until(
        () => existsSync(file(directory, "pid")) && Number(readFileSync(file(directory, "pid"), "utf8")),
      )
      rmSync(file(directory, "pid"))
      return pid
    },
    exit: (directory, code = 0) => writeFileSync(file(directory, "code"), String(code)),
  }
}
