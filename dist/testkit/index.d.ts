export { RequestError, type ServerEvent } from "./connection.js";
export { executable, type Major } from "./executable.js";
export { configuration, lifecycle, type PluginEntry, type ProjectOptions } from "./project.js";
export { type Files, Sandbox, write } from "./sandbox.js";
export { freePort, Project, Server, type ServerOptions, startServer } from "./server.js";
export { until } from "./wait.js";
