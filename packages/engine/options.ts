export * as Options from "./options.js"

import { z } from "zod"

const text = z.string().trim().min(1)
const commands = z
  .union([text.transform((one) => [one]), z.array(text)], "expected a command or a list of commands")
  .default([])

/** The plugin's options. docs/options.md has more on each, and editors show these descriptions. */
export const Schema = z.strictObject({
  branch: z
    .string()
    .trim()
    .refine((template) => template.includes("{name}"), "expected a template with {name} in it")
    .refine((template) => !/[{}]/.test(template.replaceAll("{name}", "")), "{name} is the only placeholder")
    .nullable()
    .optional()
    .describe("A branch template with {name} in it, or null for a detached HEAD"),
  base: text.optional().describe("The ref that a worktree starts from"),
  fetch: z.boolean().default(false).describe("Fetch the base first"),
  isolate: z.boolean().default(false).describe("Give each new session a worktree at its first message"),
  isolateAgents: z
    .array(text, "expected a list of agents' names")
    .default([])
    .describe("Agents that get a worktree of their own when they run as subagents. OpenCode 2 only"),
  setup: commands.describe("Quick commands that a create waits for"),
  prepare: commands.describe("Slow commands that run in the background, such as an install"),
  serve: text.optional().describe("A command that stays running, such as a dev server. It gets PORT"),
  check: commands.describe("Commands that must pass before work lands"),
  teardown: commands.describe("Commands that run in a worktree before its removal"),
  afterRemove: commands.describe("Commands that run in the primary checkout after a removal"),
  env: z
    .record(
      z.string().regex(/^[A-Za-z_]\w*$/, "expected a variable's name"),
      z
        .union([z.string(), z.number(), z.boolean()])
        .transform(String)
        .refine((value) => !/\0|\{port\+(?!\d\})/.test(value), "{port+N} takes an N from 0 to 9"),
    )
    .default({})
    .describe(
      "Variables for commands, the agent's shell and terminals. Values may use {port}, {port+N}, {slug}, {name} and {path}",
    ),
  fence: z.boolean().default(true).describe("Keep an agent in a worktree from changing the project's other checkouts"),
  shell: text.optional().describe("The name or path of the shell for commands"),
  // A longer timer would overflow and fire at once.
  hookTimeout: z.number().positive().max(2_000_000).default(600).describe("Seconds for one hook, command or fetch"),
  keep: z.int().nonnegative().optional().describe("How many unprotected worktrees a cleanup keeps"),
  snapshotDays: z.number().positive().optional().describe("Days until any snapshot is deleted, even one with work"),
  disposable: z
    .array(text, "expected a list of folders in gitignore syntax")
    .default([])
    .describe("More ignored folders that need no saving, in gitignore syntax"),
  spare: z.boolean().default(false).describe("Keep one checkout made in advance, for a faster create"),
  stopProcesses: z.boolean().default(false).describe("On removal, end other processes that work inside"),
  worktrunk: z.boolean().default(false).describe("Keep worktrunk's activity marker up to date"),
})
export type Info = z.output<typeof Schema>

/** The same in a file of their own, which may name its JSON Schema. */
export const File = Schema.extend({ $schema: z.string().optional() })

/** A validation failure on one line, each problem after the field that has it. */
export function describe(error: z.ZodError): string {
  return error.issues.map((issue) => [issue.path.join("."), issue.message].filter(Boolean).join(": ")).join("; ")
}
