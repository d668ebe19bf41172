// The population stability index: Σ (now − before) × ln(now / before), over the shares of about ten bins.
import { sum } from "../arrays.ts";
import { FEWEST_PEOPLE, type Histograms } from "../data/index.ts";
import { quoted } from "../wording.ts";

/** By the usual rule, an index over 0.1 deserves a look, and one over 0.25 is a shift. */
export const NOTABLE_INDEX = 0.1;
export const SHIFTED_INDEX = 0.25;

export interface Stability {
  readonly psi: number;
  /** Shares of the rows, in training and now. */
  readonly bins: readonly { readonly name: string; readonly before: number; readonly now: number }[];
}

/** Cells of a histogram that count as one. */
interface Bin {
  readonly name: string;
  readonly cells: readonly number[];
}

const BIN_SHARE = 0.1;
/** Rarer categories share a bin. */
const CATEGORY_SHARE = 0.02;

function stabilityOf({ before, now }: Histograms, bins: readonly Bin[]): Stability {
  const [then, present] = [sum(before) || 1, sum(now)];
  const counted = bins
    .map(({ name, cells }) => ({
      name,
      before: sum(cells.map((cell) => before[cell])),
      now: sum(cells.map((cell) => now[cell])),
    }))
    .filter((bin) => bin.before + bin.now > 0);
  // A stored 0 stands for any count under FEWEST_PEOPLE, and an empty bin has no logarithm.
  const terms = counted.map((bin) => {
    const is = bin.now > 0 ? bin.now / present : Math.min(0.5 / present, bin.before / then);
    const was = bin.before > 0 ? bin.before / then : Math.min(FEWEST_PEOPLE / 2 / then, is);
    return (is - was) * Math.log(is / was);
  });
  return {
    psi: sum(terms),
    bins: counted.map((bin) => ({ name: bin.name, before: bin.before / then, now: bin.now / present })),
  };
}

/** The cells are those of `Bins.counts`. What lies beyond the outer knots, and a value that many share, stand alone. */
export function numberStability(
  histograms: Histograms,
  knots: readonly number[],
  written: (knot: number) => string,
): Stability {
  const { before } = histograms;
  const [last, full] = [2 * knots.length, BIN_SHARE * sum(before)];
  const runs: number[][] = [];
  for (let cell = 0, rows = 0; cell <= last; cell++) {
    if (cell <= 1 || cell === last || rows >= full || before[cell] >= full) {
      runs.push([]);
      rows = 0;
    }
    runs[runs.length - 1].push(cell);
    rows += before[cell];
  }
  const nameOf = (first: number, end: number) => {
    if (last === 0) return "any value";
    if (first === 0) return `under ${written(knots[0])}`;
    const [low, high] = [written(knots[(first - 1) >> 1]), written(knots[Math.min(end, last - 1) >> 1])];
    if (first === last) return `over ${low}`;
    return first === end && first % 2 === 1
      ? low
      : `${first % 2 === 0 ? "over " : ""}${low} to ${end % 2 === 0 ? "under " : ""}${high}`;
  };
  const bins = runs.map((cells) => ({ name: nameOf(cells[0], cells[cells.length - 1]), cells }));
  return stabilityOf(histograms, [...bins, { name: "blank", cells: [last + 1] }]);
}

export function categoryStability(histograms: Histograms, categories: readonly string[]): Stability {
  const { before } = histograms;
  const least = CATEGORY_SHARE * sum(before);
  const cells = [...categories.keys()].sort((a, b) => before[b] - before[a]);
  return stabilityOf(histograms, [
    ...cells
      .filter((cell) => before[cell] >= least)
      .map((cell) => ({ name: quoted(categories[cell]), cells: [cell] })),
    { name: "rare values", cells: cells.filter((cell) => before[cell] < least) },
    { name: "blank or unseen", cells: [categories.length] },
  ]);
}
