import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/errors.ts";
import { decodeSafetensors, encodeSafetensors, readSafetensors } from "../../src/storage/safetensors.ts";

const file = {
  tensors: new Map([
    ["layer.weight", { shape: [2, 3], data: Float32Array.of(9, 1, 2, 3, 4, 5, 6).subarray(1) }],
    ["empty", { shape: [0, 4], data: new Float32Array(0) }],
    ["scalar", { shape: [], data: Float32Array.of(-0.1) }],
  ]),
  metadata: { version: "1", columns: '["größe"]' },
};
const bytes = encodeSafetensors(file);
const decode = (input) => decodeSafetensors(input, "m.safetensors");

function withHeader(header, bodyLength) {
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer),
    json,
    Buffer.alloc(bodyLength),
  ]);
}

test("what is written is read back", () => {
  expect(decode(bytes)).toEqual(file);
});

test("reads each type that PyTorch writes", async () => {
  const { tensors, metadata } = await readSafetensors("test/fixtures/dtypes.safetensors");
  const expected = { shape: [2, 3], data: Float32Array.of(0, -1.5, 2 ** -20, 384, -Infinity, 0.25) };
  for (const name of ["float32", "float64", "float16", "bfloat16"])
    expect(tensors.get(name), name).toEqual(expected);
  expect(tensors.get("int64")).toEqual({ shape: [], data: Float32Array.of(-7) });
  expect(metadata).toEqual({ format: "pt" });
});

test("a file cut off anywhere is refused", () => {
  for (let length = 0; length < bytes.length; length++) {
    expect(() => decode(bytes.subarray(0, length))).toThrow(InputError);
  }
});

test("a damaged file is refused, unless the damage changed no value", () => {
  const damage = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { minLength: 1, maxLength: 2 });
  const property = fc.property(damage, (changes) => {
    const copy = Uint8Array.from(bytes);
    for (const [index, value] of changes) copy[index] = value;
    let tensors = file.tensors;
    try {
      tensors = decode(copy).tensors;
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
    expect(tensors).toEqual(file.tensors);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test.each([
  ["a huge shape", { a: { dtype: "F32", shape: [2 ** 20, 2 ** 20], data_offsets: [0, 2 ** 42] } }, /cut off/],
  [
    "a shape at odds with its bytes",
    { a: { dtype: "F32", shape: [2 ** 40], data_offsets: [0, 4] } },
    /does not fit/,
  ],
  ["an unknown type", { a: { dtype: "U8", shape: [4], data_offsets: [0, 4] } }, /type U8.*F32/],
  ["a list for a header", [], /header cannot be read/],
  ["spare bytes", {}, /belong to no tensor/],
])("%s is refused", (_, header, message) => {
  expect(() => decode(withHeader(header, 4))).toThrow(message);
});

test("a missing file is named", async () => {
  await expect(readSafetensors("absent.safetensors")).rejects.toThrow(
    /absent.safetensors: there is no such file/,
  );
});
