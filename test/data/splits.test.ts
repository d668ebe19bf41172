// How rows are dealt into training, validation and test, and the splits that users give.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createGraph, drawSplit, rowKeys, rowsIn, syntheticLending } from "../../src/data/index.ts";
import { Draws } from "../../src/draws.ts";
import { disclose } from "../../src/groups/index.ts";
import { pretrain } from "../../src/study/pretrain.ts";
import { train } from "../../src/study/train.ts";
import { range } from "../support/matrices.ts";
import { scratchFolder } from "../support/scratch.ts";
import { create, cycle, expectRefusal, pairs, people, ROLES } from "./support.ts";

const sizes = (split, counts = () => true) =>
  ["train", "val", "test", "unused"].map((part) => rowsIn(split, part).filter(counts).length);
const partsById = (graph) =>
  Object.fromEntries(Array.from(drawSplit(graph, 1), (part, row) => [graph.ids[row], part]));
const shuffled = (rows) =>
  new Draws(5).shuffle(rows.map((row) => Object.fromEntries(Object.entries(row).reverse())));

describe("the default split", () => {
  const graph = syntheticLending();

  test.each([
    [0, 0],
    [0, 1],
    [1, 0],
    [1, 1],
  ])("deals class %i of group %i a half, a quarter and a quarter", (label, group) => {
    const inCell = (row) => graph.labels.codes[row] === label && graph.groups.codes[row] === group;
    const [train, val, test, unused] = sizes(drawSplit(graph, 1), inCell);
    expect(unused).toBe(0);
    expect(Math.max(Math.abs(val - test), Math.abs(train / 2 - test))).toBeLessThanOrEqual(1);
  });

  test("holds back training rows only for a cap", () => {
    const [train, val, , unused] = sizes(drawSplit({ ...graph, trainingCap: 100 }, 1));
    expect(train).toBe(200);
    expect(val).toBeCloseTo(1000, -1);
    expect(unused).toBeCloseTo(1800, -1);
  });

  test("follows the seed", () => {
    expect(drawSplit(graph, 1)).toEqual(drawSplit(graph, 1));
    const other = drawSplit(graph, 2);
    // Two unrelated splits agree on 1/4 + 1/16 + 1/16 of the rows.
    expect(drawSplit(graph, 1).filter((part, row) => part === other[row]).length / 4000).toBeCloseTo(
      0.375,
      1,
    );
  });

  const rows = people(400);
  const coarse = rows.map(({ age, income, ...rest }) => rest);

  test.each([
    ["fine", rows],
    ["coarse", coarse],
  ])("ignores the order of rows and columns, in a %s table", async (_, nodes) => {
    const [plain, mixed] = await Promise.all(
      [nodes, shuffled(nodes)].map((nodes) => createGraph({ nodes, ...ROLES })),
    );
    expect(partsById(mixed)).toEqual(partsById(plain));
    const few = (graph) => {
      const { codes } = disclose(graph, 1, 50).visible.groups;
      return graph.ids.filter((_, row) => codes[row] >= 0).sort();
    };
    expect(few(mixed)).toEqual(few(plain));
  });

  test("ignores ids, named as such or not", async () => {
    const renamed = rows.map((row, at) => ({ ...row, user_id: `v${(7 * at) % 400}`, account: 1000 + at }));
    const splitOf = async (nodes) => drawSplit(await createGraph({ nodes, ...ROLES }), 1);
    expect(await splitOf(renamed)).toEqual(await splitOf(rows));
  });

  test("tells rows with no features apart by their links, and not by their ids", async () => {
    const random = new Draws(2);
    const links = range(400).map(() => [random.below(60), random.below(60)]);
    const splitOf = async (idOf) => {
      const nodes = { id: range(60).map(idOf), y: cycle([0, 1]) };
      const graph = await createGraph({
        nodes,
        edges: links.map((ends) => ends.map(idOf)),
        id: "id",
        label: "y",
      });
      expect(graph.features).toEqual([]);
      return drawSplit(graph, 1);
    };
    const split = await splitOf((row) => `a${row}`);
    expect(await splitOf((row) => `b${59 - row}`)).toEqual(split);
    expect(sizes(split)).toEqual([30, 16, 14, 0]);
  });

  test("moves few rows when one is added, and changes no other row's key", async () => {
    const [fewer, all] = await Promise.all(
      [rows.slice(1), rows].map((nodes) => createGraph({ nodes, ...ROLES })),
    );
    expect(rowKeys(all).slice(1)).toEqual(rowKeys(fewer));
    const [before, after] = [partsById(fewer), partsById(all)];
    expect(fewer.ids.filter((id) => before[id] !== after[id]).length).toBeLessThan(8);
  });
});

