export * as Contents from "./contents.js"

import { readFile, writeFile } from "node:fs/promises"
import { Bytes } from "../system/bytes.js"
import { Tree } from "../system/tree.js"
import { Journal } from "./journal.js"

// The names of a snapshot's files. People move files out of it, and a restore has to say so. The list can be long, so
// it is not in the manifest, which every listing reads.

const PART = "contents"

/** Notes what the snapshot holds now, apart from what cannot be listed. */
export async function note(journal: Journal.Info): Promise<void> {
  const files: string[] = []
  for (const root of Journal.places(journal, "files")) {
    const folders = [""]
    for (const folder of folders)
      for (const child of await Tree.children(root, folder).catch(() => []))
        if (Tree.isData(child)) (child.isDirectory() ? folders : files).push(Tree.under(folder, child.name))
  }
  await write(journal, files)
}

/** Leaves out the files in some folders that have expired. */
export async function drop(journal: Journal.Info, folders: readonly string[]): Promise<void> {
  const others = (await read(journal)).filter((name) => !folders.some((folder) => name.startsWith(`${folder}/`)))
  await write(journal, others)
}

/** The files that it no longer holds, in the form of `Bytes`. */
export async function missing(journal: Journal.Info): Promise<string[]> {
  const gone = new Set(await read(journal))
  for (const root of Journal.places(journal, "files"))
    await Tree.each([...gone], async (name) => {
      if (await Tree.stat(root, name).catch(() => true)) gone.delete(name)
    })
  return [...gone]
}

async function read(key: Journal.Key): Promise<string[]> {
  const text = await readFile(Journal.folder(key, PART), "latin1").catch(Tree.unless("ENOENT"))
  // A write that was cut short ends in a part of a name.
  return text?.split("\0").slice(0, -1) ?? []
}

function write(key: Journal.Key, names: readonly string[]): Promise<void> {
  const { input, encoding } = Bytes.input(names)
  return writeFile(Journal.folder(key, PART), input, encoding)
}
