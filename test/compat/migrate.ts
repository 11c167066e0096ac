import { open } from "../faults/engine.js"
import { arm, watch } from "../faults/faults.js"

// A program that opens a repository and migrates it: with a fault, or else printing the points where one can strike.

const { place, fault } = JSON.parse(process.argv[2])
const points = []
if (fault) arm(fault)
else watch((point) => void points.push(point))
// `status` migrates, and leaves the settling of what was cut short to the next operation.
await (await open(place)).call("problems").catch(() => {})
watch()
console.log(JSON.stringify(points))
process.exit()
