import { describe, expect, test } from "vitest";
import { encodedNames } from "../../src/data/encoding.ts";
import {
  createGraph,
  encode,
  encodingSchema,
  fitEncoding,
  loadGraphFor,
  relink,
  rowReaderFor,
} from "../../src/data/index.ts";
import { denseFeatures } from "../../src/data/spread.ts";
import { Draws } from "../../src/draws.ts";
import { cellsOf, csv, cycle, expectRefusal, file, pairs, people, ROLES } from "./support.ts";

const unlinked = (nodes, options) => createGraph({ nodes, ...options });

async function encoded(nodes, options) {
  const graph = await unlinked(nodes);
  const encoding = fitEncoding(graph, options);
  return Array.from(denseFeatures(encode(graph, encoding).cells, encoding));
}

const ROBUST = { scaling: "robust" };

describe("scaling", () => {
  test("min-max spans −1 to 1, and a constant column becomes 0", async () => {
    expect(await encoded({ x: [2, 4, 10], same: [7, 7, 7] }, { scaling: "min-max" })).toEqual([
      -1, 0, -0.5, 0, 1, 0,
    ]);
  });

  test("robust standardises, after a log where the tail is heavy", async () => {
    const random = new Draws(1);
    const normal = Array.from({ length: 2000 }, () => random.normal());
    const worst = (values) => Math.max(...values.map((value, row) => Math.abs(value - normal[row])));
    expect(worst(await encoded({ x: normal.map((z) => 50 + 7 * z) }, ROBUST))).toBeLessThan(0.15);
    expect(worst(await encoded({ x: normal.map((z) => Math.exp(10 + 2 * z)) }, ROBUST))).toBeLessThan(0.15);
  });

  test("a rare 0/1 column stays small", async () => {
    const values = await encoded({ x: [1, ...Array(999).fill(0)] }, ROBUST);
    expect([...new Set(values)]).toEqual([expect.closeTo(1.998, 5), expect.closeTo(-0.002, 5)]);
  });

  test.each(["x", 1])("a column of %j and blanks tells them apart", async (tick) => {
    expect(await encoded({ vip: cycle([tick, "", tick, null]) })).toEqual(cycle([1, -1]));
  });

  test("rank ignores units, and the size of a wild cell", async () => {
    const random = new Draws(2);
    const x = Array.from({ length: 2000 }, () => random.normal());
    const plain = await encoded({ x });
    const other = await encoded({ x: [1e12, ...x.slice(1).map((z) => 650 + 50 * z)] });
    const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
    expect(mean(plain.map((value, row) => Math.abs(value - x[row])))).toBeLessThan(0.1);
    expect(mean(plain.map((value, row) => Math.abs(value - other[row])))).toBeLessThan(0.02);
  });
});

test("the sensitive column has no influence unless it is asked for", async () => {
  const graph = await createGraph({ nodes: people(), ...ROLES });
  const other = await createGraph({
    nodes: people().map((row, at) => ({ ...row, gender: "FMX"[at % 3] })),
    ...ROLES,
  });
  expect(encode(other, fitEncoding(other))).toEqual(encode(graph, fitEncoding(graph)));
  expect(other.links).toEqual(graph.links);
  expect(encodedNames(fitEncoding(graph, { sensitiveAsFeature: true }))).toContain("gender=M");
});

test("an encoding is plain JSON that holds no one's id or own text", async () => {
  const nodes = people().map((row, at) => ({
    ...row,
    email: `p${at}@example.org`,
    city: at ? row.city : "Hamlet",
  }));
  const encoding = fitEncoding(await unlinked(nodes, ROLES));
  const saved = JSON.stringify(encoding);
  expect(encodingSchema.parse(JSON.parse(saved))).toEqual(encoding);
  expect(saved).not.toMatch(/u1|example|Hamlet/);
});

