// A file's bytes as a stream, with the system's failures put in words.

import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError } from "../../errors.ts";
import { checkInflation, checkLimit, LIMITS } from "../limits.ts";
import { pacer, type Watch } from "../watch.ts";

export type Bytes = AsyncIterable<Buffer>;

export const CHUNK_BYTES = 1 << 20;
export const DAMAGED = "it is damaged. Copy or download it again";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file. Check the path",
  ENOTDIR: "there is no such file. Check the path",
  EACCES: "permission to read it is denied. Change its permissions",
  Z_BUF_ERROR: "it is cut off. Copy or download it again",
  Z_DATA_ERROR: DAMAGED,
};

export const unreadable = (path: string, cause: string) => new InputError(`Cannot read ${path}: ${cause}.`);

export function explain(path: string, error: unknown): unknown {
  const cause = CAUSES[(error as NodeJS.ErrnoException)?.code ?? ""];
  return cause ? unreadable(path, cause) : error;
}

export async function* fileBytes(path: string, total: number, { signal, onProgress }: Watch): Bytes {
  let done = 0;
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
      signal?.throwIfAborted();
      yield chunk;
      done += chunk.length;
      onProgress?.({ stage: "read", name: path, done, total });
    }
  } catch (error) {
    throw explain(path, error);
  }
}

export async function* gunzipped(path: string, packed: Bytes): Bytes {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  let size = 0;
  try {
    for await (const chunk of pipeline(packed, gunzip, () => {})) {
      size += chunk.length;
      checkInflation(path, size, gunzip.bytesWritten, "If it is sound, unpack it first.");
      yield chunk;
    }
  } catch (error) {
    throw explain(path, error);
  }
}

/** The first chunk, and the stream with that chunk still in it. */
export async function peek(
  source: Bytes,
): Promise<{ head: Buffer; bytes: Bytes; close(): Promise<unknown> }> {
  const rest = source[Symbol.asyncIterator]();
  const head: Buffer = (await rest.next()).value ?? Buffer.alloc(0);
  const close = async () => rest.return?.();
  async function* bytes() {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await close();
    }
  }
  return { head, bytes: bytes(), close };
}

/** All of a stream, at the start of a buffer of its own, where typed arrays can view it. */
export async function gathered(path: string, bytes: Bytes, watch: Watch): Promise<Buffer<ArrayBuffer>> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    checkLimit(path, size, LIMITS.wholeFileBytes, "bytes", "Save it as CSV, which is streamed.");
    chunks.push(chunk);
  }
  const whole = Buffer.allocUnsafeSlow(size);
  const pause = pacer(watch);
  for (let chunk = chunks.pop(); chunk; chunk = chunks.pop()) {
    size -= chunk.length;
    chunk.copy(whole, size);
    await pause();
  }
  return whole;
}
