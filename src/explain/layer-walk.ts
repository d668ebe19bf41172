// The walk of walk.ts, for a network of one hidden layer. A step moves the layer's sums by one column's part of them,
// so a person costs as much as a few scores, however many columns there are.
import { PER_CELL } from "../data/index.ts";
import type { HiddenLayer } from "../training/index.ts";
import type { Explained } from "./margins.ts";
import type { Walk } from "./walk.ts";

/** For each other class, the weights and the bias that give the favourable one's lead over it. */
function leadsOf({ output, sums }: HiddenLayer, { scorer, classCount, favourable }: Explained) {
  const shift = scorer.priorShift.toArray();
  return [...shift.keys()]
    .filter((rival) => rival !== favourable)
    .map((rival) => ({
      bias: shift[favourable] - shift[rival],
      weights: Float64Array.from(
        sums,
        (_, unit) => output[unit * classCount + favourable] - output[unit * classCount + rival],
      ),
    }));
}

/** Σ weight × activation, over a layer's units. */
function weighed(sums: Float64Array, weights: Float64Array, rectified: number): number {
  let total = 0;
  for (let unit = 0; unit < sums.length; unit++) {
    const own = sums[unit];
    // (x + |x|) / 2 is relu(x), with no branch to guess wrong.
    total += weights[unit] * (unit < rectified ? (own + Math.abs(own)) / 2 : own);
  }
  return total;
}

export function layerWalk(model: Explained, reference: Float32Array, layer: HiddenLayer): Walk {
  const { table, starts, rectified } = layer;
  const [width, columnCount] = [layer.sums.length, starts.length - 1];
  const leads = leadsOf(layer, model);
  const base = Float64Array.from(layer.sums);
  /** What each column adds to the sums beyond what the reference's does, and then the walks' two places. */
  const moves = new Float64Array(columnCount * width);
  const [forward, backward] = [new Float64Array(width), new Float64Array(width)];
  const changed = new Int32Array(columnCount);

  function logOddsAt(sums: Float64Array): number {
    let least = Infinity;
    for (let rival = 0; rival < leads.length; rival++)
      least = Math.min(least, leads[rival].bias + weighed(sums, leads[rival].weights, rectified));
    return least;
  }

  /** The reference lies on a knot or a category, so it reads one row of the table. */
  function noteMove(column: number, position: number): void {
    const knot = Math.floor(position);
    const share = position - knot;
    const low = (starts[column] + knot) * width;
    const high = share > 0 ? low + width : low;
    const usual = (starts[column] + reference[column * PER_CELL + 1]) * width;
    for (let unit = 0, at = column * width; unit < width; unit++, at++) {
      const move = table[low + unit] + share * (table[high + unit] - table[low + unit]) - table[usual + unit];
      moves[at] = move;
      backward[unit] += move;
    }
  }

  function step(column: number): number {
    for (let unit = 0, at = column * width; unit < width; unit++, at++) {
      forward[unit] += moves[at];
      backward[unit] -= moves[at];
    }
    return logOddsAt(forward) - logOddsAt(backward);
  }

  const start = logOddsAt(base);
  return ({ count, cells }, effects, stride) => {
    const alone = new Float32Array(count);
    for (let row = 0; row < count; row++) {
      forward.set(base);
      backward.set(base);
      let turns = 0;
      for (let column = 0; column < columnCount; column++) {
        const position = cells[(row * columnCount + column) * PER_CELL + 1];
        if (position === reference[column * PER_CELL + 1]) continue;
        changed[turns++] = column;
        noteMove(column, position);
      }
      const end = logOddsAt(backward);
      for (let turn = 0, lead = start - end; turn < turns; turn++) {
        const next = step(changed[turn]);
        effects[row * stride + changed[turn]] = (next - lead) / 2;
        lead = next;
      }
      alone[row] = end;
    }
    return alone;
  };
}