describe("another table", async () => {
  const rows = people(80).map((row, at) => ({ ...row, plan: ["007", "12", "A1", "B2"][at % 4] }));
  const graph = await unlinked(rows, ROLES);
  const encoding = fitEncoding(graph);
  const saved = { encoding, linkRule: graph.linkRule };
  const { cells } = encode(graph, encoding);
  const first = (count) => cells.slice(0, (count * cells.length) / rows.length);
  const reordered = rows.map(({ plan, owner, city, income, age }) => ({
    PLAN: plan,
    owner,
    city,
    income,
    Age: age,
  }));

  test.each([1, 2, 40])("of %i rows encodes as in training, however it is loaded", async (count) => {
    const nodes = reordered.slice(0, count);
    const graphs = [
      await unlinked(nodes),
      await loadGraphFor(saved, { nodes }),
      await loadGraphFor(saved, { nodes: file(csv(cellsOf(nodes))) }),
    ];
    for (const next of graphs)
      expect(encode(next, encoding)).toEqual({ cells: first(count), notes: [], far: new Map() });
  });

  test("one row at a time gives the same bits", () => {
    const readRow = rowReaderFor(saved);
    const encodeRow = (row) => encode(readRow(row), encoding);
    expect(Float32Array.from(reordered.flatMap((row) => [...encodeRow(row).cells]))).toEqual(cells);
    expect(() => encodeRow({ age: 3 })).toThrow(/no column "(income|city)"/);
    expect(() => encodeRow({ ...rows[0], age: "old" })).toThrow(/column "age": "old" is not a number/);
  });

  test("unseen categories are counted, and read as missing", async () => {
    const withCity = async (city) =>
      encode(await loadGraphFor(saved, { nodes: rows.map((row) => ({ ...row, city })) }), encoding);
    const unseen = await withCity("Oslo");
    expect(unseen.notes).toEqual([expect.stringMatching(/"city": 80 rows with a category unseen/)]);
    expect(unseen.cells).toEqual((await withCity(null)).cells);
  });

  test("codes that are equal as numbers stay apart, in a table of one row too", async () => {
    const coded = await unlinked({ code: cycle(["250.1", "250.10"]) }, { categorical: "code" });
    const rules = { encoding: fitEncoding(coded), linkRule: coded.linkRule };
    const slotOf = (code) => encode(rowReaderFor(rules)({ code }), rules.encoding).cells[0];
    expect(["250.1", "250.10"].map(slotOf).sort()).toEqual([0, 1]);
  });

  test("a missing column, or a word among numbers, is refused", async () => {
    const nodes = rows.map(({ income, ...rest }) => rest);
    await expectRefusal(loadGraphFor(saved, { nodes }), /no column "income"/);
    await expectRefusal(
      unlinked(nodes).then((next) => encode(next, encoding)),
      /no column "income"/,
    );
    await expectRefusal(loadGraphFor(saved, { nodes: [{ ...rows[0], age: "old" }] }), /row 0, column "age"/);
  });

  test("is linked by the saved rule", async () => {
    const given = { encoding, linkRule: { kind: "given" } };
    expect(pairs(await loadGraphFor(given, { nodes: rows, edges: [["u1", "u2"]] }))).toEqual(["u1 u2"]);
    await expectRefusal(loadGraphFor(given, { nodes: rows }), /trained on given edges/);
    await expectRefusal(loadGraphFor(given, { nodes: reordered, edges: [[1, 2]] }), /no column "user_id"/);
    await expectRefusal(relink(graph, given.linkRule), /trained on given edges/);

    const { linkRule, links } = await createGraph({ nodes: rows, ...ROLES, neighbours: 3 });
    expect((await loadGraphFor({ encoding, linkRule }, { nodes: rows })).links).toEqual(links);
    expect((await relink(await createGraph({ nodes: rows, id: "user_id" }), linkRule)).links).toEqual(links);
    await expectRefusal(
      loadGraphFor({ encoding, linkRule }, { nodes: rows, edges: [] }),
      /Leave out `edges`/,
    );
  });
});