describe("repeated rows", () => {
  const random = new Draws(3);
  const repeated = (cell) =>
    range(700).flatMap((person) => {
      const row = {
        ...Object.fromEntries(range(20).map((at) => [`x${at}`, cell()])),
        y: random.below(2),
        person,
      };
      return range(2 + random.below(3)).map(() => row);
    });

  test.each([
    ["numbers", () => random.normal()],
    ["three choices", () => "abc"[random.below(3)]],
  ])("stay in one part, if they are copies of 20 columns of %s", async (_, cell) => {
    const nodes = repeated(cell);
    const split = drawSplit(await createGraph({ nodes, label: "y", drop: "person" }), 0);
    expect(new Set(nodes.map(({ person }, row) => `${person} ${split[row]}`)).size).toBe(700);
    expect(sizes(split).map((size) => size / nodes.length)).toEqual(
      [0.5, 0.25, 0.25, 0].map((share) => expect.closeTo(share, 2)),
    );
  });

  test("so that a coin toss cannot be learnt from them", async () => {
    const graph = await createGraph({ nodes: repeated(() => random.normal()), label: "y", drop: "person" });
    const aucOf = async (source) =>
      (await train(source, { method: "mlp", width: 64, epochs: 150, learningRate: 0.03, threads: 1 })).runs[0]
        .test.auc;
    expect(Math.abs((await aucOf(graph)) - 0.5)).toBeLessThan(0.1);
    const byRow = Uint8Array.from(cycle([0, 1, 2, 0], graph.nodeCount));
    expect(await aucOf({ ...graph, split: byRow })).toBeGreaterThan(0.7);
  });

  test("are dealt each by itself, as chance would, if the columns are few and coarse", async () => {
    const nodes = range(8000).map(() => ({
      a: random.below(10),
      b: random.below(10),
      c: random.below(4),
      y: random.below(2),
    }));
    const split = drawSplit(await createGraph({ nodes, label: "y" }), 0);
    const cells = new Map();
    nodes.forEach(({ a, b, c }, row) => {
      const key = `${a} ${b} ${c}`;
      cells.set(key, [...(cells.get(key) ?? []), +(split[row] === 0)]);
    });
    // A cell's training rows are binomial: whole cells would give about 20, and taking turns nearly 0.
    const spreads = [...cells.values()].map(
      (cell) => (2 * cell.filter(Boolean).length - cell.length) ** 2 / cell.length,
    );
    expect(Math.abs(spreads.reduce((a, b) => a + b) / spreads.length - 1)).toBeLessThan(0.25);
  });
});

describe("a split column", () => {
  const own = (part, options) =>
    create({ y: cycle([0, 1, 0, 1, null]), part: cycle(part) }, { label: "y", split: "part", ...options });

  test("gives the user's own", async () => {
    const graph = await own(["train", "Validation", "test", "", "train"]);
    expect(drawSplit(graph, 1)).toEqual(Uint8Array.from(cycle([0, 1, 2, 3, 4])));
    expect(graph.final).toBeUndefined();
    await expectRefusal(own(["train", "holdout"]), /row 1, column "part": "holdout" is no split/);
    await expectRefusal(own(["train", "test"]), /no labelled row as val/);
  });

  test("with no test row makes a final model", async () => {
    expect((await own(["train", "val"])).final).toBe(true);
  });

  test("gives its test rows to training for a final model", async () => {
    const { split } = await own(["train", "val", "test", "", "train"], { final: true });
    expect(split).toEqual(Uint8Array.from(cycle([0, 1, 0, 3, 4])));
  });
});

