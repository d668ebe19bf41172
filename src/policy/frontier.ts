// The frontier between skill and gaps: which way to push a model next, and which of its points to keep.

import { mean, sum } from "../arrays.ts";
import { choose } from "./choice.ts";
import { excessOf, hasLimits, type Limits, type OperatingPoint } from "./options.ts";
import type { Panel, Reading } from "./panel.ts";
import { errorsOf, expectedLargest, gapsOf, Pool, type Rates, spreadErrorOf, spreadOf } from "./rates.ts";

/** A model on the way. Between two of them lie others, whose weights and logits are blends of theirs. */
export interface Stop<Weights> {
  readonly weights: Weights;
  readonly logits: Float32Array;
}

export interface Point<Weights> {
  readonly weights: Weights;
  readonly reading: Reading;
}

/** A multiplier's first step, and then its growth. */
const FIRST_STEP = 0.015;
const GROWTH = 0.25;
/** A group that is within bounds is let go of at this pace. */
const RELEASE = 0.8;
/** The push aims inside a limit, so that the way crosses it. */
const OVERSHOOT = 0.6;
/** No rate moves further than this between two points, so that none jumps over a limit. */
const LONGEST_MOVE = 0.015;
const MOST_PIECES = 4;
const BISECTIONS = 5;

const MOST_STOPS = 60;
/** With no limit stated, a model must keep this share of the unmitigated skill. */
export const KEPT_SKILL = 0.9;
/** In skill, where two models' gaps differ by less than their noise. */
const WORTH_OF_GAPS = 0.7;
/** The way ends where this share of the skill is left: of the unmitigated model's, or of the first that was near enough. */
const LAST_SKILL = 0.2;
const LAST_SKILL_ONCE_NEAR = 0.85;
/** With no limit stated, it ends after so many stops without a smaller gap. */
const PATIENCE = 6;

export class Frontier<Weights> {
  readonly points: Point<Weights>[] = [];
  /** For each of a reading's rates, and each group: what a unit of that rate adds to the loss. */
  readonly multipliers: number[][];
  readonly #panel: Panel;
  readonly #limits: Limits;
  readonly #point: OperatingPoint;
  readonly #blend: (from: Weights, to: Weights, share: number) => Weights;
  readonly #pools: Pool[];
  #last: Stop<Weights>;
  #stops = 0;
  #best = { gaps: Infinity, stop: 0 };

  /** Every point approves the share that the `unmitigated` model does. */
  constructor(
    panel: Panel,
    limits: Limits,
    unmitigated: Stop<Weights>,
    blend: (from: Weights, to: Weights, share: number) => Weights,
  ) {
    const reading = panel.read(unmitigated.logits);
    const { point } = panel.rows;
    this.#panel = panel;
    this.#limits = limits;
    this.#point = "share" in point ? point : { share: reading.share };
    this.#blend = blend;
    this.#pools = reading.rates.map(() => new Pool());
    this.#last = unmitigated;
    this.multipliers = reading.rates.map(({ values }) => values.map(() => 0));
    this.#keep({ weights: unmitigated.weights, reading });
  }

  get latest(): Reading {
    return this.points[this.points.length - 1].reading;
  }

