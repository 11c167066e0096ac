import { load } from "./load.mjs"

export default (await load("server.ts")).default
