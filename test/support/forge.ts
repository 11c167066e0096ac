import { chmodSync } from "node:fs"
import path from "node:path"
import { type Sandbox, write } from "../../packages/testkit/index.js"

/** A loopback stand-in for GitHub's and GitLab's APIs, for the real `gh` and `glab` to talk to. */
export class Forge {
  requests = []
  /** While this is set, every answer waits for it. */
  gate: Promise<void> | undefined
  #bare: (branch: string) => string
  #server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    fetch: async (request) => {
      await this.gate
      const url = new URL(request.url)
      const body = request.method === "POST" ? await request.json() : {}
      return Response.json(url.pathname.endsWith("/graphql") ? { data: this.#github(body) } : this.#gitlab(url, body))
    },
  })

  constructor(private readonly sandbox: Sandbox) {
    // Git's "ssh" runs its command here, in the folder of bare repositories.
    const folder = sandbox.folder("forge")
    write(folder, { ssh: `#!/bin/sh\nfor last; do :; done\ncd '${folder}' && exec sh -c "$last"\n` })
    chmodSync(path.join(folder, "ssh"), 0o755)
    const lab = path.join(folder, "glab")
    write(lab, {
      "config.yml": `check_update: false\ntelemetry: false\nhosts:\n  gitlab.localhost:\n    token: none\n    api_protocol: http\n    api_host: ${this.#server.url.host}\n`,
    })
    chmodSync(path.join(lab, "config.yml"), 0o600)
    this.folder = folder
    // `gh` speaks plain HTTP to github.localhost alone, and reaches this port as a proxy.
    const proxies = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"].map((name) => [
      name,
      this.#server.url.origin,
    ])
    this.env = {
      ...Object.fromEntries(proxies),
      NO_PROXY: "",
      no_proxy: "",
      GH_HOST: "github.localhost",
      GH_TOKEN: "none",
      GH_ENTERPRISE_TOKEN: "none",
      GH_TELEMETRY: "0",
      GLAB_CONFIG_DIR: lab,
    }
  }

  /** Gives a checkout an origin on one of the two hosts, and returns that bare repository. */
  adopt(checkout: string, host = "github.localhost") {
    const name = `team/${path.basename(checkout)}.git`
    const bare = path.join(this.folder, name)
    const git = (...args) => this.sandbox.git(checkout, ...args)
    git("init", "--quiet", "--bare", "--initial-branch=main", bare)
    git("config", "core.sshCommand", path.join(this.folder, "ssh"))
    git("config", "ssh.variant", "simple")
    git("remote", "add", "origin", `git@${host}:${name}`)
    git("push", "--quiet", "--set-upstream", "origin", "main")
    this.requests = []
    this.#bare = (branch) => this.sandbox.git(bare, "rev-parse", branch)
    return bare
  }

  #add(fields) {
    const number = this.requests.length + 1
    this.requests.push({ number, url: `http://forge.localhost/pull/${number}`, state: "open", checks: [], ...fields })
    return this.requests.at(-1)
  }

  #github({ query, variables }) {
    if (query.includes("createPullRequest")) {
      const { headRefName: branch, baseRefName: base, title, body, draft } = variables.input
      return {
        createPullRequest: { pullRequest: { id: "1", url: this.#add({ branch, base, title, body, draft }).url } },
      }
    }
    if (query.includes("__type(")) return {}
    if (query.includes("viewer {") || query.includes("viewer{")) return { viewer: { login: "team" } }
    const repository = {
      id: "R",
      name: "app",
      owner: { login: "team" },
      viewerPermission: "WRITE",
      defaultBranchRef: { name: "main" },
    }
    if (!query.includes("pullRequests("))
      return query.includes("repo_000") ? { viewer: { login: "team" }, repo_000: repository } : { repository }
    const branch = variables.headBranch ?? variables.headRefName
    const nodes = this.requests
      .filter(
        (item) =>
          (branch ? item.branch === branch : true) && (variables.state?.includes("MERGED") || item.state === "open"),
      )
      .toReversed()
      .map((item) => ({
        number: item.number,
        url: item.url,
        title: item.title,
        state: item.state.toUpperCase(),
        isDraft: !!item.draft,
        headRefName: item.branch,
        baseRefName: item.base,
        headRefOid: item.head ?? this.#bare(item.branch),
        headRepositoryOwner: { login: "team" },
        statusCheckRollup: {
          nodes: [
            {
              commit: {
                statusCheckRollup: {
                  contexts: {
                    nodes: item.checks.map((conclusion) => ({
                      __typename: "CheckRun",
                      status: "COMPLETED",
                      conclusion,
                    })),
                  },
                },
              },
            },
          ],
        },
      }))
    return { repository: { pullRequests: { totalCount: nodes.length, nodes, pageInfo: { hasNextPage: false } } } }
  }

  #gitlab({ pathname, searchParams }: URL, body) {
    const shown = (item) => ({
      id: item.number,
      iid: item.number,
      web_url: item.url,
      title: item.title,
      state: item.state === "open" ? "opened" : item.state,
      draft: item.title.startsWith("Draft"),
      source_branch: item.branch,
      sha: this.#bare(item.branch),
      head_pipeline: item.checks[0] && { status: item.checks[0] },
    })
    const name = decodeURIComponent(pathname.split("/")[4])
    const [, number, rest] = pathname.match(/merge_requests(?:\/(\d+))?(.*)/) ?? []
    if (rest === undefined)
      return {
        id: 1,
        path_with_namespace: name,
        http_url_to_repo: `http://gitlab.localhost/${name}.git`,
        permissions: { project_access: { access_level: 40 } },
        default_branch: "main",
        merge_requests_enabled: true,
        merge_requests_access_level: "enabled",
      }
    if (rest) return rest.includes("approval") ? {} : []
    if (body.title) return shown(this.#add({ branch: body.source_branch, base: body.target_branch, title: body.title }))
    if (number) return shown(this.requests[number - 1])
    return this.requests.filter((item) => [null, item.branch].includes(searchParams.get("source_branch"))).map(shown)
  }

  stop() {
    return this.#server.stop(true)
  }
}
