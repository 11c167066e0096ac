import { execFileSync, spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { chownSync, existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { freePort, until } from "../../packages/testkit/index.js"
import { list } from "./suite.js"

// Debian keeps the server's programs off the PATH.
const debian = list("/usr/lib/postgresql").map((version) => `/usr/lib/postgresql/${version}/bin/initdb`)
const found = Bun.which("initdb") ?? debian.findLast(existsSync)
export const initdb = found && realpathSync(found)

/** A real PostgreSQL server on loopback, in a temporary directory. */
export async function startPostgres() {
  const bin = path.dirname(initdb)
  const data = mkdtempSync(path.join(tmpdir(), "opencode-test-postgres-"))
  // It refuses to run as root.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534, cwd: data } : {}
  if (user.uid) chownSync(data, user.uid, user.gid)
  execFileSync(initdb, ["--no-sync", "--auth=trust", "--username=test", data], { ...user, stdio: "pipe" })
  const env = {
    PGHOST: "127.0.0.1",
    PGPORT: String(await freePort()),
    PGUSER: "test",
    PATH: `${bin}:${process.env.PATH}`,
  }
  const server = spawn(`${bin}/postgres`, ["-D", data, "-h", env.PGHOST, "-p", env.PGPORT, "-k", "", "-F"], {
    ...user,
    stdio: "ignore",
  })
  await until(() => spawnSync(`${bin}/pg_isready`, { env }).status === 0)
  return {
    env,
    databases: () =>
      execFileSync(`${bin}/psql`, ["-XAtc", "select datname from pg_database", "postgres"], {
        env,
        encoding: "utf8",
      }).split("\n"),
    async [Symbol.asyncDispose]() {
      server.kill("SIGINT")
      await once(server, "exit")
      rmSync(data, { recursive: true })
    },
  }
}
