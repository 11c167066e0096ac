import { Terminal } from "@xterm/headless"
import { executable, type Server, until } from "../../packages/testkit/index.js"

// A bare escape byte could be the start of a longer key, so that key is sent in the kitty protocol's form.
export const keys = {
  enter: "\r",
  escape: "\x1b[27u",
  palette: "\x10",
  tab: "\t",
  home: "\x1b[H",
  create: "\x01",
  restore: "\x12",
  cleanup: "\x0c",
  discard: "\x04",
}

/** OpenCode's `/worktrees` with its rows. It shows its keys while it loads, but ignores them. */
export const hostList = /Current .* new ctrl\+a/

const TOAST_COLUMN = 18

/** The real `opencode` terminal program in a pseudo-terminal, connected to a test server. */
export async function terminal(server: Server, directory: string) {
  const size = { cols: 80, rows: 24 }
  const emulator = new Terminal({ ...size, allowProposedApi: true })
  const args = server.host === 2 ? ["--server", server.url] : ["attach", server.url, "--dir", directory]
  const child = Bun.spawn([executable(server.host), ...args], {
    cwd: directory,
    env: { ...server.sandbox.env, TERM: "xterm-256color", OPENCODE_SERVER_PASSWORD: server.password },
    terminal: { ...size, data: (_, bytes) => emulator.write(bytes) },
  })
  emulator.onData((answer) => child.terminal.write(answer))

  const lines = () => Array.from({ length: size.rows }, (_, row) => emulator.buffer.active.getLine(row))
  const screen = (from = 0, to = size.cols) =>
    lines()
      .map((line) => line.translateToString(true, from, to))
      .join("\n")
  /** The screen's words, whichever way they were wrapped. */
  const words = (text = screen()) => text.replace(/[\s┃]+/g, " ")
  const wait = (look: () => unknown, what: string) =>
    until(look, { seconds: 30 }).catch(() => Promise.reject(new Error(`Timed out waiting for ${what}:\n${screen()}`)))
  const see = (text: string | RegExp) =>
    wait(() => (typeof text === "string" ? words().includes(text) : words().match(text)), String(text))
  /** Reads a toast first and then what is left of it, as a tall one shares rows with the prompt. */
  const seeToast = (text: RegExp) =>
    wait(() => words(`${screen(TOAST_COLUMN)}\n${screen(0, TOAST_COLUMN)}`).match(text), String(text))
  const gone = (text: string) => wait(() => !words().includes(text), `"${text}" to go`)
  const press = (text: string) => void child.terminal.write(text)

  // The prompt ignores enter until it has its agent.
  await see(/ Build .*ctrl\+p commands/)
  return {
    screen,
    words,
    see,
    seeToast,
    gone,
    press,
    /** Waits for a dialog, types into it, and presses enter or another key. */
    async answer(dialog: string | RegExp, text = "", key = keys.enter) {
      await see(dialog)
      const before = screen()
      press(text)
      if (text) await wait(() => screen() !== before && words().includes(text), `"${text}" to be typed`)
      press(key)
    },
    async close() {
      press(keys.escape)
      await gone(" esc ")
    },
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL")
      await child.exited
      child.terminal.close()
    },
  }
}
