import { existsSync } from "node:fs"

// A plugin for both hosts that reports its hooks and events to the test, and does what the test answers.

const hooks = [
  "create.before",
  "create.after",
  "remove.before",
  "remove.evicted",
  "reset.before",
  "reset.after",
  "land.before",
]

export function make(worktrees, id, url) {
  const connect = (ctx, instance, act) => {
    const report = async (kind, input) => {
      const response = await fetch(url, { method: "POST", body: JSON.stringify({ plugin: id, instance, kind, input }) })
      const answer = await response.json()
      if (answer.error) throw new Error(answer.error)
      if (answer.call) await report("called", await act(answer.call))
      return answer.input
    }
    const tree = worktrees(ctx, { id })
    for (const name of hooks) tree.hook(name, async (input) => Object.assign(input, await report(name, input)))
    for (const name of ["created", "removed", "reset"]) {
      tree.on(name, (event) => report(name, event))
      tree.on(name, (event) => report(`own:${name}`, event), { own: true })
    }
    tree.onEvent((event) => /^(session\.(created|renamed|updated))$/.test(event.type) && report("host", event))
    const dispose = async () => {
      const drained = tree.dispose()
      await report("disposing", {})
      await drained
      await report("cleanup", { existed: existsSync(instance) })
    }
    return { report, dispose }
  }
  return {
    id,
    async setup(ctx) {
      const { report, dispose } = connect(ctx, ctx.location.directory, (input) => call(ctx, input))
      const any = { input: {}, output: {} }
      await ctx.rpc.register({ id, methods: { call: any }, events: {} }, { call: (input) => call(ctx, input) })
      void (async () => {
        for await (const event of ctx.event.subscribe())
          if (event.type.startsWith("rpc.worktree.")) await report(`bus:${event.type.slice(4)}`, event.data)
      })().catch(() => {})
      return dispose
    },
    async server(input) {
      let link
      const { Seam } = await import("../../packages/host-v1/seam.js")
      const { report, dispose } = connect(input, input.directory, ({ type, data }) =>
        link.publish(type, data).then(() => ({})),
      )
      const event = async ({ event }) => {
        if (/^(worktree\.(created|removed|reset)|session\.renamed)$/.test(event.type))
          await report(`bus:${event.type}`, event.properties)
      }
      return { dispose, event, config: async () => void (link = Seam.capture().link) }
    },
  }
}

function call(ctx, { method, input }) {
  return ctx.worktree[method]({ projectID: ctx.location.project.id, ...input }).then(
    (output) => ({ output: output ?? null }),
    (error) => ({ error: error.message }),
  )
}
