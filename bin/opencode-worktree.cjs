#!/usr/bin/env node
// An old Node must be able to parse this file to be told that it is too old, so keep to the syntax of Node 10.
"use strict"

if (!process.versions.bun) {
  hideSqliteWarning()
  // Locks need `node:sqlite`, which takes a flag before 22.13, and in 23.0 to 23.3.
  if (!process.getBuiltinModule || !process.getBuiltinModule("node:sqlite")) {
    console.error(
      `opencode-worktree needs Node 22.13 or later with node:sqlite, or Bun. This is Node ${process.versions.node}.`,
    )
    process.exit(2)
  }
  cacheCompiledCode()
}

import("../dist/cli/main.js").catch((error) => {
  console.error(error)
  process.exit(1)
})

function hideSqliteWarning() {
  const emitWarning = process.emitWarning
  process.emitWarning = (warning, ...rest) => {
    if (rest[0] !== "ExperimentalWarning" || !/SQLite/.test(warning)) emitWarning.call(process, warning, ...rest)
  }
}

/** Node's own choice is the temporary folder, where another user could put code of theirs. */
function cacheCompiledCode() {
  const path = require("node:path")
  const home = process.env[process.platform === "win32" ? "USERPROFILE" : "HOME"] || ""
  const cache = [process.env.XDG_CACHE_HOME || "", path.join(home, ".cache")].find(path.isAbsolute)
  if (cache) require("node:module").enableCompileCache(path.join(cache, "opencode-worktree-lifecycle", "compiled"))
}
