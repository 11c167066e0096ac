import { Lang, type NapiConfig, parse, type SgNode } from "@ast-grep/napi"

/** A reason not to apply the series, in words for whoever ran the command. */
export class Refusal extends Error {}

interface Splice {
  readonly start: number
  readonly end: number
  readonly text: string
}

/** A place in a TypeScript file, found by structure and identifier. Each search must match exactly once. */
export class Anchor {
  constructor(
    private readonly node: SgNode,
    private readonly trail: string,
    private readonly splices: Splice[],
  ) {}

  get text(): string {
    return this.node.text()
  }

  /** The statement that declares a constant. */
  constant(name: string): Anchor {
    return this.one(`const ${name}`, declares(name))
  }

  /** Checks that the constants which new code is about to use are still declared in here. */
  requires(...names: readonly string[]): Anchor {
    for (const name of names) this.found(`const ${name}`, this.node.findAll({ rule: declares(name) }).slice(0, 1))
    return this
  }

  interface(name: string): Anchor {
    return this.one(`interface ${name}`, { kind: "interface_declaration", has: named("name", name) })
  }

  /** A property of an object literal. */
  property(name: string): Anchor {
    return this.one(`property ${name}`, { kind: "pair", has: named("key", name) })
  }

  /** A member of an interface. */
  member(name: string): Anchor {
    return this.one(`member ${name}`, { kind: "property_signature", has: named("name", name) })
  }

  /** A call, such as `strategy.remove(…)`. `*.add` stands for that method of anything; its arguments start with `first`. */
  call(callee: string, first?: string): Anchor {
    const escaped = callee.replaceAll(".", String.raw`\s*\.`).replace(/^\*/, "")
    const matches = { field: "function", regex: `${callee.startsWith("*") ? "" : "^"}${escaped}$` }
    const argument = first ? [{ has: { field: "arguments", regex: String.raw`^\([\s\["']*${first}["',\]]` } }] : []
    return this.one(`call of ${callee}${first ? `("${first}")` : ""}`, {
      kind: "call_expression",
      all: [{ has: matches }, ...argument],
    })
  }

  /** The `if` whose whole condition is one identifier. */
  when(name: string): Anchor {
    return this.one(`if (${name})`, {
      kind: "if_statement",
      has: { field: "condition", regex: String.raw`^\(${name}\)$` },
    })
  }

  /** The first node of a kind in here, such as a function's `statement_block` or a call's `object`. */
  first(kind: "statement_block" | "object" | "object_type" | "array" | "interface_body"): Anchor {
    return this.found(kind.replace("_", " "), this.node.findAll({ rule: { kind } }).slice(0, 1))
  }

  /** What a constant or a property is set to. */
  get value(): Anchor {
    const holder =
      this.node.kind() === "lexical_declaration" ? this.node.find({ rule: { kind: "variable_declarator" } }) : this.node
    const value = holder?.field("value")
    return this.found("value", value ? [value] : [])
  }

  /** The whole statement that this is part of, `export` included. */
  get statement(): Anchor {
    const inBlock = (node: SgNode): boolean => ["program", "statement_block"].includes(String(node.parent()?.kind()))
    return this.found("statement", [this.node, ...this.node.ancestors()].filter(inBlock).slice(0, 1))
  }

  /** The statement after this one. */
  get next(): Anchor {
    return this.found("next statement", this.node.nextAll().slice(0, 1))
  }

  /** The nearest call of a method that has this among its arguments. */
  within(method: string): Anchor {
    const calls = this.node
      .ancestors()
      .filter((node) =>
        node.matches({ rule: { kind: "call_expression", has: { field: "function", regex: `\\.${method}$` } } }),
      )
    return this.found(`enclosing call of ${method}`, calls.slice(0, 1))
  }

  before(text: string): void {
    // A comment belongs to what follows it.
    let first = this.node
    for (let above = first.prev(); above?.kind() === "comment"; above = above.prev()) first = above
    this.splices.push({ start: first.range().start.index, end: first.range().start.index, text: `${trim(text)}\n` })
  }

  after(text: string): void {
    this.insert(this.node, `\n${trim(text)}`)
  }

  /** Continues an expression, as with `.handle(…)`. */
  chain(text: string): void {
    this.insert(this.node, text)
  }

  replace(text: string): void {
    this.splices.push({ start: this.node.range().start.index, end: this.node.range().end.index, text: trim(text) })
  }

