// A value that one person alone has stands in no model, backbone, result or report.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createGraph, drawSplit, rowsIn } from "../../src/data/index.ts";
import { Draws } from "../../src/draws.ts";
import { pretrain } from "../../src/study/pretrain.ts";
import { train } from "../../src/study/train.ts";
import { trainFiles } from "../../src/study/train-output.ts";
import { range } from "../support/matrices.ts";
import { scratchFolder } from "../support/scratch.ts";
import { people, ROLES } from "./support.ts";

const DAY_MS = 86_400_000;
const random = new Draws(2);
const rows = people(160).map((row) => ({
  ...row,
  claim: 0,
  fee: 100 * random.below(3),
  joined: new Date((19_000 + random.below(300)) * DAY_MS).toJSON().slice(0, 10),
  notes: random.below(4) ? "" : "called back",
  remark: "",
  address: `${random.below(80)} High Street`,
}));
const edges = range(400).map(() => [random.below(160), random.below(160)].map((row) => rows[row].user_id));
const split = drawSplit(await createGraph({ nodes: rows, ...ROLES }), 0);
const learntFrom = [...rowsIn(split, "train"), ...rowsIn(split, "val")];

/** Seven digits that are not round, so that no figure equals them by chance. */
const digits = fc.integer({ min: 100_000, max: 999_999 }).map((first) => 10 * first + 7);
const word = digits.map((number) => `mark${number}`);
const date = fc
  .integer({ min: 30_001, max: 39_999 })
  .map((day) => new Date(day * DAY_MS + 31_000_000).toJSON());
const marks = fc.record({
  income: digits.map((number) => number / 100),
  age: digits.map((number) => -number),
  claim: digits.map((number) => number / 10),
  fee: digits,
  joined: date,
  city: word,
  notes: word,
  remark: word,
  address: word,
});

/** The numbers that are written in a file, and those in its tensors. */
function numbersIn(bytes) {
  const written = bytes
    .toString("latin1")
    .match(/-?\d+\.?\d*(e-?\d+)?/g)
    .map(Number);
  const floats = range(Math.floor(bytes.length / 4)).map((at) =>
    bytes.readFloatLE(bytes.length - 4 * (at + 1)),
  );
  return [...written, ...floats];
}

function reveals(bytes, mark) {
  if (typeof mark === "string" && bytes.includes(mark.slice(0, 10))) return true;
  const number = typeof mark === "number" ? mark : Date.parse(mark) / DAY_MS;
  // A scale's factor is 1 or 2 over a range, which is the value itself in a column of zeros.
  const forms = [number, 1 / number, 2 / number];
  return numbersIn(bytes).some((found) => forms.some((form) => Math.abs(found / form - 1) < 1.5e-7));
}

async function outputsOf(nodes, { neighbours, ...options }) {
  const graph = {
    ...(await createGraph({ nodes, ...ROLES, ...(neighbours ? { neighbours } : { edges }) })),
    split,
  };
  const quick = { pretrainEpochs: 1, threads: 1, preset: options.preset, scaling: options.scaling };
  const { "predictions.csv": _, ...files } = await trainFiles(
    await train(graph, { ...quick, epochs: 2, ...options }),
  );
  const path = join(scratchFolder(), "backbone.safetensors");
  await (await pretrain(graph, quick)).save(path);
  return Object.entries({ ...files, backbone: readFileSync(path) }).map(([name, file]) => [
    name,
    Buffer.from(file),
  ]);
}

test("the search finds a value that is stored as text, as a date, as a scale or in a tensor", () => {
  const found = (content, mark) => reveals(Buffer.from(content), mark);
  expect([
    found('{"category":"mark1234567"}', "mark1234567"),
    found('{"knots":[1,30001.358796296296]}', new Date(30_001 * DAY_MS + 31_000_000).toJSON()),
    found(`{"factor":${Math.fround(2 / 123456.7)}}`, 123456.7),
    found([49, 32, 32, 32, ...new Uint8Array(Float32Array.of(12345.67).buffer)], 12345.67),
    found('{"knots":[1,12345]}', 12345.67),
  ]).toEqual([true, true, true, true, false]);
});

// The scalings other than "rank" store each column's mean and range, which this search finds.
test.each([{}, { neighbours: 3 }, { method: "gnn" }])(
  "one person's marked cells are in no output, with %j",
  (options) =>
    fc.assert(
      fc.asyncProperty(fc.constantFrom(...learntFrom), marks, async (person, cells) => {
        const nodes = rows.map((row, at) => (at === person ? { ...row, ...cells } : row));
        const leaks = (await outputsOf(nodes, options)).flatMap(([file, bytes]) =>
          Object.entries(cells).flatMap(([column, mark]) =>
            reveals(bytes, mark) ? `${column} in ${file}` : [],
          ),
        );
        expect(leaks).toEqual([]);
      }),
      { seed: 1, numRuns: 3, endOnFailure: true },
    ),
);
