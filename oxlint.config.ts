import { defineConfig, type OxlintOverride } from "oxlint"

// Each list is from the bottom up: a folder imports only from those before it. docs/architecture.md has the reasons.
const engine = [
  "system",
  "process",
  "git",
  "store",
  "inventory",
  "transaction",
  "snapshot",
  "work",
  "migration",
  "operations",
]
const features = ["worktrunk", "boundary", "provisioning", "tasks", "sessions", "retention"]
const aboveEngine = ["patching", "commands", "host-v*", "cli", "tui", "testkit"]
const aboveOperations = ["features", ...aboveEngine]

const message = "Imports run downwards: see docs/architecture.md."
const inside = (folders: readonly string[]): string[] => folders.map((folder) => `**/${folder}/**`)

function forbid(files: string, ...patterns: { group: string[]; allowTypeImports?: boolean }[]): OxlintOverride {
  const restricted = { patterns: patterns.map((pattern) => ({ ...pattern, message })) }
  return { files: [files], rules: { "no-restricted-imports": ["error", restricted] } }
}

/** The engine knows no host, so it imports no OpenCode package either. */
function below(files: string, folders: readonly string[]): OxlintOverride {
  return forbid(files, { group: ["@opencode*/**", ...inside(folders)] })
}

export default defineConfig({
  plugins: ["typescript", "import", "oxc", "unicorn"],
  ignorePatterns: ["dist"],
  categories: { correctness: "error" },
  rules: {
    "typescript/no-explicit-any": "error",
    "import/no-namespace": "error",
    "import/no-cycle": ["error", { ignoreTypes: true }],
    "eslint/require-yield": "off",
  },
  overrides: [
    forbid("**", { group: inside(["host-v*"]) }),
    { files: ["packages/server.ts", "test/support/probe-plugin.ts"], rules: { "no-restricted-imports": "off" } },
    forbid("packages/schema/**", { group: ["../**"], allowTypeImports: true }),
    below("packages/engine/*.ts", aboveEngine),
    ...engine.map((name, at) => below(`packages/engine/${name}/**`, [...engine.slice(at + 1), ...aboveOperations])),
    below("packages/engine/features/*.ts", aboveEngine),
    ...features.map((name, at) =>
      below(`packages/engine/features/${name}/**`, [...features.slice(at + 1), ...aboveEngine]),
    ),
    forbid("packages/{host-v1,host-v2,patching,commands,cli}/**", {
      group: ["**/engine/**", "!**/engine/index.js", ...inside(["host-v*"])],
    }),
    forbid(
      "packages/{sdk,tui,testkit}/**",
      { group: inside(["engine"]), allowTypeImports: true },
      { group: inside(["patching", "host-v*"]) },
    ),
    { files: ["packages/testkit/**"], rules: { "import/no-cycle": ["error", { ignoreTypes: false }] } },
  ],
})