  /** Takes a statement out, with its line, and returns its text. */
  cut(): string {
    this.splices.push({
      start: (this.node.prev() ?? this.node).range().end.index,
      end: this.node.range().end.index,
      text: "",
    })
    return this.text
  }

  /** Adds to the end of a block, an interface, an object, an array or a call's arguments. */
  append(text: string): void {
    const list = this.node.kind() === "call_expression" ? this.node.field("arguments") : this.node
    const last = list?.namedChildren().findLast((child) => child.kind() !== "comment")
    if (!last) throw new Refusal(`${this.trail} is empty`)
    this.insert(last, `${["object", "array", "arguments"].includes(String(list?.kind())) ? ", " : "\n"}${trim(text)}`)
  }

  /** The comment that has these words. */
  comment(words: string): Anchor {
    return this.one(`comment "${words}"`, { kind: "comment", regex: words })
  }

  /** Adds each import among those whose paths are most like its own, in alphabetical order. */
  import(...lines: readonly string[]): void {
    const all = this.node.findAll({ rule: { kind: "import_statement" } })
    for (const line of lines) {
      const likeness = (node: SgNode): number => sharedParts(specifier(node.text()), specifier(line))
      const kin = all.filter((node) => likeness(node) === Math.max(...all.map(likeness)))
      const previous = kin.findLast((node) => specifier(node.text()) < specifier(line))
      if (previous) this.insert(previous, `\n${line}`)
      else this.prepend(this.found("import", kin.slice(0, 1)).node, `${line}\n`)
    }
  }

  /** Adds names, in alphabetical order, to the import that already has `beside`. */
  importBeside(beside: string, ...names: readonly string[]): void {
    const { node } = this.one(`import of ${beside}`, { kind: "import_specifier", has: named("name", beside) })
    const present = node.parent()?.namedChildren() ?? []
    for (const name of names) {
      const previous = present.findLast((other) => other.text().replace(/^type /, "") < name)
      if (previous) this.insert(previous, `, ${name}`)
      else this.prepend(present[0] ?? node, `${name}, `)
    }
  }

  private prepend(before: SgNode, text: string): void {
    this.splices.push({ start: before.range().start.index, end: before.range().start.index, text })
  }

  private insert(after: SgNode, text: string): void {
    this.splices.push({ start: after.range().end.index, end: after.range().end.index, text })
  }

  private one(what: string, rule: NapiConfig["rule"]): Anchor {
    return this.found(what, this.node.findAll({ rule }))
  }

  private found(what: string, nodes: readonly SgNode[]): Anchor {
    const [node, ...others] = nodes
    if (!node) throw new Refusal(`${this.trail} has no ${what}`)
    const lines = nodes.map((match) => match.range().start.line + 1).join(", ")
    if (others.length > 0) throw new Refusal(`${this.trail} has more than one ${what} (lines ${lines})`)
    return new Anchor(node, `${this.trail} > ${what}`, this.splices)
  }
}

/** Changes one file. It finds its anchors in the text as it was, and the changes are made together afterwards. */
export type Edit = (file: Anchor) => void

/** The text of a file after an edit. */
export function edited(name: string, text: string, edit: Edit): string {
  const splices: Splice[] = []
  edit(new Anchor(parse(Lang.TypeScript, text).root(), name, splices))
  // From the end, so that each position still holds; two insertions at one place keep their order.
  return splices
    .toSorted((left, right) => left.start - right.start || left.end - right.end)
    .reduceRight((result, splice) => result.slice(0, splice.start) + splice.text + result.slice(splice.end), text)
}

/** A template literal may start on the line after its backtick. */
function trim(text: string): string {
  return text.replace(/^\n */, "")
}

function specifier(statement: string): string {
  return statement.match(/["'](.*)["']/)?.[1] ?? ""
}

/** How many leading parts two import paths have in common. */
function sharedParts(left: string, right: string): number {
  const parts = right.split("/")
  const different = left.split("/").findIndex((part, index) => part !== parts[index])
  return different < 0 ? parts.length : different
}

function declares(name: string): NapiConfig["rule"] {
  return { kind: "lexical_declaration", has: { kind: "variable_declarator", has: named("name", name) } }
}

function named(field: string, name: string): NapiConfig["rule"] & { field: string } {
  return { field, regex: `^${name}$` }
}
