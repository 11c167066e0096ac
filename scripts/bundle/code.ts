import path from "node:path"
import { lifecycle } from "../../packages/testkit/index.js"

/** Some of `dist/`, and the absolute paths of the files that went into it. */
export interface Part {
  readonly files: Readonly<Record<string, string>>
  readonly sources: readonly string[]
}

const packages = path.join(lifecycle, "packages")

/** Each entry has the same path in `dist/` as in `packages/`, so that relative imports and `import.meta.url` hold. */
const entries: Record<string, Partial<Bun.BuildConfig>> = {
  "server.ts": { external: ["*/plugin.js"] },
  // OpenCode 2 supplies these packages, and OpenCode 1 supplies none.
  "host-v2/plugin.ts": { external: ["effect", "@opencode/plugin"] },
  "host-v1/plugin.ts": {},
  "tui/index.ts": {},
  "sdk/index.ts": {},
  // Its Effects run on the fibers of whoever imports it.
  "sdk/effect.ts": { external: ["effect"] },
  "sdk/rpc.ts": {},
  "testkit/index.ts": {},
  // It starts anew for every call, so it loads as little as it can.
  "cli/main.ts": { splitting: true, minify: true },
}

/** The main entry of `jsonc-parser` hides its imports from a bundler. */
const jsonc: Bun.BunPlugin = {
  name: "jsonc-parser",
  setup: (build) =>
    void build.onResolve({ filter: /^jsonc-parser$/ }, () => ({
      path: Bun.resolveSync("jsonc-parser/lib/esm/main.js", lifecycle),
    })),
}

/** How every entry is built. */
export const shared: Partial<Bun.BuildConfig> = {
  target: "node",
  // Names stay, for stack traces. The comments that go would hold the sources' paths.
  minify: { whitespace: true, syntax: true },
  // Bun would put in the value that this variable has while it builds.
  define: { "process.env.NODE_ENV": "process.env.NODE_ENV" },
  plugins: [jsonc],
}

/** The JavaScript of every entry. */
export async function code(): Promise<Part> {
  const parts: Part[] = []
  for (const [entry, config] of Object.entries(entries)) parts.push(await build(entry, config))
  return {
    files: Object.assign({}, ...parts.map((part) => part.files)),
    sources: parts.flatMap((part) => part.sources),
  }
}

async function build(entry: string, config: Partial<Bun.BuildConfig>): Promise<Part> {
  const { outputs, metafile } = await Bun.build({
    ...shared,
    entrypoints: [path.join(packages, entry)],
    root: packages,
    naming: { entry: "[dir]/[name].js", chunk: `${path.dirname(entry)}/chunk-[hash].js` },
    metafile: true,
    ...config,
  })
  if (!metafile) throw new Error(`Bun did not say what went into ${entry}`)
  const rename = chunkNames(metafile)
  const texts = outputs.map(async (output) => [rename(path.posix.normalize(output.path)), rename(await output.text())])
  return {
    files: Object.fromEntries(await Promise.all(texts)),
    sources: Object.values(metafile.outputs).flatMap(sourcesOf),
  }
}

function sourcesOf(output: Bun.BuildMetafile["outputs"][string]): string[] {
  return Object.entries(output.inputs).flatMap(([file, { bytesInOutput }]) => (bytesInOutput ? path.resolve(file) : []))
}

/** Names each chunk after a module in it. With a hash for a name, every rebuild would add and delete files. */
function chunkNames(metafile: Bun.BuildMetafile): (text: string) => string {
  const names = new Map<string, string>()
  for (const [file, output] of Object.entries(metafile.outputs)) {
    if (!path.basename(file).startsWith("chunk-")) continue
    const module = output.entryPoint ? path.resolve(output.entryPoint) : sourcesOf(output).at(-1)
    const words = module
      ?.replace(/^.*[\\/]node_modules[\\/]/, "")
      .replace(packages, "")
      .replace(/\.\w+$/, "")
    const stem = `${output.entryPoint ? "lazy" : "shared"}-${words?.match(/\w+/g)?.join("-") ?? "runtime"}`
    const name = `${stem}.js`
    if ([...names.values()].includes(name)) throw new Error(`Two chunks would be called ${name}`)
    names.set(path.basename(file), name)
  }
  return (text) => text.replace(/chunk-\w+\.js/g, (hashed) => names.get(hashed) ?? hashed)
}
