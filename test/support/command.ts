import path from "node:path"
import manifest from "../../package.json"
import { lifecycle, type Sandbox, until } from "../../packages/testkit/index.js"

export const program = [
  process.env.NODE_22 ?? process.execPath,
  process.env.OPENCODE_TEST_COMMAND ?? path.join(lifecycle, manifest.bin["opencode-worktree"]),
]
export const identity = {
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
}

/** Runs `opencode-worktree` in a sandbox, in a process group of its own as a shell would. */
export function command(sandbox: Sandbox, env = {}) {
  const start = (cwd: string, ...args: string[]) => {
    const child = Bun.spawn([...program, ...args], {
      cwd,
      env: { ...sandbox.env, ...identity, ...env },
      stderr: "pipe",
      detached: true,
    })
    const seen = { out: "", err: "" }
    const read = async (key, stream) => {
      for await (const text of stream.pipeThrough(new TextDecoderStream())) seen[key] += text
    }
    const ended = Promise.all([child.exited, read("out", child.stdout), read("err", child.stderr)]).then(([code]) => ({
      code,
      ...seen,
    }))
    return Object.assign(ended, {
      see: (text: string) => until(() => seen.err.includes(text), { what: text, seconds: 60 }),
      /** Ctrl+C. */
      interrupt: (signal = "SIGINT") => process.kill(-child.pid, signal),
    })
  }
  const json = async (cwd: string, ...args: string[]) => {
    const { code, out, err } = await start(cwd, ...args, "--json")
    if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}: ${out}${err}`)
    return JSON.parse(out)
  }
  return Object.assign(start, { json })
}
