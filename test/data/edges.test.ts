import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createGraph, loadGraph } from "../../src/data/index.ts";
import { csv, expectRefusal, file, pairs } from "./support.ts";

function load(edges, ids = ["1", "2", "3", "25821"], options = { id: "id" }) {
  const nodes = file(csv([["id", "x"], ...ids.map((id) => [id, 0.5])]));
  return loadGraph({ nodes, edges: file(edges, "links.txt"), ...options });
}

test.each([
  "1 2\n3 25821\n",
  "1,2\r\n3,25821",
  "1\t2\n\n3\t25821\n",
  "  1   2 \n 3 \t 25821\n",
  '"1";"2"\n"3";"25821"\n',
  "# Friends\n% of 2024\n1 2 # old\n// more\n3 25821\n",
  "Friends, March\n\nsource,target\n1,2\n3,25821\n",
  "a b\n1 2\n3 25821\n",
  ",source,target\n0,1,2\n1,3,25821\n",
  "edge,one,other\n1,1,2\n70,3,25821\n",
  "since,To,From\n2020,1,2\n2021,3,25821\n",
  ":START_ID(Person),since:int,:END_ID(Person),:TYPE\n1,3,2,KNOWS\n3,1,25821,KNOWS\n",
  "% sym positive\n1 2 1 1500000000\n3 25821 1 1500000001\n",
  "start,end,from,to\n2020,2021,1,2\n2020,2021,3,25821\n",
  "0,1\n1,2\n3,25821\n",
  ",0,1\n0,1,2\n1,3,25821\n",
  "1 2 {}\n3 25821 {}\n",
  "1.000000000000000000e+00 2.0\n3 2.582100000000000000e+04\n",
  '1,2\n3,"25,821"\n',
  gzipSync("1 2\n3 25821\n"),
])("reads %j", async (content) => {
  const graph = await load(content);
  expect(pairs(graph)).toEqual(["1 2", "25821 3"]);
});

test.each([
  "1 2 0.5\n2 3 2\n2 1 0.25\n1 3 0\n",
  "source;target;weight\n1;2;0,5\n2;3;2\n",
  "1 2 0,5\n2 3 2,0\n",
  "Weight,a,b\n0.5,1,2\n2,2,3\n",
  "1 2 {'weight': 0.5}\n2 3 {'weight': 2}\n",
])("reads the weights of %j", async (content) => {
  expect(pairs(await load(content))).toEqual(["1 2 0.5", "2 3 2"]);
});

test("repeats are one edge and self-loops none, and the summary counts them", async () => {
  const graph = await load("1 2\n1 2\n2 1\n3 3\n");
  expect(graph.links).toEqual((await load("1 2\n")).links);
  expect(graph.summary).toContain("Edges: 1 undirected link, 2 repeats merged, 1 self-loop ignored.");
});

test("an empty list gives a graph with no links, and a warning", async () => {
  for (const content of ["", "source,target\n"]) {
    const graph = await load(content);
    expect(pairs(graph)).toEqual([]);
    expect(graph.warnings).toEqual([expect.stringContaining("holds no edge")]);
  }
});

test("ids match as text first, and as numbers only where that is exact and unambiguous", async () => {
  const ids = ["007", "7", "A7", "08", "725731259612196864", "725731259612196865", "#9"];
  const graph = await load("007 A7\n7 8\n725731259612196865 7\n#9 A7\n", ids);
  expect(pairs(graph)).toEqual(["#9 A7", "007 A7", "08 7", "7 725731259612196865"]);
  await expectRefusal(load("7.0 A7\n", ids), /line 1: the node "7.0"/);
  await expectRefusal(load("7.25731259612196864e17 A7\n", ids), /line 1: the node/);
});

test.each([
  ["1 2\n1 9\n", /line 2: the node "9" is not in column "id"/],
  ["8 9\n1 2\n", /line 1: the node "8"/],
  ["1 2 1\n2 3 -1\n", /line 2: the weight "-1"/],
  ["1 2 NaN\n", /line 1: the weight "NaN"/],
  ["1 2 1e39\n", /line 1: the weight/],
  ["1 2\n3", /line 2 has 1 field, not 2/],
  ["1 2 1\n2 3\n", /line 2 has 2 fields, not 3/],
  ["1 2 3 1\n", /line 1 has 4 fields/],
  ["a,b,c\n1,2,3\n", /not clear which/],
  ["ann,bob\ncy,di\n", /no line starts with two ids/],
])("refuses %j", (content, message) => expectRefusal(load(content), message));

test("a first edge between unknown text ids is not taken for a header", async () => {
  await expectRefusal(load("u8,u9\nu1,u2\n", ["u1", "u2"]), /line 1: the node "u8"/);
});

test("without an id column edges are rows, unless an id-like column fits as well", async () => {
  expect(pairs(await load("0 1\n", ["10", "20", "30"], {}))).toEqual(["0 1"]);
  expect(pairs(await load("0 1\n", ["0", "1", "2"], {}))).toEqual(["0 1"]);
  await expectRefusal(load("1 2\n", ["1", "2", "3"], {}), /row numbers, or to column "id"/);
  expect(pairs(await load("1 2\n", ["1", "2", "3"], { firstRow: 0 }))).toEqual(["1 2"]);
  await expectRefusal(load("1 3\n", ["1", "2", "3"], {}), /"3" is no row.*`id`/);
});

