// Counts decisions against outcomes, overall and by group. Every metric but AUC is a function of these counts.

/** `count` rows out of `of`. */
export interface Share {
  readonly count: number;
  readonly of: number;
}

export const rateOf = ({ count, of }: Share) => count / of;

/** The counts of one set of rows. Each array has an entry per class. */
export class Tally {
  rows = 0;
  labelled = 0;
  /** Rows given each class, whether or not their outcome is known. */
  readonly given: Float64Array;
  readonly actual: Float64Array;
  readonly rightlyGiven: Float64Array;
  readonly wronglyGiven: Float64Array;

  constructor(classCount: number) {
    this.given = new Float64Array(classCount);
    this.actual = new Float64Array(classCount);
    this.rightlyGiven = new Float64Array(classCount);
    this.wronglyGiven = new Float64Array(classCount);
  }

  add(prediction: number, label: number, weight = 1): void {
    this.rows += weight;
    this.given[prediction] += weight;
    if (label < 0) return;
    this.labelled += weight;
    this.actual[label] += weight;
    (prediction === label ? this.rightlyGiven : this.wronglyGiven)[prediction] += weight;
  }

  get correct(): Share {
    return { count: this.rightlyGiven.reduce((sum, count) => sum + count, 0), of: this.labelled };
  }

  selected(target: number): Share {
    return { count: this.given[target], of: this.rows };
  }

  truePositives(target: number): Share {
    return { count: this.rightlyGiven[target], of: this.actual[target] };
  }

  falsePositives(target: number): Share {
    return { count: this.wronglyGiven[target], of: this.labelled - this.actual[target] };
  }
}

/** Decisions, and what is known of the rows that they were made for. A negative code means unknown. */
export interface Decisions {
  readonly predictions: Int32Array;
  readonly labels: Int32Array;
  readonly groups?: Int32Array;
  readonly classCount: number;
  readonly groupCount: number;
  /** The class that is good for the person. */
  readonly favourable: number;
  /** For the reasons that name a group. */
  readonly groupNames?: readonly string[];
}

export interface Tallies {
  readonly overall: Tally;
  readonly byGroup: readonly Tally[];
}

export function tallyDecisions({ predictions, labels, groups, classCount, groupCount }: Decisions): Tallies {
  const overall = new Tally(classCount);
  const byGroup = Array.from({ length: groupCount }, () => new Tally(classCount));
  for (let row = 0; row < predictions.length; row++) {
    overall.add(predictions[row], labels[row]);
    if (groups && groups[row] >= 0) byGroup[groups[row]].add(predictions[row], labels[row]);
  }
  return { overall, byGroup };
}
