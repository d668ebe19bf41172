// Opens a file, unpacks it, and hands it over as Parquet bytes or as text in whole lines.
import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { InputError } from "../../errors.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import type { Watch } from "../watch.ts";

export type Input = { readonly format: "parquet"; readonly bytes: Buffer } | TextInput;

export interface TextInput {
  readonly format: "text";
  /** Each is whole lines, and each line ends in "\n". */
  readonly pieces: AsyncGenerator<string>;
  /** On disk, in bytes. */
  readonly size: number;
}

type Bytes = AsyncIterable<Buffer>;

/** Small enough that a piece's cells die in the young generation, and stay in the cache. */
const PIECE_BYTES = 1 << 16;
const NEWLINE = 0x0a;

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file. Check the path",
  ENOTDIR: "there is no such file. Check the path",
  EISDIR: "it is a folder. Name a file in it",
  EACCES: "permission to read it is denied. Change its permissions",
  Z_BUF_ERROR: "it is cut off. Copy or download it again",
  Z_DATA_ERROR: "it is damaged. Copy or download it again",
};

export async function openInput(path: string, watch: Watch): Promise<Input> {
  const { size } = await stat(path).catch((error) => Promise.reject(explain(path, error)));
  let { head, bytes } = await peek(explained(path, fileBytes(path, size, watch)));
  if (startsWith(head, "\x1f\x8b")) {
    const unzipped = pipeline(bytes, createGunzip({ chunkSize: 16 * PIECE_BYTES }), () => {});
    ({ head, bytes } = await peek(explained(path, unzipped)));
  } else if (startsWith(head, "PK\x03\x04")) ({ head, bytes } = await peek(onlyEntry(path, bytes)));
  if (startsWith(head, "PAR1\x15")) return { format: "parquet", bytes: await buffer(bytes) };
  return { format: "text", pieces: wholeLines(path, decoded(head, bytes), watch), size };
}

const startsWith = (head: Buffer, magic: string) => head.toString("latin1", 0, magic.length) === magic;

async function* fileBytes(path: string, total: number, { signal, onProgress }: Watch): Bytes {
  let done = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: 16 * PIECE_BYTES })) {
    signal?.throwIfAborted();
    yield chunk;
    done += chunk.length;
    onProgress?.({ stage: "read", name: path, done, total });
  }
}

async function* explained(path: string, bytes: Bytes): Bytes {
  try {
    yield* bytes;
  } catch (error) {
    throw explain(path, error);
  }
}

function explain(path: string, error: unknown): unknown {
  const cause = CAUSES[(error as NodeJS.ErrnoException)?.code ?? ""];
  return cause ? new InputError(`Cannot read ${path}: ${cause}.`) : error;
}

async function peek(source: Bytes): Promise<{ head: Buffer; bytes: Bytes }> {
  const rest = source[Symbol.asyncIterator]();
  const head: Buffer = (await rest.next()).value ?? Buffer.alloc(0);
  async function* bytes() {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return { head, bytes: bytes() };
}

async function* onlyEntry(path: string, archive: Bytes): Bytes {
  const { unzipSync } = await import("fflate");
  const bytes = await buffer(archive);
  let files = 0;
  let entries: Uint8Array[] = [];
  try {
    entries = Object.values(
      unzipSync(bytes, { filter: ({ name }) => !/^__MACOSX|\/$/.test(name) && !files++ }),
    );
  } catch {
    throw new InputError(`Cannot read ${path}: ${CAUSES.Z_DATA_ERROR}.`);
  }
  if (files !== 1)
    throw new InputError(`${path} is a workbook or holds several files. Save the table as CSV.`);
  yield Buffer.from(entries[0].buffer, entries[0].byteOffset, entries[0].length);
}

/** UTF-16 where a byte order mark says so. Otherwise UTF-8, or the Windows-1252 of Excel's plain CSV. */
async function* decoded(head: Buffer, bytes: Bytes): AsyncGenerator<string> {
  const utf16 = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" }[head.toString("latin1", 0, 2)];
  const decoder = new TextDecoder(utf16 ?? "windows-1252");
  const decode = (piece: Buffer) =>
    !utf16 && isUtf8(piece) ? piece.toString() : decoder.decode(piece, { stream: true });

  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of bytes) {
    rest = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    while (rest.length > PIECE_BYTES) {
      // Cutting at a line's end spares joining strings later. Failing that, keep a UTF-8 character whole.
      let end = rest.lastIndexOf(NEWLINE, PIECE_BYTES - 1) + 1 || PIECE_BYTES;
      while (end > PIECE_BYTES - 3 && rest[end] >> 6 === 0b10) end--;
      yield decode(rest.subarray(0, end));
      rest = rest.subarray(end);
    }
  }
  yield decode(rest);
}

async function* wholeLines(
  path: string,
  texts: AsyncGenerator<string>,
  watch: Watch,
): AsyncGenerator<string> {
  let rest = "";
  let previous: string | undefined;
  for await (let text of texts) {
    watch.signal?.throwIfAborted();
    if (text.includes("\0")) throw new InputError(`${path} is not a text file. Save it as CSV in UTF-8.`);
    const skipped = previous === undefined ? "\ufeff" : previous.endsWith("\r") ? "\n" : undefined;
    previous = text;
    if (text[0] === skipped) text = text.slice(1);
    if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");

    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) yield rest + text.slice(0, end);
    rest = end > 0 ? text.slice(end) : rest + text;
    checkLimit(`A line of ${path}`, rest.length, LIMITS.lineLength, "characters", "Is it a table?");
  }
  // Old Windows tools end a file with Ctrl-Z.
  if (rest !== "" && rest !== "\x1a") yield `${rest}\n`;
}

/** The start of the text, with at least `lines` lines if it has that many. */
export async function firstLines(pieces: AsyncGenerator<string>, lines: number): Promise<string> {
  let text = "";
  while (text.length < LIMITS.lineLength && text.split("\n", lines + 1).length <= lines) {
    const piece = await pieces.next();
    if (piece.done) break;
    text += piece.value;
  }
  return text;
}
