// The reference sorts every point by its distance. Coarse coordinates make many exact ties.
import { nearest, pointPanels, tensor } from "../../../src/autograd/index.ts";
import { randomValues, range, toRows, total, WIDTHS } from "../../support/matrices.ts";

const SEARCHES = [
  ...WIDTHS.map((width) => ({ queries: 39, points: 150, width, k: 5 })),
  { queries: 1, points: 64, width: 3, k: 1 },
  { queries: 5, points: 3, width: 2, k: 6 },
];

export const nearestCases = SEARCHES.flatMap(({ queries, points, width, k }) => {
  const coarse = (rows, seed) => randomValues(rows * width, seed, -2, 2).map(Math.round);
  const [asked, stored] = [coarse(queries, 1), coarse(points, 2)];
  const search = () =>
    nearest(
      tensor(asked, [queries, width]),
      pointPanels(Float32Array.from(stored), width, range(points)),
      points,
      k,
    );
  const closest = () =>
    toRows(asked, width).map((query) =>
      toRows(stored, width)
        .map((point, position) => ({ position, distance: total(point.map((x, i) => (x - query[i]) ** 2)) }))
        .sort((a, b) => a.distance - b.distance)
        .slice(0, k),
    );
  return [
    {
      name: "positions",
      run: () => tensor(search().positions.toArray()),
      reference: () => closest().flatMap((found) => range(k).map((i) => found[i]?.position ?? -1)),
    },
    {
      name: "distances",
      run: () => tensor(search().distances.toArray().filter(Number.isFinite)),
      reference: () => closest().flatMap((found) => found.map(({ distance }) => distance)),
    },
  ].map((opCase) => ({
    ...opCase,
    name: `${opCase.name} of the ${k} nearest of ${points} points of width ${width}`,
    inputs: [],
    tolerance: 0,
    constant: true,
  }));
});
