// The table branch's short cuts, anchors and usual values, against the plain sum of each cell's terms.
import { expect, test } from "vitest";
import { everyRow } from "../../src/arrays.ts";
import { identity, scope } from "../../src/autograd/index.ts";
import { createGraph, fitEncoding } from "../../src/data/index.ts";
import { Basis } from "../../src/fprompt/table/basis.ts";
import { positionsOf, usualPosition } from "../../src/fprompt/table/positions.ts";
import { uploadGraph } from "../../src/training/index.ts";
import { changed, people, ROLES } from "./support.ts";

const nodes = changed(people(1200), ({ a, b, z, p }, row) => ({
  b: row % 4 ? 0 : b,
  z: row % 3 ? null : z,
  p: +(p > 1),
  town: row % 5 ? "Ely" : ["Rye", "Wem"][+(a > 0)],
}));
const graph = await createGraph({ nodes, ...ROLES });

/** For each row, the values of its terms. */
const termsUnder = (encoding) =>
  scope(() => {
    const basis = new Basis(encoding);
    const positions = positionsOf(uploadGraph(graph, encoding), everyRow(nodes.length));
    return basis.read(basis.tableOf(identity(basis.terms.length)), positions).toArray();
  });

test("a column's usual value may be a number, a blank or a category", () => {
  const { columns } = fitEncoding(graph);
  const withUsual = columns.filter((column) => usualPosition(column) !== undefined);
  expect(withUsual.map(({ name }) => name)).toEqual(["b", "p", "town", "z"]);
});

test("numbers give the terms that they give with no short cut", () => {
  // A column with a direction takes none.
  const plain = termsUnder(fitEncoding(graph, { directed: ["a", "b", "p", "z"] }));
  const errors = termsUnder(fitEncoding(graph)).map((value, at) => Math.abs(value - plain[at]));
  expect(errors.length).toBe(plain.length);
  expect(errors.reduce((most, error) => Math.max(most, error))).toBeLessThan(1e-5);
});

test("a category is one term, the usual one too", () => {
  const encoding = fitEncoding(graph);
  const columns = encoding.columns.filter(({ name }) => name === "town");
  const towns = columns[0].indicators.map(({ category }) => category);
  const expected = nodes.flatMap(({ town }) => towns.map((other) => +(other === town)));
  expect([...termsUnder({ ...encoding, columns })]).toEqual(expected);
});
