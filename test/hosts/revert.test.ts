import { beforeAll, describe, expect, test } from "bun:test"
import { until, write } from "../../packages/testkit/index.js"
import { gate } from "../support/gate.js"
import { session } from "../support/model.js"
import { failure, hosts, list, read, suite } from "../support/suite.js"

const ADD = "echo agent >> notes.txt"
const OPERATION = /\d{8}-\d{6}-\w{6}/

describe.each(hosts)("OpenCode %d's own /undo and /redo", (host) => {
  const t = suite(host)
  const base = host === 2 ? "/api/session" : "/session"
  const call = (id, route, body?) => t.server.request(body ? "POST" : "GET", `${base}/${id}${route}`, { body })
  const where = async (id) => (host === 2 ? (await call(id, "")).data.location : await call(id, "")).directory
  const command = (id, name, text = "") =>
    call(id, "/command", host === 2 ? { name, text } : { command: name, arguments: text })
  const say = (id, text) =>
    host === 2 ? call(id, "/prompt", { text }) : call(id, "/message", { parts: [{ type: "text", text }] })
  const undo = (id, messageID, more = {}) => call(id, host === 2 ? "/revert/stage" : "/revert", { messageID, ...more })
  const idle = (id) => host === 2 && t.server.request("POST", `/api/experimental/session/${id}/wait`)
  const redo = (id) =>
    host === 2 ? t.server.request("DELETE", `${base}/${id}/revert`).then(() => idle(id)) : call(id, "/unrevert", {})
  const refusal = async (request) => JSON.stringify((await failure(request)).body)

  /** The ids of the messages that the person sent. */
  async function sent(id) {
    if (host === 1) return (await call(id, "/message")).flatMap(({ info }) => (info.role === "user" ? info.id : []))
    return (await call(id, "/context")).data.flatMap((message) => (message.type === "user" ? message.id : []))
  }

  /** Runs a whole turn, in which the agent runs a command or only talks. Gives the id of its message. */
  async function turn(id, send, script?) {
    const input = { command: script, description: "Add" }
    const answers = [...(script ? [[{ tool: host === 2 ? "shell" : "bash", input }]] : []), "Done"]
    t.model.respond = () => answers.shift() ?? "Done"
    await send()
    await until(() => answers.length === 0)
    await idle(id)
    return (await sent(id)).at(-1)
  }

  async function begin(options = {}, notes = "first\n") {
    const project = await t.another({ options })
    t.commit(project.directory, { "notes.txt": notes })
    return { project, primary: project.directory, id: await session(project, project.directory) }
  }

  async function isolated(...how) {
    const made = await begin(...how)
    const message = await turn(made.id, () => command(made.id, "isolate", "Task"), ADD)
    return { ...made, message, worktree: await where(made.id) }
  }

  /** A task whose second turn has been undone. */
  async function undone() {
    const task = await isolated()
    const second = await turn(task.id, () => say(task.id, "More"), ADD)
    // The primary checkout can read a tree that has been committed.
    t.git(task.worktree, "commit", "-qam", "Both")
    await undo(task.id, second)
    return task
  }

  async function land({ project, id, worktree }) {
    await command(id, "land")
    await project.event("removed", worktree)
  }

  beforeAll(() => {
    t.project.git("config", "--global", "user.name", "Tester")
    t.project.git("config", "--global", "user.email", "tester@example.com")
  })

  test("after a land, a turn from the worktree is not undone in the primary checkout", async () => {
    const task = await isolated()
    await land(task)
    write(task.primary, { "notes.txt": "first\nagent\nmine\n" })
    const said = await refusal(undo(task.id, task.message)).catch(String)
    expect(read(task.primary, "notes.txt")).toBe("first\nagent\nmine\n")
    expect(said).toContain(task.worktree)
    expect(said).toContain("/worktree-undo")
    if (host === 1)
      await until(() =>
        t.server.events.some(({ type, data }) => type === "tui.toast.show" && data.message.includes(task.worktree)),
      )
  })

  test("after /isolate, a turn from the primary checkout is not undone from the worktree", async () => {
    const { primary, id } = await begin()
    const message = await turn(id, () => say(id, "Begin"), ADD)
    await turn(id, () => command(id, "isolate", "Task"))
    const worktree = await where(id)
    for (const directory of [primary, worktree]) write(directory, { "notes.txt": "mine\n" })
    const said = await refusal(undo(id, message)).catch(String)
    expect([read(primary, "notes.txt"), read(worktree, "notes.txt")]).toEqual(["mine\n", "mine\n"])
    expect(said).toContain(`They were made in ${primary}. Use git there`)
  })

  test("a turn is undone and redone in its own checkout, also once the session has come back", async () => {
    const task = await isolated()
    await land(task)
    const later = await turn(task.id, () => say(task.id, "More"), ADD)
    await undo(task.id, later)
    expect(read(task.primary, "notes.txt")).toBe("first\nagent\n")
    await turn(task.id, () => say(task.id, "Leave it"))
    await command(task.id, "worktree-undo")
    await undo(task.id, task.message)
    expect(read(task.worktree, "notes.txt")).toBe("first\n")
    await redo(task.id)
    expect(read(task.worktree, "notes.txt")).toBe("first\nagent\n")
  })

  test("talk is undone across a move, and the move is still known afterwards, in a fork too", async () => {
    const task = await isolated()
    const talk = await turn(task.id, () => say(task.id, "Explain"))
    await land(task)
    await undo(task.id, talk)
    await turn(task.id, () => say(task.id, "Something else"))
    write(task.primary, { "notes.txt": "mine\n" })
    const forked = await call(task.id, "/fork", {})
    for (const id of [task.id, (forked.data ?? forked).id])
      expect(await refusal(undo(id, (await sent(id))[0]))).toContain(task.worktree)
    expect(read(task.primary, "notes.txt")).toBe("mine\n")
  })

  test("a command with --no-redo ends an undo, which would hide its note", async () => {
    const task = await undone()
    await command(task.id, "land", "Add notes --no-redo")
    await task.project.event("removed", task.worktree)
    expect(t.git(task.primary, "log", "-1", "--format=%s")).toBe("Add notes")
    const now = await call(task.id, "")
    expect((now.data ?? now).revert).toBeUndefined()
    write(task.primary, { "notes.txt": "mine\n" })
    expect(JSON.stringify(await call(task.id, host === 2 ? "/inbox" : "/message"))).toContain("has landed")
    await redo(task.id)
    expect(read(task.primary, "notes.txt")).toBe("mine\n")
  })

  test.each([
    ["worktree-list", ""],
    ["land", ""],
    ["isolate", "Other"],
  ])("/%s does not end a /redo unasked, even if it is sent twice", async (name, text) => {
    const { id, message, worktree } = await isolated()
    write(worktree, { "notes.txt": "mine\n" })
    await undo(id, message)
    const send = () => refusal(command(id, name, text)).catch(String)
    const said = [await send(), await send()]
    await redo(id)
    expect(read(worktree, "notes.txt")).toBe("mine\n")
    for (const words of said) expect(words).toContain("--no-redo")
  })

  test("--no-redo is no part of a task", async () => {
    const { id } = await undone()
    await turn(id, () => command(id, "isolate", "Another task --no-redo"))
    expect(await where(id)).toEndWith("another-task")
    expect(JSON.stringify(t.model.requests.at(-1))).not.toContain("--no-redo")
  })

  test("the undo of a land, from another session, leaves a /redo in the primary checkout", async () => {
    const task = await isolated()
    await land(task)
    const later = await turn(task.id, () => say(task.id, "More"), "echo agent > draft.txt")
    write(task.primary, { "draft.txt": "mine\n" })
    await undo(task.id, later)
    const other = await session(task.project, task.primary)
    await command(other, "worktree-undo")
    // OpenCode 1 puts every file back, the landed one too.
    if (host === 1) await command(other, "worktree-undo", (await refusal(redo(task.id))).match(OPERATION)[0])
    await redo(task.id)
    expect(read(task.primary, "draft.txt")).toBe("mine\n")
  })

  test("a land from another session leaves a /redo for when the worktree is back", async () => {
    const task = await isolated()
    const second = await turn(task.id, () => say(task.id, "More"), "echo agent > draft.txt")
    write(task.worktree, { "draft.txt": "mine\n" })
    await undo(task.id, second)
    await command(await session(task.project, task.primary), "land", task.worktree)
    await task.project.event("removed", task.worktree)
    await command(task.id, "worktree-undo")
    await redo(task.id)
    expect(read(task.worktree, "draft.txt")).toBe("mine\n")
  })

  /** Has a land bring a commit on the base into the worktree, and then fail. */
  async function updated({ primary, worktree, project }) {
    t.commit(primary, { "notes.txt": "colleague\nfirst\nsecond\nthird\n" })
    const other = await session(project, primary)
    await failure(command(other, "land", worktree))
    expect(read(worktree, "notes.txt")).toStartWith("colleague")
    return other
  }
  const FAILING = [{ check: "exit 1" }, "first\nsecond\nthird\n"]

  test("an /undo does not take the base's changes out of a file, and works on the others", async () => {
    const task = await isolated(...FAILING)
    const second = await turn(task.id, () => say(task.id, "More"), "echo agent > draft.txt")
    const other = await updated(task)
    const said = await refusal(undo(task.id, task.message)).catch(String)
    expect(read(task.worktree, "notes.txt")).toBe("colleague\nfirst\nsecond\nthird\nagent\n")
    await undo(task.id, second)
    expect(list(task.worktree)).not.toContain("draft.txt")
    await redo(task.id)
    await command(other, "worktree-undo", said.match(OPERATION)[0])
    await undo(task.id, task.message)
    expect(read(task.worktree, "notes.txt")).toBe("first\nsecond\nthird\n")
  })

  test("nor does it while the land is still checking", async () => {
    const check = gate(t.server.sandbox)
    const { id, message, primary, worktree } = await isolated({ check: check.command }, FAILING[1])
    t.commit(primary, { "notes.txt": `colleague\n${FAILING[1]}` })
    const landing = failure(command(id, "land"))
    await check.started(worktree)
    const said = await refusal(undo(id, message)).catch(String)
    check.exit(worktree, 1)
    await landing
    expect(read(worktree, "notes.txt")).toStartWith("colleague")
    expect(said).toContain("is under way")
  })

  test("nor does a /redo", async () => {
    const task = await isolated(...FAILING)
    await undo(task.id, await turn(task.id, () => say(task.id, "More"), ADD))
    const other = await updated(task)
    const said = await refusal(redo(task.id)).catch(String)
    expect(read(task.worktree, "notes.txt")).toStartWith("colleague")
    await command(other, "worktree-undo", said.match(OPERATION)[0])
    await redo(task.id)
    expect(read(task.worktree, "notes.txt")).toBe("first\nsecond\nthird\nagent\nagent\n")
  })

  test.if(host === 2)("a waiting note starts no turn at a /redo or at OpenCode's own move, and stays", async () => {
    const { id, message, primary } = await isolated()
    await command(id, "worktree-list")
    const asked = t.model.requests.length
    await undo(id, message)
    await redo(id)
    expect(t.model.requests.length).toBe(asked)
    await call(id, "/move", { directory: primary })
    await idle(id)
    expect([t.model.requests.length, await where(id)]).toEqual([asked, primary])
    expect(JSON.stringify(await call(id, "/inbox"))).toContain("you are here")
  })

  test("a new worktree at the path of an earlier one is another checkout", async () => {
    const task = await isolated()
    await land(task)
    await turn(task.id, () => command(task.id, "isolate", "Task"))
    expect(await where(task.id)).toBe(task.worktree)
    write(task.worktree, { "notes.txt": "mine\n" })
    const said = await refusal(undo(task.id, task.message)).catch(String)
    expect(read(task.worktree, "notes.txt")).toBe("mine\n")
    expect(said).toContain("an earlier worktree")
    // From elsewhere too, the advice does not lead to the other task's files.
    await turn(task.id, () => command(task.id, "isolate", "Third"))
    expect(await refusal(undo(task.id, task.message))).toContain(`an earlier worktree at ${task.worktree}.`)
  })

  test("a worktree that appeared inside the checkout during a turn stays when that is undone", async () => {
    const { primary, id } = await begin()
    const message = await turn(id, () => say(id, "Begin"), `${ADD} && git worktree add -q --detach .wt/side`)
    write(primary, { ".wt/side/draft.txt": "mine\n" })
    const both = () => [read(primary, "notes.txt"), read(primary, ".wt/side/draft.txt")]
    await undo(id, message)
    expect(both()).toEqual(["first\n", "mine\n"])
    await redo(id)
    expect(both()).toEqual(["first\nagent\n", "mine\n"])
  })

  test.if(host === 2)("after OpenCode's own move, an undo is not redone in the other checkout", async () => {
    const { id, primary, worktree } = await undone()
    await call(id, "/move", { directory: primary })
    await until(async () => (await where(id)) === primary)
    write(primary, { "notes.txt": "mine\n" })
    const said = await refusal(redo(id)).catch(String)
    expect(read(primary, "notes.txt")).toBe("mine\n")
    expect(said).toContain(worktree)
  })

  test.if(host === 2)("an undo of the messages alone crosses a move", async () => {
    const task = await isolated()
    await land(task)
    expect((await undo(task.id, task.message, { files: false })).data.messageID).toBe(task.message)
    await redo(task.id)
    expect(read(task.primary, "notes.txt")).toBe("first\nagent\n")
  })
})
