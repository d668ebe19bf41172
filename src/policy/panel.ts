// The held-out rows on which models are judged, all at one operating point.

import { mean, sum } from "../arrays.ts";
import { type Decisions, evaluate, type Metrics, MIN_GROUP_SIZE, type People } from "../metrics/index.ts";
import { cutOf, decisionsAt, marginsOf, probabilitiesOf, shareFrom } from "./cut.ts";
import { type Gaps, isSameShare, type OperatingPoint } from "./options.ts";
import { type GapKind, gapsOf, type Rates } from "./rates.ts";

/** A division into groups: for each, a weight per row, such that Σ weight × value is its mean. `importance` weighs rows first. */
export type Partition = (importance: Float32Array) => (Float32Array | undefined)[];

export interface PanelRows extends Pick<Decisions, "labels" | "classCount" | "favourable"> {
  /** Which nodes they are. */
  readonly nodes: Int32Array;
  /** For the metrics that are reported. */
  readonly people: People;
  /** What the limits bind. */
  readonly partitions: readonly Partition[];
  readonly point: OperatingPoint;
  /** Whether to follow the odds gap, which takes most time. */
  readonly withOdds: boolean;
}

/** The rates of some decisions, among the people that `counts` picks by their outcome. */
export interface Comparison {
  readonly kind: GapKind;
  readonly counts: (outcome: number) => boolean;
  readonly targets: readonly number[];
  readonly partition: Partition;
  /** The groups with enough rows, and their averaging weights. */
  readonly groups: readonly number[];
  readonly averages: readonly Float32Array[];
  readonly sizes: readonly number[];
}

export interface Reading {
  readonly cut: number;
  /** Of approvals. */
  readonly share: number;
  readonly balancedAccuracy: number;
  /** Balanced accuracy over chance. */
  readonly skill: number;
  /** For each comparison, and each of its targets. */
  readonly rates: readonly Rates[];
  readonly gaps: Gaps;
}

function effectiveSize(average: Float32Array): number {
  let squares = 0;
  for (let row = 0; row < average.length; row++) squares += average[row] * average[row];
  return 1 / squares;
}

/** Σ weight, for each class. */
function totalsBy(classes: Int32Array, classCount: number, weights: Float32Array): Float64Array {
  const totals = new Float64Array(classCount);
  for (let row = 0; row < classes.length; row++) totals[classes[row]] += weights[row];
  return totals;
}

/** The same, of the rows that were given their own class. */
function rightTotals(decisions: Int32Array, labels: Int32Array, classCount: number, weights: Float32Array) {
  const totals = new Float64Array(classCount);
  for (let row = 0; row < labels.length; row++)
    totals[labels[row]] += weights[row] * +(decisions[row] === labels[row]);
  return totals;
}

function countedWeights(weights: Float32Array, labels: Int32Array, counted: Uint8Array): Float32Array {
  const kept = new Float32Array(weights.length);
  for (let row = 0; row < kept.length; row++) kept[row] = weights[row] * counted[labels[row]];
  return kept;
}

export class Panel {
  readonly rows: PanelRows;
  readonly #weights: Float32Array;
  /** The weight of each class. */
  readonly #actual: Float64Array;
  #comparisons: readonly Comparison[] | undefined;

  constructor(rows: PanelRows) {
    const { labels, classCount, people } = rows;
    this.rows = rows;
    this.#weights = people.weights ?? new Float32Array(labels.length).fill(1);
    this.#actual = totalsBy(labels, classCount, this.#weights);
  }

  get comparisons(): readonly Comparison[] {
    this.#comparisons ??= this.#allComparisons();
    return this.#comparisons;
  }