test("a final model trains on three quarters of the rows and validates on the rest", async () => {
  const graph = await create({ y: cycle([0, 1, 1]) }, { label: "y", final: true });
  expect(sizes(disclose(graph, 0).supervision.split)).toEqual([45, 15, 0, 0]);
});

describe("a split by date", () => {
  const dated = (days, options) =>
    create({ y: cycle([0, 1]), day: days }, { label: "y", splitBy: "day", ...options });
  const inMarch = (day) => `2024-03-${String(day).padStart(2, "0")}`;

  test("trains on the earliest half, keeps equal dates together, and is no feature", async () => {
    const days = cycle([9, 1, 12, 3, 2, 10, 4, 5, 11, 6, 7, 8]);
    const { split, features, summary } = await dated(days.map(inMarch));
    expect([...split]).toEqual(days.map((day) => (day <= 6 ? 0 : day <= 9 ? 1 : 2)));
    expect(features.map(({ name }) => name)).toEqual(["x"]);
    expect(summary).toContain('Split by "day", earliest first: train 30 rows, val 15 rows, test 15 rows.');
    expect(sizes((await dated(days.map(inMarch), { final: true })).split)).toEqual([45, 15, 0, 0]);
  });

  test("gives each part a date, however uneven they are", async () => {
    expect(sizes((await dated([2021, 2022, ...cycle([2023], 58)])).split)).toEqual([1, 1, 58, 0]);
    expect(sizes((await dated(range(60).map((row) => 1.7e12 + row))).split)).toEqual([30, 15, 15, 0]);
  });

  test.each([
    [cycle([2023, 2024]), {}, /2 different dates, and the split needs 3/],
    [cycle([1, 2, 3, null]), {}, /row 3, column "day": the date is missing/],
    [cycle(["spring", "summer"]), {}, /"spring" is not a number.*`splitBy` needs a date/],
    [range(60), { neighbours: 3 }, /Leave out `neighbours`/],
    [range(60), { split: "x" }, /each give the split/],
  ])("refusal %#", (days, options, message) => expectRefusal(dated(days, options), message));

  describe("keeps later rows and their links out of training", () => {
    const rows = people(80).map((row, at) => ({ ...row, day: (at * 7) % 80 }));
    const isLater = ({ day }) => day >= 60;
    const edges = rows.flatMap((row, at) =>
      [1, 5].map((step) => [row.user_id, rows[(at + step) % 80].user_id, step]),
    );
    const load = (nodes, edges) => createGraph({ nodes, edges, ...ROLES, splitBy: "day" });
    const earlierIds = rows.filter((row) => !isLater(row)).map(({ user_id }) => user_id);
    const earlierEdges = edges.filter(([from, to]) => earlierIds.includes(from) && earlierIds.includes(to));
    const newcomer = { ...rows[0], user_id: "new", city: "Oslo", repaid: null, day: 99 };
    const changed = [
      ...rows.map((row) => (isLater(row) ? { ...row, income: 1, gender: "F" } : row)),
      newcomer,
    ];

    test("in what a run may read", async () => {
      const { training, visible } = disclose(await load(rows, edges), 0);
      expect([visible.nodeCount, training.graph.ids]).toEqual([80, earlierIds]);
      expect(pairs(training.graph)).toEqual(
        pairs(await createGraph({ nodes: rows, edges: earlierEdges, ...ROLES })),
      );
      expect(sizes(training.supervision.split)).toEqual([40, 20, 0, 0]);

      const other = disclose(await load(changed, [...earlierEdges, ["new", "u0", 3]]), 0).training;
      expect(other.supervision).toEqual(training.supervision);
      expect([other.graph.features, other.graph.links]).toEqual([
        training.graph.features,
        training.graph.links,
      ]);
    });

    test("in pre-training", async () => {
      const bytesOf = async (nodes, edges) => {
        const path = join(scratchFolder(), "backbone.safetensors");
        await (await pretrain(await load(nodes, edges), { pretrainEpochs: 2, threads: 1 })).save(path);
        return readFileSync(path);
      };
      const bytes = await bytesOf(rows, edges);
      expect((await bytesOf(changed, earlierEdges)).equals(bytes)).toBe(true);
      expect((await bytesOf(rows, earlierEdges.slice(1))).equals(bytes)).toBe(false);
    });
  });
});
