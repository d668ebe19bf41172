// The references repeat the generator in BigInt arithmetic, which pins every backend to the same draws.
import { Random, tensor } from "../../../src/autograd/index.ts";
import { range, WIDTHS } from "../../support/matrices.ts";

const wrap = (bits) => BigInt.asUintN(64, bits);

function scramble(bits) {
  const first = wrap((bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  const second = wrap((first ^ (first >> 27n)) * 0x94d049bb133111ebn);
  return second ^ (second >> 31n);
}

export const randomBits = (key, position) =>
  scramble(wrap(scramble(BigInt(key)) + (BigInt(position) + 1n) * 0x9e3779b97f4a7c15n));

export const unitInterval = (bits) => Number(wrap(bits) >> 40n) / 2 ** 24;

const KEY = new Random(5).nextKey();

function shuffledPlace(start, count) {
  const side = Math.floor(Math.sqrt(count)) + 1;
  let [row, column] = [Math.floor(start / side), start % side];
  for (const round of range(4)) {
    const step = Number(((randomBits(KEY, round * 2 ** 32 + column) >> 32n) * BigInt(side)) >> 32n);
    [row, column] = [column, (row + step) % side];
  }
  const place = row * side + column;
  return place < count ? place : shuffledPlace(place, count);
}

export const randomCases = WIDTHS.flatMap((count) => {
  const draws = range(count).map((i) => randomBits(KEY, i));
  const order = range(count).map((i) => shuffledPlace(i, count));
  return [
    {
      name: "uniform",
      tolerance: 0,
      run: () => new Random(5).uniform([count], 0.75),
      reference: () => draws.map((bits) => Math.fround((2 * unitInterval(bits) - 1) * 0.75)),
    },
    {
      name: "normal",
      run: () => new Random(5).normal([count], 2),
      reference: () =>
        draws.map(
          (bits) =>
            2 *
            Math.sqrt(-2 * Math.log(1 - unitInterval(bits))) *
            Math.cos(2 * Math.PI * unitInterval(bits << 24n)),
        ),
    },
    {
      name: "dropout",
      inputs: [[count]],
      constant: false,
      run: (x) => new Random(5).dropout(x, 0.25),
      reference: (x) => x.map((value, i) => (unitInterval(draws[i]) < 0.75 ? value / 0.75 : 0)),
    },
    {
      name: "shuffle",
      run: () => tensor(new Random(5).sample(count).picked.toArray()),
      reference: () => order,
    },
    {
      name: "inverse of a shuffle",
      run: () => tensor(new Random(5).sample(count).places.toArray()),
      reference: () => range(count).map((row) => order.indexOf(row)),
    },
  ].map((opCase) => ({ inputs: [], constant: true, ...opCase, name: `${opCase.name} of ${count}` }));
});
