export * as History from "./history.js"

import { Say } from "../schema/say.js"
import { Picker } from "./picker.js"
import { Progress } from "./progress.js"
import { Rows } from "./rows.js"
import { Scene } from "./scene.js"
import { Screen } from "./screen.js"
import { Sessions } from "./sessions.js"
import { Words } from "./words.js"

/** Lists the operations, and undoes the one that the user picks. */
export async function open(scene: Scene.Info): Scene.Outcome {
  const { context, outside } = scene
  const { rpc } = scene.project
  const { operations } = await Progress.show(context, "Reading the history", rpc.history({}, outside))
  if (operations.length === 0) return "Nothing has been done yet."
  const choice = await Picker.pick(context, {
    title: "History and undo",
    placeholder: "Search. Enter undoes an operation",
    rows: () => Rows.operations(operations, Screen.line(context)),
    start: operations.find(({ undoable }) => undoable)?.id,
  })
  const operation = operations.find(({ id }) => id === choice?.value)
  if (!operation) return undefined
  const does = "Its branches and files go back to how they were. If any has changed since, nothing is done."
  if (operation.undoable && !(await Scene.confirm(scene, `Undo ${Say.operation(operation)}?`, does, "undo")))
    return undefined
  return Scene.work(scene, `Undoing ${Say.operation(operation)}`, async () => {
    const undone = await rpc.undo({ id: operation.id }, outside)
    const stays = (await rpc.list({ quick: true }, outside)).worktrees.some(
      ({ directory }) => directory === undone.directory,
    )
    const left = stays || undone.directory === scene.primary ? "" : await Sessions.leave(scene, undone.directory)
    return Words.noted(
      `Undid ${Say.operation(undone)}.${undone.restored ? " The worktree is back." : ""}${left}`,
      undone.notes,
    )
  })
}
