// How well the columns tell two groups apart, each alone and all together. Half the rows teach, and the others judge.
import { PER_CELL } from "../data/index.ts";

/** A number's knots are taken in at most this many runs, so that each has rows enough. */
const MOST_RUNS = 16;
const PASSES = 3;
const LEARNING_RATE = 0.15;
/** The joint score is ranked in this many steps. */
const STEPS = 256;

/** The area under the ROC curve, where the rows of a cell share its score. `counts` is [cells, 2 groups]. */
function aucOfCells(scores: Float64Array, counts: Float64Array): number {
  const order = [...scores.keys()].sort((a, b) => scores[a] - scores[b]);
  let [below, above, wins] = [0, 0, 0];
  for (const cell of order) {
    wins += counts[2 * cell + 1] * (below + counts[2 * cell] / 2);
    below += counts[2 * cell];
    above += counts[2 * cell + 1];
  }
  return wins / (below * above);
}

export interface Revealed {
  /** By column. */
  readonly alone: number[];
  readonly together: number;
}

interface Column {
  readonly positions: number;
  readonly isOrdered: boolean;
}

/** `sides` holds each group's encoded rows, equally many. AUCs are at least 0.5, which is chance. */
export function revealed(columns: readonly Column[], sides: readonly Float32Array[]): Revealed {
  const width = columns.length;
  const rowCount = (2 * sides[0].length) / (width * PER_CELL || 1);
  // Rows go by turns from the two groups, and pairs of them by turns to teaching and to judging.
  const teaches = (row: number) => row % 4 < 2;
  const slots = new Int32Array(rowCount * width);
  let slotCount = 0;

  const alone = columns.map(({ positions, isOrdered }, column) => {
    const run = isOrdered ? Math.ceil(positions / MOST_RUNS) : 1;
    const size = Math.ceil(positions / run) + 1;
    const [taught, judged] = [new Float64Array(2 * size), new Float64Array(2 * size)];
    for (let row = 0; row < rowCount; row++) {
      const position = Math.round(sides[row % 2][((row >> 1) * width + column) * PER_CELL + 1]);
      const cell = position === positions - 1 ? size - 1 : Math.ceil(position / run);
      slots[row * width + column] = slotCount + cell;
      (teaches(row) ? taught : judged)[2 * cell + (row % 2)]++;
    }
    slotCount += size;
    const odds = new Float64Array(size).map((_, cell) => (taught[2 * cell + 1] + 1) / (taught[2 * cell] + 1));
    return Math.max(0.5, aucOfCells(odds, judged));
  });

  // A logistic regression on the cells, by AdaGrad.
  const [weights, squares] = [new Float64Array(slotCount), new Float64Array(slotCount).fill(1)];
  const chanceOf = (row: number) => {
    let logit = 0;
    for (let at = row * width; at < (row + 1) * width; at++) logit += weights[slots[at]];
    return 1 / (1 + Math.exp(-logit));
  };
  for (let turn = 0; turn < PASSES * rowCount; turn++) {
    const row = turn % rowCount;
    if (!teaches(row)) continue;
    const error = (row % 2) - chanceOf(row);
    for (let at = row * width; at < (row + 1) * width; at++) {
      squares[slots[at]] += error * error;
      weights[slots[at]] += (LEARNING_RATE * error) / Math.sqrt(squares[slots[at]]);
    }
  }
  const judged = new Float64Array(2 * (STEPS + 1));
  for (let row = 0; row < rowCount; row++) {
    if (!teaches(row)) judged[2 * Math.floor(STEPS * chanceOf(row)) + (row % 2)]++;
  }
  const steps = new Float64Array(STEPS + 1).map((_, step) => step);
  return { alone, together: Math.max(0.5, aucOfCells(steps, judged) || 0, ...alone) };
}
