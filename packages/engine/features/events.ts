import { z } from "zod"
import type { HostEvent } from "../../sdk/effect.js"

const Payload = z.object({ sessionID: z.string(), status: z.object({ type: z.string() }).optional() })

/** Whether an event of either host says that a session has begun or stopped working here. */
export function activity(event: HostEvent): { readonly sessionID: string; readonly working: boolean } | undefined {
  if (!/^session\.(status|moved|execution\.(started|succeeded|failed|interrupted))$/.test(event.type)) return undefined
  const payload = Payload.safeParse(event.data ?? event.properties).data
  const working = payload?.status ? payload.status.type !== "idle" : event.type.endsWith("started")
  return payload && { sessionID: payload.sessionID, working }
}
