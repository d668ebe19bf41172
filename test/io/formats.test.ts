import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { npy, npz, sparse, workbook } from "../../bench/support/writers.ts";
import { loadGraph } from "../../src/data/index.ts";
import { LIMITS } from "../../src/io/limits.ts";
import { hashFiles } from "../../src/storage/hash.ts";
import { decodeSafetensors } from "../../src/storage/safetensors.ts";
import { cellsOf, csv, essence, expectRefusal, file, load, pairs, people } from "../data/support.ts";
import { scratchFolder } from "../support/scratch.ts";

function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const read = (nodes, options) =>
  loadGraph({ nodes: typeof nodes === "string" ? nodes : file(nodes), neighbours: 0, ...options });

const columnsOf = ({ features }) =>
  Object.fromEntries(
    features.map(({ name, values, names, codes }) => [
      name,
      values ? Array.from(values) : Array.from(codes, (code) => names[code]),
    ]),
  );

describe("Parquet", () => {
  function parquet(columns, { types = {}, ...options } = {}) {
    const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
    const elements = columnData.map(({ name }) => ({
      name,
      repetition_type: "REQUIRED",
      type: "DOUBLE",
      ...types[name],
    }));
    const schema = [{ name: "root", num_children: elements.length }, ...elements];
    return Buffer.from(parquetWriteBuffer({ columnData, schema, ...options }));
  }

  test.each([
    { type: "INT64", precision: 18 },
    { type: "FIXED_LEN_BYTE_ARRAY", type_length: 16, precision: 38 },
  ])("decimals stored as $type stay whole", async (storage) => {
    const decimal = (scale) => ({ ...storage, converted_type: "DECIMAL", scale });
    const id = [123456789013345007n, 123456789013345008n];
    const content = parquet({ id, price: [-1250n, 300n] }, { types: { id: decimal(0), price: decimal(2) } });
    const graph = await read(content, { id: "id" });
    expect(graph.ids).toEqual(id.map(String));
    expect(columnsOf(graph)).toEqual({ price: [-12.5, 3] });
  });

  test("binary ids stay apart, and match those of the edges", async () => {
    const id = [Uint8Array.of(0x80), Uint8Array.of(0x81), Uint8Array.of(0x41)];
    const binary = { type: "BYTE_ARRAY" };
    const edges = parquet(
      { a: id.slice(1), b: id.slice(0, 2) },
      { types: { a: binary, b: binary }, rowGroupSize: 1 },
    );
    const graph = await read(parquet({ id, x: [1, 1, 2] }, { types: { id: binary } }), {
      id: "id",
      edges: file(edges),
    });
    expect(pairs(graph)).toEqual(["0x80 0x81", "0x81 A"]);
  });

  test("the index of pandas is left out, unless an option names it", async () => {
    const kvMetadata = [{ key: "pandas", value: '{"index_columns": ["person", "__index_level_1__"]}' }];
    const content = parquet({ x: [1, 2], person: [9, 4], __index_level_1__: [7, 3] }, { kvMetadata });
    expect(columnsOf(await read(content))).toEqual({ x: [1, 2] });
    expect((await read(content, { id: "person" })).ids).toEqual(["9", "4"]);
  });

  test("a long row group is read in runs, each row once", async () => {
    const x = Array.from({ length: 150_000 }, (_, row) => row + 0.5);
    const { features } = await read(parquet({ x }, { rowGroupSize: x.length, pageSize: 100_000 }));
    expect(features[0].values.join()).toBe(x.join());
  });

  test("a folder is read whole, with its partition column", async () => {
    const files = {
      "city=New%20York/part-10.parquet": parquet({ x: [3], y: [0] }),
      "city=New%20York/part-2.parquet": parquet({ y: [1, 1], x: [1, 2] }),
      "city=__HIVE_DEFAULT_PARTITION__/0.parquet": parquet({ x: [0], y: [0] }),
      _SUCCESS: "",
    };
    const folder = folderOf(files);
    const city = [undefined, "New York", "New York", "New York"];
    expect(columnsOf(await read(folder))).toEqual({ x: [0, 1, 2, 3], y: [0, 1, 1, 0], city });
    expect(Object.keys(await hashFiles([folder]))).toHaveLength(3);
    await expectRefusal(read(folderOf({ ...files, "z.parquet": parquet({ x: [1] }) })), /different columns/);
    await expectRefusal(read(folderOf({ ...files, "more.csv": "x\n1\n" })), /holds "more.csv"/);
    await expectRefusal(read(folderOf({ ...files, "_delta_log/0.json": "{}" })), /Delta/);
  });
});

