// The fingerprints that tie a report to its files.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";

export const hashBytes = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");

/** SHA-256 by path, as `sha256sum` gives it. Whatever is not the path of a regular file is skipped. */
export async function hashFiles(sources: readonly unknown[]): Promise<Record<string, string>> {
  const hashes = new Map<string, string>();
  for (const path of sources) {
    if (typeof path !== "string" || !(await stat(path)).isFile()) continue;
    const hash = createHash("sha256");
    await pipeline(createReadStream(path), hash);
    hashes.set(path, hash.digest("hex"));
  }
  return Object.fromEntries(hashes);
}
