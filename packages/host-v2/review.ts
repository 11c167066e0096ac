export * as Review from "./review.js"

import { type Context, Effect } from "effect"
import { Here, Paths } from "../engine/index.js"
import { wrap } from "../patching/wrap.js"
import { Seam } from "./seam/seam.js"

/** Tells the host's `/diff` a worktree's base. It knows only a new branch's, and none for a detached HEAD. */
export function adopt(directory: string, context: Context.Context<never>): void {
  const Vcs = Seam.local(context, "Vcs")
  if (typeof Vcs?.base !== "function") return
  wrap(
    Vcs,
    "base",
    (stock) => () =>
      Here.base(Paths.realOrGiven(directory)).pipe(
        Effect.orElseSucceed(() => undefined),
        Effect.flatMap((base) =>
          base ? Effect.succeed({ name: base.name, ref: base.commit, source: "reflog" }) : stock(),
        ),
      ),
  )
}