describe("a workbook", () => {
  const rows = people();
  const table = [Object.keys(rows[0]), ...rows.map(Object.values)];

  test("gives what its CSV gives, whatever stands around the table", async () => {
    const framed = [["Loans"], [], ...table.slice(0, 5), [], ...table.slice(5)].map((row) => [null, ...row]);
    const links = [[], [null, "from", "to", "weight"], [null, "u1", "u2", 1.234]];
    const book = workbook({ Notes: [["Read me"]], People: framed, Links: links });
    const clean = await load(csv(cellsOf(rows)), { edges: file("u1 u2 1.234\n") });
    expect(essence(await load(book, { edges: file(book) }))).toEqual(essence(clean));
  });

  test("has dates and errors in its cells, and a sheet to choose", async () => {
    const book = workbook({
      A: [
        ["day", "x"],
        [new Date("1970-01-03"), 1.234],
        [null, "#DIV/0!"],
      ],
      B: [["x"], [1]],
    });
    await expectRefusal(read(book), /has the sheets "A", "B". Choose one with `sheet`/);
    const graph = await read(book, { sheet: "a" });
    expect(columnsOf(graph).day[0]).toBe(2);
    expect(columnsOf(graph).x[0]).toBe(Math.fround(1.234));
    expect(graph.summary).toContainEqual(expect.stringContaining("1 cell with an error"));
  });

  test("is refused with the row of a fault", async () => {
    await expectRefusal(
      load(workbook({ A: [["Title"], ...table, ["Total", 7]] })),
      /row 43 is a row of totals/,
    );
    await expectRefusal(load(workbook({ A: table }).subarray(0, 900)), /damaged/);
  });
});

describe("NumPy and SciPy", () => {
  const x = npy("<f4", [1, 2, 3, 4, 5, 6], [3, 2]);
  const edgeIndex = npy("<i8", [1, 2, 2, 1], [2, 2]);
  const X = { x_0: [1, 3, 5], x_1: [2, 4, 6] };

  test("one file holds what PyG does", async () => {
    const path = file(
      npz({
        x,
        sex: npy("<U4", ["fém", "male", "male"]),
        joined: npy("<M8[D]", [1, 2, 2]),
        train_mask: npy("|b1", [1, 0, 0]),
        test_mask: npy("|b1", [0, 1, 0]),
        edge_index: edgeIndex,
        edge_weight: npy("<f4", [0.5, 0.5]),
        num_nodes: npy("<i8", [3], []),
      }),
    );
    const graph = await read(path, { edges: path });
    expect(columnsOf(graph)).toEqual({ ...X, sex: ["fém", "male", "male"], joined: [1, 2, 2] });
    expect(pairs(graph)).toEqual(["1 2 0.5"]);
    expect(Array.from((await read(path, { split: "split" })).split)).toEqual([0, 2, 3]);
  });

  test.each([
    ["by rows", x],
    ["by columns", npy("<f8", [1, 3, 5, 2, 4, 6], [3, 2], true)],
    ["CSR", sparse("csr", [3, 2], [1, 2, 3, 4, 5, 6], { indptr: [0, 2, 4, 6], indices: [0, 1, 0, 1, 0, 1] })],
    ["CSC", sparse("csc", [3, 2], [1, 3, 5, 2, 4, 6], { indptr: [0, 3, 6], indices: [0, 1, 2, 0, 1, 2] })],
    ["COO", sparse("coo", [3, 2], [6, 5, 4, 3, 2, 1], { row: [2, 2, 1, 1, 0, 0], col: [1, 0, 1, 0, 1, 0] })],
  ])("a folder holds a file each, with features %s", async (_, features) => {
    const folder = folderOf({
      [features[0] === 0x93 ? "x.npy" : "x.npz"]: features,
      "z.npy": npy("<i8", [7, 7, 8], [3, 1]),
      "adj.npz": sparse("csr", [3, 3], [1], { indptr: [0, 0, 0, 1], indices: [1] }),
    });
    const graph = await read(folder, { edges: folder });
    expect(columnsOf(graph)).toEqual({ ...X, z: [7, 7, 8] });
    expect(pairs(graph)).toEqual(["1 2"]);
  });

  test("edge_index and matrices hold rows, and other arrays hold ids", async () => {
    const nodes = file("id,x\n1,1\n2,1\n3,2\n");
    const links = async (content, name) => pairs(await read(nodes, { id: "id", edges: file(content, name) }));
    expect(await links(edgeIndex, "edge_index.npy")).toEqual(["2 3"]);
    expect(await links(sparse("coo", [3, 3], [2], { row: [1], col: [2] }))).toEqual(["2 3 2"]);
    expect(await links(npy("<f8", [1, 2, 0.5], [1, 3]), "links.npy")).toEqual(["1 2 0.5"]);
    await expectRefusal(links(sparse("coo", [4, 4], [2], { row: [1], col: [2] })), /4 × 4.*3 rows/);
    await expectRefusal(links(npy("<i4", new Array(16).fill(0), [4, 4])), /dense adjacency matrix/);
  });

  test.each([
    [npz({ x, names: npy("|O", [1, 2, 3]) }), /"names" holds Python objects.*astype/],
    [x.subarray(0, -1), /cut off/],
    [sparse("csr", [3, 2], [1], { indptr: [0, 1, 1, 1], indices: [2] }), /damaged/],
    [sparse("dia", [3, 2], [1], { offsets: [0] }), /tocsr/],
  ])("what cannot be read is refused: %#", (content, message) => expectRefusal(read(content), message));
});

