import { until } from "../../packages/testkit/index.js"

/**
 * A process outside OpenCode that works in a directory and writes a new file every 10 ms, by its relative or its
 * absolute path. `stop` returns the names of those that it was told it had written.
 */
export async function writer(directory: string, by: "relative" | "absolute") {
  const script = `
    let count = 0
    const prefix = ${JSON.stringify(by === "absolute" ? `${directory}/` : "")}
    setInterval(() => {
      const name = "written-" + process.pid + "-" + count++
      try { require("fs").writeFileSync(prefix + name, name); console.log(name) } catch {}
    }, 10)`
  const child = Bun.spawn([process.execPath, "-e", script], { cwd: directory })
  let printed = ""
  const reading = (async () => {
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) printed += text
  })()
  const names = () => printed.split("\n").slice(0, -1)
  await until(() => names().length > 0)
  return { names, stop: () => (child.kill(), reading.then(names)), [Symbol.dispose]: () => child.kill() }
}
