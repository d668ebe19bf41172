// A column's effect, for any network. Turn the reference into the person one column at a time, first in the columns'
// order and then in the reverse. The effect is the mean of the two changes in log-odds that the column's turn makes.
// That is its Shapley value wherever no more than two columns interact at once.
import { PER_CELL } from "../data/index.ts";
import { type EncodedRows, type Explained, logOddsAlone } from "./margins.ts";

/** Writes each row's effects, `stride` apart, and returns its log-odds with no links and no group. */
export type Walk = (rows: EncodedRows, effects: Float32Array, stride: number) => Float32Array;

/** The steps of several people are scored together, up to about this many cells. */
const BATCH_CELLS = 1 << 19;

export function networkWalk(model: Explained, reference: Float32Array, start: number): Walk {
  const width = reference.length;
  const columns = [...model.encoding.columns.keys()];
  const changedIn = (person: Float32Array) =>
    columns.filter((column) => {
      const at = column * PER_CELL;
      return person[at] !== reference[at] || person[at + 1] !== reference[at + 1];
    });

  /** For each changed column, the row that is the person up to there and the reference beyond, and its opposite. */
  function stepsOf(person: Float32Array, changed: readonly number[], steps: Float32Array, first: number) {
    changed.forEach((column, turn) => {
      const [end, forward] = [(column + 1) * PER_CELL, (first + 2 * turn) * width];
      for (let cell = 0; cell < width; cell++) {
        steps[forward + cell] = cell < end ? person[cell] : reference[cell];
        steps[forward + width + cell] = cell < end ? reference[cell] : person[cell];
      }
    });
  }

  const batchRows = Math.max(1, Math.floor(BATCH_CELLS / (2 * columns.length * width)));
  return ({ count, cells }, effects, stride) => {
    const alone = new Float32Array(count).fill(start);
    for (let firstRow = 0; firstRow < count; firstRow += batchRows) {
      let stepCount = 0;
      const people = Array.from({ length: Math.min(batchRows, count - firstRow) }, (_, own) => {
        const row = firstRow + own;
        const person = cells.subarray(row * width, (row + 1) * width);
        const [changed, first] = [changedIn(person), stepCount];
        stepCount += 2 * changed.length;
        return { row, person, changed, first };
      }).filter(({ changed }) => changed.length > 0);
      if (stepCount === 0) continue;

      const steps = new Float32Array(stepCount * width);
      for (const { person, changed, first } of people) stepsOf(person, changed, steps, first);
      const logOdds = logOddsAlone(model, { count: stepCount, cells: steps });
      for (const { row, changed, first } of people) {
        alone[row] = logOdds[first + 2 * changed.length - 2];
        let lead = start - alone[row];
        changed.forEach((column, turn) => {
          const next = logOdds[first + 2 * turn] - logOdds[first + 2 * turn + 1];
          effects[row * stride + column] = (next - lead) / 2;
          lead = next;
        });
      }
    }
    return alone;
  };
}
