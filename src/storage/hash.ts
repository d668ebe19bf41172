// The fingerprints that tie a report to its files.

import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { filesIn } from "../io/index.ts";

export const hashBytes = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");

async function regularFiles(source: unknown): Promise<string[]> {
  if (typeof source !== "string") return [];
  const found = await stat(source);
  if (found.isDirectory()) return (await filesIn(source)).map((file) => join(source, file));
  return found.isFile() ? [source] : [];
}

/** SHA-256 by path, as `sha256sum` gives it. A folder stands for its files; whatever else is no file is skipped. */
export async function hashFiles(sources: readonly unknown[]): Promise<Record<string, string>> {
  const hashes = new Map<string, string>();
  for (const path of (await Promise.all(sources.map(regularFiles))).flat()) {
    const hash = createHash("sha256");
    await pipeline(createReadStream(path), hash);
    hashes.set(path, hash.digest("hex"));
  }
  return Object.fromEntries(hashes);
}
