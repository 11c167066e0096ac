export * as Options from "./options.js"

import { Effect } from "effect"
import { z } from "zod"
import { type LifecycleError, refuse } from "./error.js"

const command = z.string().trim().min(1)
const commands = z
  .union([command.transform((one) => [one]), z.array(command)], "expected a command or a list of commands")
  .default([])

/** The plugin's options, as docs/options.md describes them. */
export const Schema = z.strictObject({
  branch: z
    .string()
    .trim()
    .refine((template) => template.includes("{name}"), "expected a template with {name} in it")
    .refine((template) => !/[{}]/.test(template.replaceAll("{name}", "")), "{name} is the only placeholder")
    .nullable()
    .optional(),
  base: z.string().trim().min(1).optional(),
  fetch: z.boolean().default(false),
  setup: commands,
  teardown: commands,
  afterRemove: commands,
  // A longer timer would overflow and fire at once.
  hookTimeout: z.number().positive().max(2_000_000).default(600),
  keep: z.int().nonnegative().optional(),
  snapshotDays: z.number().positive().default(30),
  stopProcesses: z.boolean().default(false),
  worktrunk: z.boolean().default(false),
})
export type Info = z.output<typeof Schema>

/** Checks the options. The error names every key that is unknown or of the wrong type. */
export function parse(input: unknown): Effect.Effect<Info, LifecycleError> {
  const result = Schema.safeParse(input ?? {})
  if (result.success) return Effect.succeed(result.data)
  return refuse(
    `Invalid worktree-lifecycle options (${describe(result.error)}). ` +
      "No worktree is created, reset or removed until the configuration is corrected.",
  )
}

/** A validation failure on one line, each problem after the field that has it. */
export function describe(error: z.ZodError): string {
  return error.issues.map((issue) => [issue.path.join("."), issue.message].filter(Boolean).join(": ")).join("; ")
}
