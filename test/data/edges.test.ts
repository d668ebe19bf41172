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
  expect(pairs(await load("1 2\n", ["1", "2", "3"], { drop: "id" }))).toEqual(["1 2"]);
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
