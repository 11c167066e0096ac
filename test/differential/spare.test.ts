import { corpus } from "./corpus.js"

corpus(Bun.which("git"), { spare: true })
