import { expect, test } from "bun:test"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { read, refusal } from "../../support/suite.js"

const t = engine()
const manifest = (more = {}) => JSON.stringify({ devDependencies: { mocha: "1" }, scripts: { test: "mocha" }, ...more })

test.each([
  [
    { "package.json": manifest(), "package-lock.json": "" },
    { prepare: ["npm ci"], check: ["npm run test"] },
  ],
  [
    { "package.json": `\ufeff${manifest()}\r\n` },
    { prepare: ["npm install --no-package-lock"], check: ["npm run test"] },
  ],
  [
    {
      "package.json": manifest({ scripts: { dev: "vite", lint: "eslint --fix", test: "jest --watch" } }),
      "pnpm-lock.yaml": "",
    },
    { prepare: ["pnpm install --frozen-lockfile"], check: [], serve: "pnpm run dev --port $PORT" },
  ],
  [
    { "package.json": manifest(), "yarn.lock": "" },
    { prepare: ["yarn install --frozen-lockfile"], check: ["yarn run test"] },
  ],
  [
    { "package.json": manifest({ packageManager: "yarn@4.1.0" }), "yarn.lock": "", "pnpm-lock.yaml": "" },
    { prepare: ["yarn install --immutable"], check: ["yarn run test"] },
  ],
  [
    { "package.json": manifest(), "bun.lock": "" },
    { prepare: ["bun install --frozen-lockfile"], check: ["bun run test"] },
  ],
  [
    { "uv.lock": "", "pyproject.toml": 'dev = ["pytest"]' },
    { prepare: ["uv sync --locked"], check: ["uv run pytest"] },
  ],
  [
    { "Cargo.toml": "", "Cargo.lock": "", "go.mod": "" },
    { prepare: ["cargo fetch --locked", "go mod download"], check: ["cargo test", "go test ./..."] },
  ],
])("init for %j", async (files, options) => {
  const project = await t.another({ files })
  const answer = await project.rpc("init")
  expect(JSON.parse(read(answer.path))).toEqual(options)
  expect((await project.rpc("status")).options).toMatchObject(options)
})

test("init replaces no file, and points to ignored .env files", async () => {
  const project = await t.another({ files: { ".gitignore": ".env\n" } })
  write(project.directory, { ".env": "" })
  const { path, notes } = await project.rpc("init")
  expect(notes).toEqual([expect.stringContaining("fill in"), expect.stringContaining(".worktreeinclude")])
  write(project.directory, { ".opencode/worktree-lifecycle.json": '{ "keep": 3 }' })
  await refusal(project.rpc("init"), "taken")
  expect(read(path)).toBe('{ "keep": 3 }')
})

test("a new worktree says that its dependencies are missing, unless something installs them", async () => {
  const files = { "package.json": manifest(), "package-lock.json": "", ".gitignore": "node_modules\n" }
  const notes = async (options) => (await (await t.another({ files, options })).rpc("create", { name: "x" })).notes
  expect(await notes({})).toEqual([expect.stringContaining("`npm ci`")])
  expect([await notes({ prepare: "true" }), await notes({ setup: "mkdir node_modules" })]).toEqual([
    undefined,
    undefined,
  ])
})
