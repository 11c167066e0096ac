import { defineConfig, type OxlintOverride } from "oxlint"

// Each list is from the bottom up: a folder imports only from those before it. docs/architecture.md has the reasons.
const core = ["system", "process", "git", "state", "inventory", "snapshot", "operations"]
const features = ["worktrunk", "provisioning", "tasks", "sessions", "retention"]
const aboveFeatures = ["patching", "host-v*", "tui", "testkit"]
const aboveCore = ["sdk", "features", ...aboveFeatures]

const message = "Imports run downwards: see docs/architecture.md."
const inside = (folders: readonly string[]): string[] => folders.map((folder) => `**/${folder}/**`)

function forbid(files: string, ...patterns: { group: string[]; allowTypeImports?: boolean }[]): OxlintOverride {
  const restricted = { patterns: patterns.map((pattern) => ({ ...pattern, message })) }
  return { files: [files], rules: { "no-restricted-imports": ["error", restricted] } }
}

/** Core and the features know no host, so they import no OpenCode package either. */
function below(files: string, folders: readonly string[]): OxlintOverride {
  return forbid(files, { group: ["@opencode*/**", ...inside(folders)] })
}

export default defineConfig({
  plugins: ["typescript", "import", "oxc", "unicorn"],
  categories: { correctness: "error" },
  rules: {
    "typescript/no-explicit-any": "error",
    "import/no-namespace": "error",
    "import/no-cycle": ["error", { ignoreTypes: true }],
    "eslint/require-yield": "off",
  },
  overrides: [
    forbid("**", { group: inside(["host-v*"]) }),
    { files: ["server.ts", "test/support/probe-plugin.ts"], rules: { "no-restricted-imports": "off" } },
    forbid("packages/schema/**", { group: ["../**"] }),
    below("packages/core/*.ts", [...core, ...aboveCore]),
    ...core.map((name, at) => below(`packages/core/${name}/**`, [...core.slice(at + 1), ...aboveCore])),
    below("packages/features/*.ts", aboveFeatures),
    ...features.map((name, at) => below(`packages/features/${name}/**`, [...features.slice(at + 1), ...aboveFeatures])),
    forbid(
      "packages/{sdk,tui,testkit}/**",
      { group: inside(["core"]), allowTypeImports: true },
      { group: inside(["features", "patching", "host-v*"]) },
    ),
    { files: ["packages/testkit/**"], rules: { "import/no-cycle": ["error", { ignoreTypes: false }] } },
  ],
})
