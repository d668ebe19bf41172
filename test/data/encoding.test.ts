import { describe, expect, test } from "vitest";
import {
  createGraph,
  encode,
  encodingSchema,
  fitEncoding,
  loadGraphFor,
  relink,
  rowReaderFor,
} from "../../src/data/index.ts";
import { Draws } from "../../src/draws.ts";
import { cellsOf, csv, expectRefusal, file, pairs, people, ROLES } from "./support.ts";

const unlinked = (nodes, options) => createGraph({ nodes, neighbours: 0, ...options });

async function encoded(nodes, options) {
  const graph = await unlinked(nodes);
  return Array.from(encode(graph, fitEncoding(graph, options)).values);
}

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
    expect(worst(await encoded({ x: normal.map((z) => 50 + 7 * z) }))).toBeLessThan(0.15);
    expect(worst(await encoded({ x: normal.map((z) => Math.exp(10 + 2 * z)) }))).toBeLessThan(0.15);
  });

  test("a rare 0/1 column stays small", async () => {
    const values = await encoded({ x: [1, ...Array(999).fill(0)] });
    expect([...new Set(values)]).toEqual([expect.closeTo(1.998, 5), expect.closeTo(-0.002, 5)]);
  });

  test("a column of ticks and blanks tells them apart", async () => {
    expect(await encoded({ vip: ["x", "", "x", null] })).toEqual([1, -1, 1, -1]);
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
  expect(encode(graph, fitEncoding(graph, { sensitiveAsFeature: true })).names.at(-1)).toBe("gender=M");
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
  const rows = people().map((row, at) => ({ ...row, plan: ["007", "12", "A1", "B2"][at % 4] }));
  const graph = await unlinked(rows, ROLES);
  const encoding = fitEncoding(graph);
  const saved = { encoding, linkRule: graph.linkRule };
  const { values, names } = encode(graph, encoding);
  const first = (count) => values.slice(0, count * names.length);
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
      expect(encode(next, encoding)).toEqual({ values: first(count), names, notes: [] });
  });

  test("one row at a time gives the same bits", () => {
    const readRow = rowReaderFor(saved);
    const encodeRow = (row) => encode(readRow(row), encoding);
    expect(Float32Array.from(reordered.flatMap((row) => [...encodeRow(row).values]))).toEqual(values);
    expect(() => encodeRow({ age: 3 })).toThrow(/no column "income"/);
    expect(() => encodeRow({ ...rows[0], age: "old" })).toThrow(/column "age": "old" is not a number/);
  });

  test("unseen categories are counted, and read as missing", async () => {
    const withCity = async (city) =>
      encode(await loadGraphFor(saved, { nodes: rows.map((row) => ({ ...row, city })) }), encoding);
    const unseen = await withCity("Oslo");
    expect(unseen.notes).toEqual([expect.stringMatching(/"city": 40 rows with a category unseen/)]);
    expect(unseen.values).toEqual((await withCity(null)).values);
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
