import { Argument, InvalidArgumentError } from "commander"

/** An argument of this name is completed with the worktrees' names. */
export const NAME = new Argument("[name]", "the worktree's name or path; by default the one that you are in")

export function whole(text: string): number {
  if (!/^#?\d{1,9}$/.test(text)) throw new InvalidArgumentError("It takes a whole number.")
  return Number(text.replace("#", ""))
}
