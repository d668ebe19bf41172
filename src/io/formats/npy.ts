// NumPy's .npy: a short header in Python's notation, then the values. npm's readers fail on arrays of text.

import { DAMAGED, unreadable } from "../input/bytes.ts";

export interface NumpyArray {
  readonly shape: readonly number[];
  /** The first axis runs fastest, as in Fortran. */
  readonly byColumn: boolean;
  /** The value at a position in the file. Undefined for a type that is not read, such as Python objects. */
  readonly at?: (index: number) => unknown;
}

type View = new (buffer: ArrayBuffer, offset: number, length: number) => ArrayLike<number | bigint>;

const VIEWS: Readonly<Record<string, View>> = {
  b1: Uint8Array,
  i1: Int8Array,
  u1: Uint8Array,
  i2: Int16Array,
  u2: Uint16Array,
  i4: Int32Array,
  u4: Uint32Array,
  i8: BigInt64Array,
  u8: BigUint64Array,
  f4: Float32Array,
  f8: Float64Array,
};

const MILLISECONDS: Readonly<Record<string, number>> = { D: 86_400_000, s: 1000, ms: 1, us: 1e-3, ns: 1e-6 };
const NOT_A_TIME = -(2n ** 63n);
/** As in NumPy's own reader. */
const MOST_HEADER_BYTES = 10_000;

export function parseNpy(place: string, bytes: Buffer<ArrayBuffer>): NumpyArray {
  const headerStart = bytes[6] === 1 ? 10 : 12;
  if (bytes.length < headerStart) throw unreadable(place, DAMAGED);
  const start = headerStart + bytes.readUIntLE(8, headerStart - 8);
  const header = bytes.toString("latin1", headerStart, Math.min(start, MOST_HEADER_BYTES));
  const lengths = /'shape': \(([\d, L]*)\)/.exec(header)?.[1];
  if (lengths === undefined || start % 8 !== 0) throw unreadable(place, DAMAGED);
  const shape = (lengths.match(/\d+/g) ?? []).map(Number);
  const byColumn = header.includes("'fortran_order': True");

  const [, kind, size, unit] = /'descr': '[<|]([biufSUM])([1-9]\d*)(?:\[(\w+)\])?'/.exec(header) ?? [];
  if (!kind) return { shape, byColumn };
  const width = Number(size) * (kind === "U" ? 4 : 1);
  const count = shape.reduce((product, length) => product * length, 1);
  if (start + count * width > bytes.length) throw unreadable(place, "it is cut off. Save or copy it again");
  return { shape, byColumn, at: readerOf(bytes.subarray(start), { kind, width, count, unit }) };
}

function readerOf(
  bytes: Buffer<ArrayBuffer>,
  { kind, width, count, unit }: { kind: string; width: number; count: number; unit?: string },
): NumpyArray["at"] {
  const { buffer, byteOffset } = bytes;
  if (kind === "S") return (index) => unpadded(bytes.subarray(index * width, (index + 1) * width));
  if (kind === "U") {
    const letters = width / 4;
    const codes = new Uint32Array(buffer, byteOffset, count * letters);
    const letter = (code: number) => String.fromCodePoint(Math.min(code, 0x10ffff));
    return (index) =>
      Array.from(unpadded(codes.subarray(index * letters, (index + 1) * letters)), letter).join("");
  }
  if (kind === "M") {
    const step = MILLISECONDS[unit ?? ""];
    if (!step || width !== 8) return undefined;
    const times = new BigInt64Array(buffer, byteOffset, count);
    return (index) =>
      times[index] === NOT_A_TIME ? null : new Date(Math.round(Number(times[index]) * step));
  }
  if (kind === "f" && width === 2) return (index) => fromHalf(bytes.readUInt16LE(2 * index));
  const View = VIEWS[kind + width];
  const values = View && new View(buffer, byteOffset, count);
  return values && ((index) => values[index]);
}

/** Text is padded with zeros to the array's width. */
const unpadded = (codes: Uint8Array | Uint32Array) =>
  codes.subarray(0, codes.findLastIndex((code) => code !== 0) + 1);

/** The number that the 16 bits of a half-precision float stand for. */
export function fromHalf(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}