  #allComparisons(): Comparison[] {
    const { classCount, favourable, partitions, withOdds } = this.rows;
    // Of two classes each mirrors the other, so one is enough.
    const classes = classCount === 2 ? [favourable] : Array.from({ length: classCount }, (_, label) => label);
    const among = (kind: GapKind, target: number, isSame: boolean) => ({
      kind,
      targets: [target],
      counts: (outcome: number) => (outcome === target) === isSame,
    });
    const wanted = [
      { kind: "parity" as const, targets: classes, counts: () => true },
      among("opportunity", favourable, true),
      ...(withOdds ? classes.map((target) => among("odds", target, false)) : []),
      ...(withOdds
        ? classes.filter((target) => target !== favourable).map((target) => among("odds", target, true))
        : []),
    ];
    return partitions.flatMap((partition) => wanted.flatMap((each) => this.#compare(each, partition)));
  }

  /** The margin from which a row is approved. `point` is the panel's own, unless given. */
  cut(logits: Float32Array, point = this.rows.point): number {
    const { classCount, favourable, people } = this.rows;
    return cutOf(point, marginsOf(logits, classCount, favourable), favourable, people.weights);
  }

  shareAt(cut: number, logits: Float32Array): number {
    const { classCount, favourable, people } = this.rows;
    return shareFrom(cut, marginsOf(logits, classCount, favourable), people.weights);
  }

  /** This panel, or one at the nearest share that these logits can give, where their ties keep its own out of reach. */
  withinReachOf(logits: Float32Array): Panel {
    const { point, labels } = this.rows;
    if (!("share" in point)) return this;
    const share = this.shareAt(this.cut(logits), logits);
    const isKept = share === 0 || share === 1 || isSameShare(share, point.share, labels.length);
    return isKept ? this : new Panel({ ...this.rows, point: { share } });
  }

  read(logits: Float32Array, point = this.rows.point): Reading {
    const { labels, classCount, favourable } = this.rows;
    const cut = this.cut(logits, point);
    const decisions = decisionsAt(cut, logits, classCount, favourable);
    const given = totalsBy(decisions, classCount, this.#weights);
    const actual = this.#actual;
    const right = rightTotals(decisions, labels, classCount, this.#weights);
    const recalls = [...actual.keys()]
      .filter((label) => actual[label] > 0)
      .map((label) => right[label] / actual[label]);
    const balancedAccuracy = mean(recalls);
    const rates = this.comparisons.flatMap((comparison) => this.#ratesOf(comparison, decisions));
    const share = given[favourable] / sum([...given]);
    return {
      cut,
      share,
      balancedAccuracy,
      skill: balancedAccuracy - 1 / recalls.length,
      rates,
      gaps: gapsOf(rates),
    };
  }

  /** Its gaps are those among the rows whose group is known or given. */
  metrics(logits: Float32Array, cut: number): Metrics {
    const { labels, classCount, favourable, people } = this.rows;
    const predictions = decisionsAt(cut, logits, classCount, favourable);
    const probabilities = probabilitiesOf(logits, classCount);
    return evaluate({ ...people, probabilities, predictions, labels, classCount, favourable });
  }

  #compare(wanted: Pick<Comparison, "kind" | "targets" | "counts">, partition: Partition): Comparison[] {
    const { labels, classCount } = this.rows;
    const counted = Uint8Array.from({ length: classCount }, (_, outcome) => +wanted.counts(outcome));
    const all = partition(countedWeights(this.#weights, labels, counted));
    const kept = all
      .flatMap((average, group) => (average ? { group, average, size: effectiveSize(average) } : []))
      .filter(({ size }) => Math.round(size) >= MIN_GROUP_SIZE);
    if (kept.length < 2) return [];
    const groups = kept.map(({ group }) => group);
    return [
      {
        ...wanted,
        partition,
        groups,
        averages: kept.map(({ average }) => average),
        sizes: kept.map(({ size }) => size),
      },
    ];
  }

  #ratesOf({ kind, targets, averages, sizes }: Comparison, decisions: Int32Array): Rates[] {
    const { classCount, favourable } = this.rows;
    const byGroup = averages.map((average) => totalsBy(decisions, classCount, average));
    return targets.map((target) => ({
      kind,
      isApproval: kind === "parity" && target === favourable,
      values: byGroup.map((rates) => rates[target]),
      sizes,
    }));
  }
}
