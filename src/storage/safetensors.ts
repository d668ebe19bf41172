// The safetensors format: an 8-byte length, a JSON header of that length, then the tensors' little-endian bytes.
import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { z } from "zod";
import { InputError } from "../errors.ts";
import { checkHeaderSize, checkLimit, fromHalf, LIMITS } from "../io/index.ts";
import { checkPath } from "./path.ts";

export interface StoredTensor {
  readonly shape: readonly number[];
  /** Row-major. Tensors stored as another type are converted when read. */
  readonly data: Float32Array;
}

export interface TensorFile {
  readonly tensors: ReadonlyMap<string, StoredTensor>;
  readonly metadata: Readonly<Record<string, string>>;
}

const LENGTH_BYTES = 8;
/** In the header's JSON, for a matrix: its entry, type, shape, two lengths, span and two offsets. */
const VALUES_PER_TENSOR = 8;
const MAX_FILE_BYTES = 2 ** 30;
/** The format has no checksum, so a changed weight would pass unseen. Files that we write carry one in their metadata. */
const CHECKSUM_KEY = "fprompt.checksum";
/** Marks the value too, so that damage to the key does not switch the check off. */
const CHECKSUM_PREFIX = "fprompt-sha256:";

/** Each type's width in bytes, and how an aligned buffer of it becomes float32. */
const DTYPES = new Map<string, [width: number, convert: (buffer: ArrayBuffer) => Float32Array]>([
  ["F32", [4, (buffer) => new Float32Array(buffer)]],
  ["F64", [8, (buffer) => new Float32Array(new Float64Array(buffer))]],
  ["F16", [2, (buffer) => Float32Array.from(new Uint16Array(buffer), fromHalf)]],
  [
    "BF16",
    [2, (buffer) => new Float32Array(Uint32Array.from(new Uint16Array(buffer), (bits) => bits << 16).buffer)],
  ],
  ["I64", [8, (buffer) => Float32Array.from(new BigInt64Array(buffer), Number)]],
]);

const size = z.int().nonnegative();
const headerSchema = z
  .object({ __metadata__: z.record(z.string(), z.string()).nullish() })
  .catchall(z.object({ dtype: z.string(), shape: z.array(size), data_offsets: z.tuple([size, size]) }));

const elementCount = (shape: readonly number[]) => shape.reduce((count, length) => count * length, 1);
const bytesOf = (data: Float32Array) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
const byName = <Value>(entries: Iterable<[string, Value]>) =>
  [...entries].sort(([a], [b]) => (a < b ? -1 : 1));

function checksumOf({ tensors, metadata }: TensorFile): string {
  const hash = createHash("sha256").update(JSON.stringify(byName(Object.entries(metadata))));
  for (const [name, { shape, data }] of byName(tensors))
    hash.update(JSON.stringify([name, shape])).update(bytesOf(data));
  return CHECKSUM_PREFIX + hash.digest("hex");
}

export function encodeSafetensors(file: TensorFile): Uint8Array {
  const header: Record<string, object> = {
    __metadata__: { ...file.metadata, [CHECKSUM_KEY]: checksumOf(file) },
  };
  let offset = 0;
  for (const [name, { shape, data }] of file.tensors) {
    if (elementCount(shape) !== data.length) {
      throw new RangeError(`Tensor ${name} has ${data.length} values, but the shape [${shape}].`);
    }
    header[name] = { dtype: "F32", shape, data_offsets: [offset, offset + data.byteLength] };
    offset += data.byteLength;
  }
  const json = JSON.stringify(header);
  // Spaces pad the header so that the tensors start aligned.
  const padded = Buffer.alloc(Math.ceil(Buffer.byteLength(json) / 8) * 8, " ");
  checkHeaderSize("the model", padded.length, "Drop some columns that have many categories.");
  padded.write(json);
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeBigUInt64LE(BigInt(padded.length));
  return Buffer.concat([length, padded, ...[...file.tensors.values()].map(({ data }) => bytesOf(data))]);
}

const damaged = (source: string, cause: string) =>
  new InputError(`${source} is damaged or is not a safetensors file: ${cause}. Save or copy it again.`);

function splitFile(bytes: Uint8Array, source: string) {
  if (bytes.length < LENGTH_BYTES) throw damaged(source, `it has only ${bytes.length} bytes`);
  const length = Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  if (length > bytes.length - LENGTH_BYTES) throw damaged(source, "its header does not fit in it");
  checkHeaderSize(source, length, "Check the path.");
  const end = LENGTH_BYTES + length;
  return { header: parseHeader(bytes.subarray(LENGTH_BYTES, end), source), body: bytes.subarray(end) };
}

function parseHeader(bytes: Uint8Array, source: string) {
  let parts = 0;
  // Counted as they are parsed: the schema would take far longer to find fault with each of millions.
  const counting = (_: string, value: unknown) => {
    checkLimit(
      `The header of ${source}`,
      ++parts / VALUES_PER_TENSOR,
      LIMITS.parts,
      "tensors",
      "Check the path.",
    );
    return value;
  };
  try {
    return headerSchema.parse(JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes), counting));
  } catch (error) {
    throw error instanceof InputError ? error : damaged(source, "its header cannot be read");
  }
}

/** `source` names the file in errors. Tensors must tile the body, so no header can ask for more memory than twice it. */
export function decodeSafetensors(bytes: Uint8Array, source: string): TensorFile {
  const { header, body } = splitFile(bytes, source);
  const { __metadata__, ...entries } = header;
  const inFileOrder = Object.entries(entries).sort(
    ([, { data_offsets: a }], [, { data_offsets: b }]) => a[0] - b[0] || a[1] - b[1],
  );

  const tensors = new Map<string, StoredTensor>();
  let offset = 0;
  for (const [name, { dtype, shape, data_offsets: span }] of inFileOrder) {
    const [width, convert] = DTYPES.get(dtype) ?? [];
    if (!width || !convert) {
      throw new InputError(
        `${source}: tensor "${name}" is of type ${dtype}. Save it as one of ${[...DTYPES.keys()].join(", ")}.`,
      );
    }
    const end = offset + width * elementCount(shape);
    if (span[0] !== offset || span[1] !== end)
      throw damaged(source, `tensor "${name}" does not fit its place`);
    if (end > body.length) throw damaged(source, `it is cut off in tensor "${name}"`);
    tensors.set(name, { shape, data: convert(new Uint8Array(body.subarray(offset, end)).buffer) });
    offset = end;
  }
  if (offset !== body.length) throw damaged(source, "it has bytes that belong to no tensor");

  const { [CHECKSUM_KEY]: checksum, ...metadata } = __metadata__ ?? {};
  const isOurs =
    checksum !== undefined || Object.values(metadata).some((text) => text.startsWith(CHECKSUM_PREFIX));
  if (isOurs && checksum !== checksumOf({ tensors, metadata })) {
    throw damaged(source, "its contents do not match their checksum");
  }
  return { tensors, metadata };
}

export async function readSafetensors(path: string): Promise<TensorFile> {
  checkPath(path, "to read");
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory())
    throw new InputError(`${path} is a folder. Name the file in it, such as model.safetensors.`);
  if (!found?.isFile()) throw new InputError(`${path}: there is no such file. Check the path.`);
  if (found.size > MAX_FILE_BYTES)
    throw new InputError(`${path} is over 1 GiB, the limit for a model. Check the path.`);
  return decodeSafetensors(await readFile(path), path);
}
