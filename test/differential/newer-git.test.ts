import { corpus } from "./corpus.js"

// NEWER_GIT is the path of a second git, for the features that the system's lacks. Without it these are skipped.
corpus(process.env.NEWER_GIT || undefined)
