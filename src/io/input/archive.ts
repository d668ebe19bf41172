// The files in a zip archive, which workbooks and NumPy's .npz are too.
import { sum } from "../../arrays.ts";
import { InputError } from "../../errors.ts";
import { checkInflation, checkLimit, LIMITS } from "../limits.ts";
import { type Bytes, DAMAGED, unreadable } from "./bytes.ts";

export interface ArchiveEntry {
  readonly name: string;
  /** Unpacked. Reading fails if there is more. */
  readonly size: number;
  read(): Bytes;
}

export async function entriesOf(path: string, archive: Buffer): Promise<ArchiveEntry[]> {
  const { fromBufferPromise } = await import("yauzl");
  const entries: ArchiveEntry[] = [];
  try {
    const zip = await fromBufferPromise(archive);
    checkLimit(path, zip.entryCount, LIMITS.parts, "files", "Unpack it first.");
    for await (const entry of zip.eachEntry()) {
      if (/^__MACOSX|\/$/.test(entry.fileName)) continue;
      if (entry.isEncrypted()) throw unreadable(path, "it has a password. Unpack it first");
      if (!entry.canDecodeFileData()) throw unreadable(path, "it is packed in a rare way. Unpack it first");
      async function* read(): Bytes {
        try {
          yield* await zip.openReadStreamPromise(entry);
        } catch {
          throw unreadable(path, DAMAGED);
        }
      }
      entries.push({ name: entry.fileName, size: entry.uncompressedSize, read });
    }
  } catch (error) {
    throw error instanceof InputError ? error : unreadable(path, DAMAGED);
  }
  const size = sum(entries.map((entry) => entry.size));
  checkInflation(path, size, archive.length, "If it is sound, save it without compression.");
  return entries;
}
