// Downloads one published file. It appears under its name only when whole and verified.
import { createHash } from "node:crypto";
import { basename, dirname } from "node:path";
import { InputError } from "../errors.ts";
import type { Watch } from "../io/index.ts";
import { replaceFiles } from "./staging.ts";

/** Several times the largest published file. */
const MOST_BYTES = 2 ** 29;

export function gitHash(bytes: Uint8Array): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

export async function download(url: string, hash: string, path: string, watch: Watch): Promise<void> {
  try {
    const bytes = await fetchBytes(url, basename(path), watch);
    if (gitHash(bytes) !== hash) throw new Error("its checksum is wrong");
    await replaceFiles(dirname(path), { [basename(path)]: bytes });
  } catch (error) {
    watch.signal?.throwIfAborted();
    const { message } = ((error as Error).cause ?? error) as Error;
    throw new InputError(
      `Cannot download ${url}: ${message}. Try again, or fetch it yourself and save it as ${path}.`,
    );
  }
}

async function fetchBytes(url: string, name: string, { signal, onProgress }: Watch): Promise<Buffer> {
  const { ok, status, headers, body } = await fetch(url, { signal });
  if (!ok || !body) throw new Error(`the server answered ${status}`);
  // A compressed transfer announces its compressed length, which the bytes here would overrun.
  const total = headers.has("content-encoding") ? 0 : Number(headers.get("content-length"));
  const chunks: Uint8Array[] = [];
  let done = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    done += chunk.length;
    if (done > MOST_BYTES) throw new Error("it is far too large");
    onProgress?.({ stage: "download", name, done, total });
  }
  return Buffer.concat(chunks);
}
