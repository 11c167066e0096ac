/**
 * One value for the whole process. OpenCode evaluates a plugin's modules again for each Location and on each reload,
 * so a module's own variables are not enough. Change the name when the value's shape changes.
 */
export function shared<A>(name: `${string}/v${number}`, make: () => A): A {
  const values: Record<symbol, A> = Object(globalThis)
  return (values[Symbol.for(`opencode-worktree-lifecycle/${name}`)] ??= make())
}
