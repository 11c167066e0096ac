export * as HostErrors from "./errors.js"

/** An error whose words reach the client. The host answers any that is not about configuration with a bare 500. */
export function configuration(path: string, message: string): Error {
  const shown = { name: "ConfigInvalidError", data: { path, message } }
  return Object.assign(new Error(message), shown, { toObject: () => shown })
}
