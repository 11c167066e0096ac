// OpenCode 2.1 looks for this file in the root of a plugin that is given by path.
export { default } from "./dist/tui/index.js"
