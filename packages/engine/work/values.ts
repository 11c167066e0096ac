export * as Values from "./values.js"

// The pieces of a text that could be a password or a key. Texts are in the form of `Bytes`.

/** A shorter value counts only as a word of its own, since it recurs by chance within others. */
const DISTINCT = 8
const LONGEST = 40
/** What is given a value, or called. A key in base64 may end with `=` too. */
const name = /(?<![\w\x80-\xff-])[A-Za-z_]{1,40}(?=["']?(?: *= *[^=\s]|:\s|\())/g
const pieces = [
  /\w{4,}/g,
  // A password may have any letters, and punctuation too.
  /[\w\x80-\xff]{4,}/g,
  /[^\t\n\r "'`=:,;()<>[\]{}]{4,}/g,
  // A key may have dashes, and be a part of a path.
  /[\w+-]{16,}/g,
  // Nothing parts it from an option such as `-p`, or from an escape.
  /(?<=\s-[A-Za-z]|\\[nrt]|%[\dA-F]{2})\w{4,}/g,
]

/** Every piece of four characters or more, but for names. */
export function of(bytes: string): Set<string> {
  const text = plain(bytes)
  if (text.includes("\0")) return new Set([/[\w+-]{8,40}/g, /[\w+-]{41,}/g].flatMap((piece) => text.match(piece) ?? []))
  return new Set(pieces.flatMap((piece) => text.match(piece) ?? [])).difference(new Set(text.match(name)))
}

/** As much of a piece as is looked for. */
export function start(piece: string): string {
  return piece.slice(0, LONGEST)
}

/** Whether a value is long and has a digit, as keys and tokens do. */
export function isKey(value: string): boolean {
  return /^(?=.*\d)[\w+-]{16,}$/.test(value)
}

/** A search for many values at once. It answers those that a text has, each with its first line. */
export function search(values: Iterable<string>): (bytes: string) => Map<string, number> {
  const all = new Set(values)
  const lengths = new Map<number, Set<number>>()
  for (const value of all) {
    const first = head(value, 0)
    lengths.set(first, (lengths.get(first) ?? new Set()).add(value.length))
  }
  return (bytes) => {
    const [text, found] = [plain(bytes), new Map<string, number>()]
    const joined = (at: number): boolean => /[a-z\d]/i.test(text.charAt(at))
    for (let [at, line] = [0, 1]; at < text.length; at++) {
      if (text[at] === "\n") line++
      const sizes = lengths.get(head(text, at))
      if (sizes)
        for (const size of sizes) {
          const value = text.slice(at, at + size)
          if (all.has(value) && !found.has(value) && (size >= DISTINCT || !(joined(at - 1) || joined(at + size))))
            found.set(value, line)
        }
    }
    return found
  }
}

/** Four bytes as one number. */
function head(text: string, at: number): number {
  return (
    text.charCodeAt(at) |
    (text.charCodeAt(at + 1) << 8) |
    (text.charCodeAt(at + 2) << 16) |
    (text.charCodeAt(at + 3) << 24)
  )
}

/** UTF-16 has a zero byte beside each plain letter. */
function plain(bytes: string): string {
  return /^(\xff\xfe|\xfe\xff)/.test(bytes) ? bytes.slice(2).replaceAll("\0", "") : bytes.replace(/^\xef\xbb\xbf/, "")
}
