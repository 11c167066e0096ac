import { load } from "./load.mjs"

export const { WorktreeRpc } = await load("packages/sdk/rpc.ts")
export default WorktreeRpc
