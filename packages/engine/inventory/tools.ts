export * as Tools from "./tools.js"

import { Result } from "effect"
import path from "node:path"
import { z } from "zod"
import { Configuration } from "../configuration.js"
import { Paths } from "../system/paths.js"

// Which package managers a checkout uses, as far as its files say. Nothing is run.

export interface Info {
  readonly install: string
  /** What an install leaves in the checkout. None if the tool fetches what it needs by itself. */
  readonly leaves: readonly string[]
  readonly check: readonly string[]
  readonly serve?: string | undefined
  /** A choice that the files left open. */
  readonly doubt?: string | undefined
}

const table = z.record(z.string(), z.string()).catch({})
const Manifest = z.object({
  packageManager: z.string().catch(""),
  scripts: table,
  dependencies: table,
  devDependencies: table,
  workspaces: z.unknown().optional(),
})

const lockfiles = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
}

/** The tools of the project at a checkout's root. */
export function find(root: string): Info[] {
  const has = (name: string): boolean => Paths.exists(path.join(root, name))
  const text = (name: string): string =>
    Result.getOrElse(
      Result.try(() => Configuration.textOf(path.join(root, name))),
      () => "",
    )
  const python = (tool: string, install: string, leaves: string[]): Info => ({
    install,
    leaves,
    check: /\bpytest\b/.test(text("pyproject.toml")) ? [`${tool} run pytest`] : [],
  })
  const found: (Info | false | undefined)[] = [
    has("package.json") && javascript(has, text),
    has("uv.lock") && python("uv", "uv sync --locked", [".venv"]),
    has("poetry.lock") && !has("uv.lock") && python("poetry", "poetry install", []),
    has("Cargo.toml") && {
      install: has("Cargo.lock") ? "cargo fetch --locked" : "cargo fetch",
      leaves: [],
      check: ["cargo test"],
    },
    has("go.mod") && { install: "go mod download", leaves: [], check: ["go test ./..."] },
    has("Gemfile.lock") && { install: "bundle install", leaves: [], check: has(".rspec") ? ["bundle exec rspec"] : [] },
    has("composer.lock") && { install: "composer install", leaves: ["vendor"], check: [] },
  ]
  return found.filter((tool) => !!tool)
}

/** Says that a worktree's dependencies are not installed, if they are not. */
export function missing(root: string): string | undefined {
  const absent = find(root).filter(
    ({ leaves }) => leaves.length > 0 && !leaves.some((name) => Paths.exists(path.join(root, name))),
  )
  if (absent.length === 0) return undefined
  const commands = absent.map(({ install }) => `\`${install}\``).join(" and ")
  return `Dependencies are not installed in this worktree. Run ${commands} in it. To have that done for every worktree, use /worktree-init or \`opencode-worktree init\`.`
}

function javascript(has: (name: string) => boolean, text: (name: string) => string): Info | undefined {
  const manifest = Manifest.parse(
    Object(Result.getOrUndefined(Result.try(() => Configuration.json(text("package.json"))))),
  )
  const locked = Object.entries(lockfiles).flatMap(([tool, names]) => (names.some(has) ? tool : []))
  const named = manifest.packageManager.match(/^(npm|pnpm|yarn|bun)@/)?.[1]
  const tool = named ?? locked[0] ?? "npm"
  const needs =
    Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }).length > 0 ||
    !!manifest.workspaces ||
    has("pnpm-workspace.yaml")
  const berry = has(".yarnrc.yml") || /^yarn@[2-9]/.test(manifest.packageManager)
  // A lockfile that an install wrote would land as work.
  const install = locked.includes(tool)
    ? tool === "npm"
      ? "npm ci"
      : `${tool} install ${tool === "yarn" && berry ? "--immutable" : "--frozen-lockfile"}`
    : `${tool} install${{ npm: " --no-package-lock", bun: " --no-save", pnpm: " --no-lockfile" }[tool] ?? (berry ? "" : " --no-lockfile")}`
  const { scripts } = manifest
  // A check has to end by itself, and to change nothing.
  const usable = (name: string): boolean =>
    !!scripts[name] && !/no test specified|--watch(All)?\b(?!=false)|--fix\b|--write\b/.test(scripts[name])
  // These take their port from an argument only.
  const port = /^(vite|astro|ng)\b[^;&|]*$/.test(scripts.dev ?? "")
    ? `${tool === "npm" ? " --" : ""} --port ${process.platform === "win32" ? "%PORT%" : "$PORT"}`
    : ""
  if (!needs && locked.length === 0 && Object.keys(scripts).length === 0) return undefined
  return {
    install,
    leaves: needs ? ["node_modules", ".pnp.cjs"] : [],
    check: ["lint", "typecheck", "test"].filter(usable).map((name) => `${tool} run ${name}`),
    serve: scripts.dev && `${tool} run dev${port}`,
    doubt:
      !named && locked.length > 1
        ? `There are lockfiles for ${locked.join(" and ")}. This takes ${tool}'s.`
        : undefined,
  }
}