test("edges from memory may be pairs, objects or arrays, and are checked alike", async () => {
  const create = (edges) => createGraph({ nodes: { id: ["a", 7, 8n], x: [1, 1, 2] }, id: "id", edges });
  const forms = [
    [
      ["a", 7, 2],
      ["7", 8n],
    ],
    [
      { source: "a", target: 7, weight: 2 },
      { source: 7, target: 8 },
    ],
    { source: ["a", 7], target: Int32Array.of(7, 8), weight: [2, 1] },
  ];
  for (const edges of forms) expect(pairs(await create(edges))).toEqual(["7 8 1", "7 a 2"]);
  await expectRefusal(
    create([
      ["a", 7],
      ["a", 9],
    ]),
    /Edge 1: the node "9"/,
  );
  await expectRefusal(create([["a", 7, Number.NaN]]), /Edge 0: the weight "NaN"/);
  await expectRefusal(create([["a"]]), /needs two ids/);
  await expectRefusal(create({ source: ["a"], target: [] }), /one length/);
});

test.each(["1500000000", "1500000000000", "20240131", "2024", "2024-01-31"])(
  "a third field such as %s is a question",
  async (time) => {
    const content = `1 2 ${time}\n`;
    await expectRefusal(load(content), /a time, or a weight\? Pass `edgeWeight: "none"`/);
    expect(pairs(await load(content, undefined, { id: "id", edgeWeight: "none" }))).toEqual(["1 2"]);
  },
);

test("only a column named weight weighs, unless another is chosen", async () => {
  const content = "source,target,value,weighed_at\n1,2,5,7\n";
  const plain = await load(content);
  expect(pairs(plain)).toEqual(["1 2"]);
  expect(plain.summary).toContainEqual(expect.stringMatching(/Ignored "value", "weighed_at".*`edgeWeight`/));
  const weighed = async (text, edgeWeight) => pairs(await load(text, undefined, { id: "id", edgeWeight }));
  expect(await weighed(content, "Value")).toEqual(["1 2 5"]);
  expect(await weighed("1 2 2024 3 9\n", 3)).toEqual(["1 2 2024"]);
  expect(await weighed("a,b,weight\n1,2,-5\n", "none")).toEqual(["1 2"]);
  await expectRefusal(weighed(content, "calls"), /no field for `edgeWeight: "calls"`/);
});

const byRows = (content, options) =>
  loadGraph({ nodes: file("x,y\n1,5\n1,6\n2,5\n2,5\n"), edges: file(content), ...options });

test("row numbers that may count from one are a question", async () => {
  await expectRefusal(byRows("1 2\n2 3\n"), /from 0 or from 1/);
  await expectRefusal(byRows("1 2\n2 4\n"), /If edges count from 1, pass `firstRow: 1`/);
  expect(pairs(await byRows("1 2\n2 4\n", { firstRow: 1 }))).toEqual(["0 1", "1 3"]);
  expect(pairs(await byRows("1 2\n2 3\n", { firstRow: 0 }))).toEqual(["1 2", "2 3"]);
});

test("the header of pandas is a question where it would make a difference", async () => {
  await expectRefusal(byRows("0,1\n0,2\n"), /line 1: is it an edge.*or the header/);
  expect(pairs(await byRows("0,1\n0,2\n", { edgeHeader: "yes" }))).toEqual(["0 2"]);
  expect(pairs(await byRows("0,1\n0,2\n", { edgeHeader: "no" }))).toEqual(["0 1", "0 2"]);
  expect(pairs(await byRows("0,1\n0,2\n1,0\n"))).toEqual(["0 1", "0 2"]);
});

test("Matrix Market counts rows from one, after its size line", async () => {
  const matrix = (kind, body) => `%%MatrixMarket matrix coordinate ${kind} symmetric\n% A comment\n${body}`;
  expect(pairs(await byRows(matrix("pattern", "4 4 2\n2 1\n4 2\n")))).toEqual(["0 1", "1 3"]);
  const real = matrix("real", "4 4 2\n3 2 0.5\n4 2 2e0\n");
  expect(pairs(await load(real, ["a", "b", "c", "d"]))).toEqual(["b c 0.5", "b d 2"]);
  await expectRefusal(load(real, ["2", "1", "3", "4"]), /the rows of .*or the ids in "id"/);
  await expectRefusal(byRows(matrix("pattern", "4 4 3\n2 1\n4 2\n")), /2 entries, and its size line says 3/);
  await expectRefusal(byRows(matrix("pattern", "5 5 1\n2 1\n")), /5 × 5, and .* has 4 rows/);
});

test("a dense matrix is named, with the line that converts it", async () => {
  const ids = [..."012345"];
  const matrix = csv(ids.map((_, row) => ids.map((_, column) => (row + column) % 2)));
  await expectRefusal(load(matrix, ids), /dense adjacency matrix.*save_npz.*delimiter=","/);
});

test("skipped lines are counted, and not quoted", async () => {
  const { summary } = await load("Asked for by Mrs Marked\n1 2\n");
  expect(summary).toContain("Skipped 1 line above the edges.");
});
