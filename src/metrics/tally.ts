// Counts decisions against outcomes, overall and by group.
import { sum } from "../arrays.ts";
import type { ByGroup, Cells, People, Population } from "./population.ts";

/** `count` rows out of `of`. */
export interface Share {
  readonly count: number;
  readonly of: number;
}

/** Held between 0 and 1, which an estimate from groups' probabilities can leave. */
export const rateOf = ({ count, of }: Share) => Math.min(1, Math.max(0, count / of));

/** The counts of one set of rows. Each array has an entry per class. */
export class Tally {
  readonly table: ArrayLike<number>;
  rows = 0;
  labelled = 0;
  /** Rows given each class, whether or not their outcome is known. */
  readonly given: number[];
  readonly actual: number[];
  readonly rightlyGiven: number[];
  readonly wronglyGiven: number[];

  /** `table` has a column per decision, and a row for the unknown outcome and then one per class. */
  constructor(table: ArrayLike<number>, classCount: number) {
    this.table = table;
    const zeros = () => new Array<number>(classCount).fill(0);
    [this.given, this.actual, this.rightlyGiven, this.wronglyGiven] = [zeros(), zeros(), zeros(), zeros()];
    for (let cell = 0; cell < table.length; cell++)
      this.#add(cell % classCount, Math.floor(cell / classCount) - 1, table[cell]);
  }

  #add(prediction: number, label: number, weight: number): void {
    this.rows += weight;
    this.given[prediction] += weight;
    if (label < 0) return;
    this.labelled += weight;
    this.actual[label] += weight;
    (prediction === label ? this.rightlyGiven : this.wronglyGiven)[prediction] += weight;
  }

  get correct(): Share {
    return { count: sum(this.rightlyGiven), of: this.labelled };
  }

  selected(target: number): Share {
    return { count: this.given[target], of: this.rows };
  }

  occurred(target: number): Share {
    return { count: this.actual[target], of: this.labelled };
  }

  truePositives(target: number): Share {
    return { count: this.rightlyGiven[target], of: this.actual[target] };
  }

  falsePositives(target: number): Share {
    return { count: this.wronglyGiven[target], of: this.labelled - this.actual[target] };
  }
}

/** One kind of rate, such as the true positive rate. */
export type RateKind = (tally: Tally) => Share;

/** Decisions, and what is known of the rows that they were made for. A negative code means unknown. */
export interface Decisions extends People {
  readonly predictions: Int32Array;
  readonly labels: Int32Array;
  readonly classCount: number;
  /** The class that is good for the person. */
  readonly favourable: number;
  /** For the reasons that name a group. */
  readonly groupNames?: readonly string[];
  /** The column that holds the groups, such as "sex". Intersections need none: their names say it. */
  readonly attribute?: string;
  /** Groups with a smaller share of the rows that have one are left out of every comparison. */
  readonly minGroupShare?: number;
}

export interface Tallies extends ByGroup<Tally> {
  /** Of rows, whatever they weigh. */
  readonly heads: ByGroup<Tally>;
  /** Of squared weights. */
  readonly squares: ByGroup<Tally>;
  /** Of the products of two groups' weights, where groups are estimated. */
  readonly products?: (one: number, other: number) => Tally;
}

/** Each row's cell in the table of a `Tally`. */
function confusionCells({ predictions, labels, classCount }: Decisions): Cells {
  const ofRow = new Int32Array(predictions.length);
  for (let row = 0; row < ofRow.length; row++)
    ofRow[row] = (labels[row] < 0 ? 0 : labels[row] + 1) * classCount + predictions[row];
  return { ofRow, count: (classCount + 1) * classCount };
}

export function tallyDecisions(decisions: Decisions, population: Population): Tallies {
  const cells = confusionCells(decisions);
  const tallyOf = (table: Float64Array) => new Tally(table, decisions.classCount);
  const tallied = ({ overall, byGroup }: ByGroup<Float64Array>) => ({
    overall: tallyOf(overall),
    byGroup: byGroup.map(tallyOf),
  });
  const totals = tallied(population.totals(cells));
  if (population.isPlain) return { ...totals, heads: totals, squares: totals };

  const { products } = population;
  const known = new Map<string, Tally>();
  return {
    ...totals,
    heads: tallied(population.heads(cells)),
    squares: tallied(population.squares(cells)),
    products:
      products &&
      ((one, other) => {
        const pair = String(one < other ? [one, other] : [other, one]);
        const tally = known.get(pair) ?? tallyOf(products(cells, one, other));
        known.set(pair, tally);
        return tally;
      }),
  };
}

/** Kish's: how many rows of equal weight would tell as much, from Σ weight and Σ weight². */
export const effectiveSize = (total: number, squares: number) => (total > 0 ? total * (total / squares) : 0);
