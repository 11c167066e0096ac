export * as Options from "./options.js"

import { Effect, Exit } from "effect"
import { z } from "zod"
import { LifecycleError } from "./error.js"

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
  disposable: z.array(z.string().trim().min(1), "expected a list of folders in gitignore syntax").default([]),
  stopProcesses: z.boolean().default(false),
  worktrunk: z.boolean().default(false),
})
export type Info = z.output<typeof Schema>

/**
 * Checks the options, and logs what is wrong with them. The plugin loads all the same and refuses operations with
 * this error, since a typo must not bring back removals that lose work.
 */
export function load(input: unknown): Effect.Effect<Exit.Exit<Info, LifecycleError>> {
  const result = Schema.safeParse(input ?? {})
  if (result.success) return Effect.succeed(Exit.succeed(result.data))
  const message =
    `Invalid worktree-lifecycle options (${describe(result.error)}). ` +
    "No worktree is created, reset or removed until the configuration is corrected."
  return Effect.as(Effect.logError(message), Exit.fail(new LifecycleError({ reason: "invalid", message })))
}

/** A validation failure on one line, each problem after the field that has it. */
export function describe(error: z.ZodError): string {
  return error.issues.map((issue) => [issue.path.join("."), issue.message].filter(Boolean).join(": ")).join("; ")
}
