// Opens a file or a folder, unpacks it, and tells its format from its first bytes.

import { stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { quoted } from "../../wording.ts";
import { type ArchiveEntry, entriesOf } from "./archive.ts";
import { type Bytes, explain, fileBytes, gathered, gunzipped, peek, unreadable } from "./bytes.ts";
import { filesIn } from "./folder.ts";
import { foreignArchive, foreignFile } from "./foreign.ts";
import { linesOf, type TextOptions } from "./text.ts";

export interface TextInput {
  readonly format: "text";
  /** Each is whole lines, and each line ends in "\n". */
  readonly pieces: AsyncGenerator<string>;
  /** On disk, in bytes. */
  readonly size: number;
}

/** One of the files that together make an input. */
export interface Part {
  /** Its path within the folder or the archive. */
  readonly name: string;
  readonly bytes: Buffer<ArrayBuffer>;
}

export interface WorkbookInput {
  readonly format: "workbook";
  readonly bytes: Buffer;
  readonly entries: readonly ArchiveEntry[];
}

export type Input =
  TextInput | WorkbookInput | { readonly format: "parquet" | "numpy"; readonly parts: readonly Part[] };

const startsWith = (head: Buffer, magic: string) => head.toString("latin1", 0, magic.length) === magic;

export async function openInput(path: string, options: TextOptions): Promise<Input> {
  const found = await stat(path).catch((error) => Promise.reject(explain(path, error)));
  if (found.isDirectory()) return openFolder(path, options);
  return openBytes(path, fileBytes(path, found.size, options), found.size, options);
}

/** Only one layer of packing comes off, since each would multiply the limit on inflation. */
async function openBytes(
  path: string,
  source: Bytes,
  size: number,
  options: TextOptions,
  isUnpacked = false,
): Promise<Input> {
  const { head, bytes, close } = await peek(source);
  const whole = () => gathered(path, bytes, options);
  const [isGzip, isZip] = [startsWith(head, "\x1f\x8b"), startsWith(head, "PK\x03\x04")];
  const refusal =
    isUnpacked && (isGzip || isZip)
      ? unreadable(path, "it holds another packed file. Unpack it first")
      : foreignFile(path, head);
  if (refusal) {
    await close();
    throw refusal;
  }
  if (isGzip) return openBytes(path, gunzipped(path, bytes), size, options, true);
  if (isZip) return openArchive(path, await whole(), options);
  if (startsWith(head, "PAR1\x15")) return { format: "parquet", parts: [{ name: "", bytes: await whole() }] };
  if (startsWith(head, "\x93NUMPY"))
    return { format: "numpy", parts: [{ name: basename(path), bytes: await whole() }] };
  return { format: "text", pieces: linesOf(path, bytes, options), size };
}

async function openArchive(path: string, bytes: Buffer, options: TextOptions): Promise<Input> {
  const entries = await entriesOf(path, bytes);
  const names = entries.map(({ name }) => name);
  if (names.includes("xl/workbook.xml")) return { format: "workbook", bytes, entries };
  if (names.length > 0 && names.every((name) => name.endsWith(".npy"))) {
    const parts: Part[] = [];
    for (const { name, read } of entries) parts.push({ name, bytes: await gathered(path, read(), options) });
    return { format: "numpy", parts };
  }
  if (entries.length !== 1) throw foreignArchive(path, names);
  return openBytes(path, entries[0].read(), entries[0].size, options, true);
}

/** The shards of one Parquet table, or the arrays of one graph. */
async function openFolder(folder: string, options: TextOptions): Promise<Input> {
  const files = await filesIn(folder);
  const kinds = { parquet: /\.(parquet|parq|pq)$/i, numpy: /^[^/\\]*\.np[yz]$/i } as const;
  const format = files.some((file) => kinds.parquet.test(file)) ? "parquet" : "numpy";
  const stray = files.find((file) => !kinds[format].test(file));
  const refusal = (file?: string) =>
    unreadable(
      folder,
      `it is a folder, ${file ? `and holds ${quoted(file)}` : "and is empty"}. ` +
        "Name a file in it, or a folder of only Parquet files or only NumPy arrays",
    );
  if (stray !== undefined || files.length === 0) throw refusal(stray);

  const parts: Part[] = [];
  for (const file of files) {
    const input = await openInput(join(folder, file), options);
    if (input.format !== format) throw refusal(file);
    // SciPy gives the arrays of every matrix the same names, so the file's name tells them apart.
    const isMatrix = input.parts.some(({ name }) => name === "shape.npy");
    for (const { name, bytes } of input.parts)
      parts.push({ name: isMatrix ? `${file.replace(/\.npz$/i, "")}_${name}` : name || file, bytes });
  }
  return { format, parts };
}
