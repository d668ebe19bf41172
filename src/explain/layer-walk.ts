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
  let twice = 0;
  let linear = 0;
  // x + |x| is twice relu(x), with no branch to guess wrong.
  for (let unit = 0; unit < rectified; unit++) twice += weights[unit] * (sums[unit] + Math.abs(sums[unit]));
  for (let unit = rectified; unit < sums.length; unit++) linear += weights[unit] * sums[unit];
  return twice / 2 + linear;
}

/** The sums of the walk from the reference, and of the walk from the person. */
interface Places {
  readonly forward: Float64Array;
  readonly backward: Float64Array;
  /** What each column adds to the sums beyond what the reference's does. */
  readonly moves: Float64Array;
}

/** Reads the table between row `low` and the next, less the row `typical`. */
function noteMove(
  places: Places,
  column: number,
  table: Float32Array,
  low: number,
  share: number,
  typical: number,
) {
  const { backward, moves } = places;
  const width = backward.length;
  const next = share > 0 ? width : 0;
  for (let unit = 0, at = column * width, own = low * width, other = typical * width; unit < width; unit++) {
    const lower = table[own + unit];
    const move = lower + share * (table[own + next + unit] - lower) - table[other + unit];
    moves[at + unit] = move;
    backward[unit] += move;
  }
}

function step({ forward, backward, moves }: Places, column: number): void {
  for (let unit = 0, at = column * forward.length; unit < forward.length; unit++, at++) {
    const move = moves[at];
    forward[unit] += move;
    backward[unit] -= move;
  }
}

export function layerWalk(model: Explained, reference: Float32Array, layer: HiddenLayer): Walk {
  const { table, starts, rectified } = layer;
  const [width, columnCount] = [layer.sums.length, starts.length - 1];
  const leads = leadsOf(layer, model);
  const base = Float64Array.from(layer.sums);
  const [forward, backward] = [new Float64Array(width), new Float64Array(width)];
  const places = { forward, backward, moves: new Float64Array(columnCount * width) };
  const changed = new Int32Array(columnCount);

  function logOddsAt(sums: Float64Array): number {
    let least = Infinity;
    for (let rival = 0; rival < leads.length; rival++)
      least = Math.min(least, leads[rival].bias + weighed(sums, leads[rival].weights, rectified));
    return least;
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
        // The reference lies on a knot or a category, so it reads one row of the table.
        const typical = reference[column * PER_CELL + 1];
        if (position === typical) continue;
        changed[turns++] = column;
        const knot = position | 0;
        noteMove(
          places,
          column,
          table,
          starts[column] + knot,
          position - knot,
          starts[column] + (typical | 0),
        );
      }
      const end = logOddsAt(backward);
      for (let turn = 0, lead = start - end; turn < turns; turn++) {
        step(places, changed[turn]);
        const next = logOddsAt(forward) - logOddsAt(backward);
        effects[row * stride + changed[turn]] = (next - lead) / 2;
        lead = next;
      }
      alone[row] = end;
    }
    return alone;
  };
}
