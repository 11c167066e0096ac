export * as Snapshots from "./snapshots.js"

import { Say } from "../schema/say.js"
import type { Snapshot } from "../sdk/rpc.js"
import { Picker } from "./picker.js"
import { Progress } from "./progress.js"
import { Rows } from "./rows.js"
import { Scene } from "./scene.js"
import { Screen } from "./screen.js"
import { Sessions } from "./sessions.js"

/** Lists the snapshots, and restores or discards the one that the user picks. */
export async function open(scene: Scene.Info): Scene.Outcome {
  const { context, outside } = scene
  const { rpc } = scene.project
  const { snapshots } = await Progress.show(context, "Reading the snapshots", rpc.snapshots({}, outside))
  if (snapshots.length === 0) return "There are no snapshots. One is made when a removal or a reset would lose work."
  const choice = await Picker.pick(context, {
    title: "Restore a snapshot",
    placeholder: "Search. Enter restores, and opens the worktree",
    rows: () => Rows.snapshots(snapshots, Screen.line(context)),
    keys: [{ bind: "ctrl+d", title: "discard" }],
  })
  const snapshot = snapshots.find((item) => item.id === choice?.value)
  if (!choice || !snapshot) return undefined
  return (choice.key ? discard : restore)(scene, snapshot)
}

function restore(scene: Scene.Info, { id, name }: Snapshot): Scene.Outcome {
  return Sessions.arrive(scene, `Restoring ${name}`, "Restored", scene.project.rpc.restore({ id }, scene.project.at))
}

async function discard(scene: Scene.Info, snapshot: Snapshot): Scene.Outcome {
  const { id, name } = snapshot
  // This cannot be undone, and the host's yes-or-no question always starts on yes.
  const agreed = await scene.dialog.select({
    title: `Discard the snapshot of ${name}?`,
    placeholder: `Snapshot ${id} (${Say.head(snapshot)})`,
    options: [
      { title: "Keep it", value: false },
      { title: "Discard it ", description: "Delete it for good, with the work in it", value: true },
    ],
  })
  if (!agreed) return open(scene)
  return Scene.work(scene, `Discarding ${id}`, async () => {
    await scene.project.rpc.discard({ id }, scene.project.at)
    return `Discarded the snapshot of ${name}.`
  })
}