  /** Adds the next model, and those on the way to it that matter. */
  add(stop: Stop<Weights>): void {
    const [from, before] = [this.#last, this.latest];
    const at = (share: number): Point<Weights> => ({
      weights: this.#blend(from.weights, stop.weights, share),
      reading: this.#panel.read(between(from.logits, stop.logits, share), this.#point),
    });
    const end = at(1);
    const moves = end.reading.rates.flatMap(({ values }, which) =>
      values.map((value, group) => Math.abs(value - before.rates[which].values[group])),
    );
    const pieces = Math.min(MOST_PIECES, Math.ceil(Math.max(...moves) / LONGEST_MOVE) || 1);
    for (let piece = 1; piece <= pieces; piece++) {
      const point = piece === pieces ? end : at(piece / pieces);
      const isFirstEnough = this.#isEnough(point.reading) && !this.#hasEnough();
      if (isFirstEnough) this.#keep(this.#landing(at, (piece - 1) / pieces, piece / pieces, point));
      else this.#keep(point);
    }
    this.#last = stop;
    this.#stops++;
  }

  /** Moves the multipliers by the latest reading, and returns whether to go on. */
  steer(): boolean {
    const { latest } = this;
    const pooled = this.#pooled(latest);
    const gaps = this.#gapSum(latest);
    if (gaps < this.#best.gaps) this.#best = { gaps, stop: this.#stops };
    if (pooled.length === 0 || this.#stops === MOST_STOPS || this.#isOver()) return false;

    const isOpen = hasLimits(this.#limits) && !this.#hasEnough();
    // Where the pool hides a pair that is past a limit, the groups are pushed one by one.
    const byGroup = isOpen && this.#pooledExcess(latest) === 0;
    const strays = (byGroup ? latest.rates : pooled).map((rates, which) => {
      const width = this.#widthOf(rates, byGroup ? 0 : this.#marginOf(rates, which));
      return straysOf(rates, width === undefined ? 1 : isOpen ? OVERSHOOT * width : 0);
    });
    const farthest = Math.max(...strays.flat().map(Math.abs));
    if (farthest === 0) return false;
    this.multipliers.forEach((own, which) => {
      const shares = this.#pools[which].sharesOf(latest.rates[which]);
      const step = FIRST_STEP + GROWTH * Math.max(...own.map(Math.abs));
      strays[which].forEach((stray, group) => {
        if (stray === 0) own[group] *= RELEASE;
        else own[group] += (step * (byGroup ? 1 : shares[group]) * stray) / farthest;
      });
    });
    return true;
  }

  /** The position of the point to keep. */
  choose(): number {
    const readings = this.points.map(({ reading }) => reading);
    const [unmitigated] = readings;
    if (hasLimits(this.#limits)) {
      if (excessOf(unmitigated.gaps, this.#limits) === 0) return 0;
      const standings = readings.map((reading) => ({
        skill: reading.skill,
        excess: +(excessOf(reading.gaps, this.#limits) > 0),
        merit: -this.#pooledExcess(reading),
      }));
      return choose(standings);
    }
    const leastSkill = KEPT_SKILL * unmitigated.skill;
    const skilled = readings.filter(({ skill }) => skill >= leastSkill);
    const smallest = Math.min(...skilled.map((reading) => this.#gapSum(reading)));
    const noise = Math.max(0, ...this.#pooled(unmitigated).map(spreadErrorOf));
    // Gaps within noise of the smallest may be no larger in truth, so among those, skill counts too.
    const standings = readings.map((reading) => ({
      skill: reading.skill,
      excess: Math.max(0, this.#gapSum(reading) - smallest - noise),
      merit: reading.skill - WORTH_OF_GAPS * Math.hypot(...this.#gaps(reading)),
    }));
    return choose(standings, { leastSkill });
  }

  #keep(point: Point<Weights>): void {
    this.points.push(point);
    for (const [which, pool] of this.#pools.entries()) pool.see(point.reading.rates[which]);
  }

  /** The first blend that is enough, between one that is not and one that is. */
  #landing(at: (share: number) => Point<Weights>, short: number, far: number, found: Point<Weights>) {
    let [low, high, landing] = [short, far, found];
    for (let round = 0; round < BISECTIONS; round++) {
      const middle = (low + high) / 2;
      const point = at(middle);
      if (this.#isEnough(point.reading)) [high, landing] = [middle, point];
      else low = middle;
    }
    return landing;
  }

  #pooled({ rates }: Reading): Rates[] {
    return rates.map((own, which) => this.#pools[which].apply(own));
  }

  /** The gaps that count, with the pools as one group each. */
  #gaps(reading: Reading): number[] {
    const gaps = gapsOf(this.#pooled(reading).filter((rates) => this.#widthOf(rates, 0) !== undefined));
    return [gaps.parity, gaps.odds];
  }

  #gapSum(reading: Reading): number {
    return sum(this.#gaps(reading));
  }

  /** How far apart a kind of rate may be, less a margin; undefined if it does not count. */
  #widthOf({ kind, isApproval, values }: Rates, margin: number): number | undefined {
    if (!hasLimits(this.#limits)) return kind === "odds" ? undefined : 0;
    const { ratio, odds } = this.#limits;
    const widths = [
      this.#limits[kind],
      kind === "opportunity" ? odds : undefined,
      isApproval && ratio !== undefined ? (1 - ratio) * Math.max(...values) : undefined,
    ].filter((width) => width !== undefined);
    return widths.length > 0 ? Math.max(0, Math.min(...widths) - margin) : undefined;
  }

  /** Of many groups that are pushed to a limit's two edges, chance will put some beyond them on new people. */
  #marginOf(rates: Rates, which: number): number {
    const atEachEdge = Math.max(1, this.#pools[which].apartCount / 2);
    return 2 * expectedLargest(atEachEdge) * mean(errorsOf(rates));
  }

  #pooledExcess(reading: Reading): number {
    const excesses = this.#pooled(reading).map(
      (rates, which) => spreadOf(rates) - (this.#widthOf(rates, this.#marginOf(rates, which)) ?? 1),
    );
    return Math.max(0, ...excesses);
  }

  #isEnough(reading: Reading): boolean {
    return (
      hasLimits(this.#limits) &&
      excessOf(reading.gaps, this.#limits) === 0 &&
      this.#pooledExcess(reading) === 0
    );
  }

  #hasEnough(): boolean {
    return this.points.some(({ reading }) => this.#isEnough(reading));
  }

  #isOver(): boolean {
    const { skill } = this.latest;
    const first = this.points[0].reading;
    const isStuck = this.#stops - this.#best.stop >= PATIENCE && this.#stops >= 3 * PATIENCE;
    const isLevel = this.#pooled(this.latest).every(
      (rates) => this.#widthOf(rates, 0) === undefined || spreadOf(rates) < spreadErrorOf(rates) / 2,
    );
    if (!hasLimits(this.#limits)) return isLevel || isStuck || skill < LAST_SKILL_ONCE_NEAR * first.skill;
    if (this.#hasEnough())
      return isLevel || this.#stops > this.#best.stop || skill < LAST_SKILL * first.skill;
    const near = this.points.find(({ reading }) => this.#pooledExcess(reading) === 0)?.reading;
    return skill < (near ? LAST_SKILL_ONCE_NEAR * near.skill : LAST_SKILL * first.skill);
  }
}

/** How far each group's rate lies above or below a band of this width in the middle of them. */
function straysOf({ values }: Rates, width: number): number[] {
  const middle = (Math.max(...values) + Math.min(...values)) / 2;
  return values.map((value) => Math.sign(value - middle) * Math.max(0, Math.abs(value - middle) - width / 2));
}

export function between(from: Float32Array, to: Float32Array, share: number): Float32Array {
  if (share === 1) return to;
  const blend = new Float32Array(from.length);
  for (let i = 0; i < blend.length; i++) blend[i] = from[i] + share * (to[i] - from[i]);
  return blend;
}
