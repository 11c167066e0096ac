import path from "node:path"
import { format } from "prettier"
import { z } from "zod"
import { Options } from "../packages/engine/options.js"

/** The JSON Schema of the options file. A test holds options.schema.json to it. */
export const schema: object = z.toJSONSchema(Options.File, { io: "input", target: "draft-7" })

if (import.meta.main) {
  const file = path.join(import.meta.dir, "../options.schema.json")
  await Bun.write(file, await format(JSON.stringify(schema), { parser: "json", printWidth: 120 }))
}
