import { shared } from "../engine/index.js"

type Method = (...args: never[]) => unknown

const wrapped = shared(
  "wrapped/v1",
  () => new WeakMap<object, Map<PropertyKey, { original: Method; current: Method }>>(),
)

/**
 * Replaces a method of one of the host's services, and returns the host's own. Wrapping again swaps the replacement
 * and never stacks, so nothing happens twice after a reload and the newest code is the one that runs.
 */
export function wrap<Key extends PropertyKey, Service extends Record<Key, Method>>(
  service: Service,
  key: Key,
  replace: (original: Service[Key]) => Service[Key],
): Service[Key] {
  const methods = wrapped.get(service) ?? new Map()
  wrapped.set(service, methods)
  if (!methods.has(key)) {
    methods.set(key, { original: service[key] })
    Object.assign(service, { [key]: (...args: never[]) => methods.get(key).current(...args) })
  }
  methods.get(key).current = replace(methods.get(key).original)
  return methods.get(key).original
}

/** The host's own method, whether or not it has been wrapped. */
export function original<Key extends PropertyKey, Service extends Record<Key, Method>>(
  service: Service,
  key: Key,
): Service[Key] {
  return (wrapped.get(service)?.get(key)?.original ?? service[key]) as Service[Key]
}
