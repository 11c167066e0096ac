import { type Major, type Project, until } from "../../packages/testkit/index.js"

type Step = { tool: string; input: object }
type Answer = Step[] | string | Response

/** A loopback stand-in for the model. A turn hangs until `finish`, unless `script` has a tool call for it. */
export class Model {
  requests: { messages: { role: string; content: unknown }[] }[] = []
  script: Step[] = []
  /** Answers in place of `script`, for conversations that run side by side: with tool calls, a text, or a failure. */
  respond: ((messages: Model["requests"][number]["messages"]) => Answer | Promise<Answer>) | undefined
  #waiting: (() => void)[] = []
  #calls = 0
  #server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    fetch: async (request) => {
      const body = await request.json()
      if (!body.tools?.length) return reply({ content: "A title" }, "stop")
      this.requests.push(body)
      const answer = await (this.respond ? this.respond(body.messages) : this.#next())
      if (answer instanceof Response) return answer
      if (typeof answer === "string") return reply({ content: answer }, "stop")
      const calls = answer.map(({ tool, input }, index) => ({
        index,
        id: `call_${++this.#calls}`,
        type: "function",
        function: { name: tool, arguments: JSON.stringify(input) },
      }))
      return reply({ tool_calls: calls }, "tool_calls")
    },
  })

  async #next(): Promise<Answer> {
    const step = this.script.shift()
    if (!step) await new Promise<void>((resolve) => this.#waiting.push(resolve))
    return step ? [step] : "Done"
  }

  config(host: Major) {
    const settings = { baseURL: `${this.#server.url}v1`, apiKey: "none" }
    const models = { m: { name: "m" } }
    if (host === 1)
      return { model: "mock/m", provider: { mock: { npm: "@ai-sdk/openai-compatible", options: settings, models } } }
    return {
      model: "mock/m",
      providers: { mock: { package: "@opencode/ai/providers/openai-compatible", settings, models } },
    }
  }

  /** Starts a session in a directory, and returns its id once the model has a turn that hangs. */
  async run(project: Project, directory: string) {
    const id = await session(project, directory)
    const waiting = this.#waiting.length
    await prompt(project, directory, id)
    await until(() => this.#waiting.length > waiting, { what: "a request to the model" })
    return id
  }

  /** Ends the oldest turns that hang. */
  finish(count = Infinity) {
    for (const resolve of this.#waiting.splice(0, count)) resolve()
  }

  /** What the last tool call answered. */
  get toolResult() {
    return JSON.stringify(this.requests.at(-1)?.messages.findLast((message) => message.role === "tool")?.content)
  }

  stop() {
    return this.#server.stop(true)
  }
}

export async function session({ server }: Project, directory: string) {
  if (server.host === 1) return (await server.request<{ id: string }>("POST", "/session", { directory, body: {} })).id
  return (await server.request<{ data: { id: string } }>("POST", "/api/session", { body: { location: { directory } } }))
    .data.id
}

export function prompt({ server }: Project, directory: string, id: string) {
  if (server.host === 2) return server.request("POST", `/api/session/${id}/prompt`, { body: { text: "Work" } })
  return server.request("POST", `/session/${id}/prompt_async`, {
    directory,
    body: { parts: [{ type: "text", text: "Work" }] },
  })
}

function reply(delta: object, reason: string) {
  const chunk = (choice: object) =>
    `data: ${JSON.stringify({ id: "1", object: "chat.completion.chunk", model: "m", choices: [choice] })}\n\n`
  const text =
    chunk({ index: 0, delta: { role: "assistant", ...delta } }) + chunk({ index: 0, delta: {}, finish_reason: reason })
  return new Response(`${text}data: [DONE]\n\n`, { headers: { "content-type": "text/event-stream" } })
}