test.each([
  ["MATLAB 5.0 MAT-file", /MATLAB file.*loadmat/],
  ["% About\n@RELATION demo\n\n@ATTRIBUTE x real\n@data\n1\n", /ARFF file.*loadarff/],
  [zipSync({ "graph/data.pkl": Buffer.of(1), "graph/version": Buffer.of(3) }), /PyTorch file.*numpy.savez/],
  ["\x80\x04\x95", /pickle.*read_pickle/],
  ["\xd0\xcf\x11\xe0", /\.xls workbook.*Save it as .xlsx/],
  ['<?xml version="1.0"?>\n<graphml>', /GraphML.*read_graphml/],
  ['[{"x": 1}]', /JSON.*read_json/],
])("another format is named, with the line that converts it: %#", async (content, message) => {
  const bytes = Buffer.from(content, "latin1");
  await expectRefusal(read(bytes), message);
  await expectRefusal(read(file("x\n1\n"), { edges: file(bytes) }), message);
});

describe("a small file that would exhaust memory is refused:", () => {
  const repeated = (text) => Buffer.concat(new Array(400).fill(gzipSync(Buffer.alloc(2 ** 20, text))));
  const limit = /unpacks to over 200 times its size/;

  test("a gzip", async () => {
    await expectRefusal(read(Buffer.concat([gzipSync("PAR1\x15"), repeated("0")])), limit);
    await expectRefusal(read(Buffer.concat([gzipSync("x\n1\n"), repeated("\n")])), /1,100,000 empty lines/);
    await expectRefusal(read(gzipSync(gzipSync("x\n1\n"))), /another packed file/);
  });

  test("a zip, by the size that it declares or by that which it has", async () => {
    const declaring = (size) => {
      const zip = Buffer.from(zipSync({ "a.csv": Buffer.from("x\n1\n".repeat(100)) }));
      zip.writeUInt32LE(size, zip.indexOf("PK\x01\x02") + 24);
      return zip;
    };
    await expectRefusal(read(declaring(2 ** 31)), limit);
    await expectRefusal(read(declaring(10)), /damaged/);
  });

  test("a model's header", () => {
    const model = (header) =>
      Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header]);
    const long = Buffer.alloc(LIMITS.headerBytes + 1, " ");
    expect(() => decodeSafetensors(model(long), "m")).toThrow(
      /header of m is over the limit of 16,000,000 bytes/,
    );
    const many = Buffer.from(JSON.stringify({ ...new Array(100_000).fill({}) }));
    expect(() => decodeSafetensors(model(many), "m")).toThrow(/limit of 10,000 tensors/);
  });
});
