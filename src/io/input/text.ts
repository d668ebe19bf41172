// Turns bytes into text, and hands it over in whole lines.

import { InputError, option } from "../../errors.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import { pacer, type Watch } from "../watch.ts";
import type { Bytes } from "./bytes.ts";

export interface TextOptions extends Watch {
  /** UTF-8 unless told. */
  readonly encoding?: string;
}

/** Small enough that a piece's cells die in the young generation, and stay in the cache. */
const PIECE_BYTES = 1 << 16;
const NEWLINE = 0x0a;

export function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

/** Pieces of whole lines, each of which ends in "\n". */
export async function* linesOf(path: string, bytes: Bytes, options: TextOptions): AsyncGenerator<string> {
  const decoder = new TextDecoder(options.encoding, { fatal: true, ignoreBOM: true });
  const pause = pacer(options);
  let line = 1;
  let rest = "";
  let skipped = "\ufeff";
  for await (const { piece, isLast } of piecesOf(bytes, decoder.encoding)) {
    await pause();
    let text: string;
    try {
      // Pieces of UTF-8 are whole characters, and decode several times faster as such.
      text = decoder.decode(piece, { stream: decoder.encoding !== "utf-8" });
      if (isLast) text += decoder.decode();
    } catch {
      const [before] = new TextDecoder(decoder.encoding).decode(piece).split("\ufffd", 1);
      throw misfit(path, line + lineCount(tidied(before, skipped)), decoder.encoding);
    }
    const lines = tidied(text, skipped);
    skipped = text.endsWith("\r") ? "\n" : "";
    const nul = lines.indexOf("\0");
    if (nul >= 0)
      throw misfit(
        path,
        line + lineCount(lines.slice(0, nul)),
        decoder.encoding,
        "holds a NUL byte, so it is",
      );

    const end = lines.lastIndexOf("\n") + 1;
    if (end > 0) yield rest + lines.slice(0, end);
    line += lineCount(lines);
    rest = end > 0 ? lines.slice(end) : rest + lines;
    checkLimit(`A line of ${path}`, rest.length, LIMITS.lineLength, "characters", "Is it a table?");
  }
  // Old Windows tools end a file with Ctrl-Z.
  if (rest !== "" && rest !== "\x1a") yield `${rest}\n`;
}

async function* piecesOf(bytes: Bytes, encoding: string) {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of bytes) {
    rest = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    while (rest.length > PIECE_BYTES) {
      const end = encoding.startsWith("utf-16") ? PIECE_BYTES : cutIn(rest);
      yield { piece: rest.subarray(0, end), isLast: false };
      rest = rest.subarray(end);
    }
  }
  yield { piece: rest, isLast: true };
}

/** Cutting at a line's end spares joining strings later. Failing that, keep a UTF-8 character whole. */
function cutIn(bytes: Buffer): number {
  let end = bytes.lastIndexOf(NEWLINE, PIECE_BYTES - 1) + 1;
  if (end > 0) return end;
  for (end = PIECE_BYTES; end > PIECE_BYTES - 3 && bytes[end] >> 6 === 0b10; ) end--;
  return end;
}

/** `skipped` is a byte order mark, or the second half of a line end that the last piece began. */
function tidied(text: string, skipped: string): string {
  const own = text[0] === skipped ? text.slice(1) : text;
  return own.includes("\r") ? own.replace(/\r\n?/g, "\n") : own;
}

export function lineCount(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

const misfit = (path: string, line: number, encoding: string, cause = "is") =>
  new InputError(
    `${path}, line ${line} ${cause} not ${encoding.toUpperCase()} text. Save the file as UTF-8, or name its encoding: ` +
      `${option("encoding", "windows-1252")} for Excel's plain CSV, ${option("encoding", "utf-16le")} for its Unicode text.`,
  );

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
