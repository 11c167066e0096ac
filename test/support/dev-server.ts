// It starts a helper in a session of its own and outside the worktree, as task runners do.
const server = `
const helper = require("child_process").spawn("sleep", ["600"], { detached: true, cwd: "/", stdio: "ignore" })
require("http").createServer((_, response) => response.end(JSON.stringify([process.pid, helper.pid]))).listen(process.env.PORT, "127.0.0.1")`

/** A project whose `serve` answers with its own pid and its helper's. */
export const config = { files: { "server.cjs": server }, options: { serve: "node server.cjs" } }

/** What the server on a port answers, if one does. */
export const answer = (port) =>
  fetch(`http://127.0.0.1:${port}`).then(
    (response) => response.json(),
    () => undefined,
  )
