// Blends sources of evidence into calibrated probabilities: a logistic regression with a weight per source.
// It has a handful of coefficients, so it is fitted on the host.

/** One node's evidence: for each group, a value per source. */
export type Evidence = Float32Array;

export interface Example {
  readonly evidence: Evidence;
  readonly group: number;
}

/** Until examples say otherwise, each source counts a little. This matters when a group has only a few. */
const EXPECTED_WEIGHT = 0.3;
const WEIGHT_PRECISION = 4;
const BIAS_PRECISION = 0.25;

const MOST_SWEEPS = 50;
const LARGEST_STEP = 1;
const TOLERANCE = 1e-3;

export class Blend {
  readonly #shares: readonly number[];
  readonly #weights: number[];
  readonly #biases: number[];
  /** Of the evidence that was last weighed. */
  readonly #probabilities: Float64Array;

  /** `shares` are the groups' shares of the population. It is fitted by Newton steps, a coefficient at a time. */
  constructor(examples: readonly Example[], shares: readonly number[], sourceCount: number) {
    this.#shares = shares;
    this.#weights = new Array(sourceCount).fill(EXPECTED_WEIGHT);
    this.#biases = shares.map(() => 0);
    this.#probabilities = new Float64Array(shares.length);
    for (let sweep = 0, moved = Infinity; sweep < MOST_SWEEPS && moved > TOLERANCE; sweep++) {
      moved = Math.max(
        this.#stepBiases(examples),
        ...this.#weights.map((_, i) => this.#stepWeight(examples, i)),
      );
    }
  }

  probabilities(evidence: Evidence): number[] {
    return [...this.#weigh(evidence)];
  }

  #weigh(evidence: Evidence): Float64Array {
    const weights = this.#weights;
    const odds = this.#probabilities;
    let total = 0;
    for (let group = 0; group < odds.length; group++) {
      let logit = this.#biases[group];
      for (let i = 0; i < weights.length; i++) logit += weights[i] * evidence[group * weights.length + i];
      odds[group] = this.#shares[group] * Math.exp(logit);
      total += odds[group];
    }
    for (let group = 0; group < odds.length; group++) odds[group] /= total;
    return odds;
  }

  /** A source may count for nothing, but never against a group. Returns how far its weight moved. */
  #stepWeight(examples: readonly Example[], source: number): number {
    const weights = this.#weights;
    const before = weights[source];
    let slope = WEIGHT_PRECISION * (before - EXPECTED_WEIGHT);
    let curvature = WEIGHT_PRECISION;
    for (const { evidence, group } of examples) {
      const probabilities = this.#weigh(evidence);
      let [expected, expectedSquare] = [0, 0];
      for (let each = 0; each < probabilities.length; each++) {
        const value = evidence[each * weights.length + source];
        expected += probabilities[each] * value;
        expectedSquare += probabilities[each] * value * value;
      }
      slope += expected - evidence[group * weights.length + source];
      curvature += expectedSquare - expected * expected;
    }
    weights[source] = Math.max(0, before - limited(slope / curvature));
    return Math.abs(weights[source] - before);
  }

  /** All move at once, so each takes half a step. Returns the largest. */
  #stepBiases(examples: readonly Example[]): number {
    const slopes = this.#biases.map((bias) => BIAS_PRECISION * bias);
    const curvatures = this.#biases.map(() => BIAS_PRECISION);
    for (const { evidence, group } of examples) {
      const probabilities = this.#weigh(evidence);
      for (let each = 0; each < probabilities.length; each++) {
        slopes[each] += probabilities[each] - +(each === group);
        curvatures[each] += probabilities[each] * (1 - probabilities[each]);
      }
    }
    const steps = slopes.map((slope, group) => limited(slope / curvatures[group]) / 2);
    for (const [group, step] of steps.entries()) this.#biases[group] -= step;
    return Math.max(...steps.map(Math.abs));
  }
}

function limited(step: number): number {
  return Math.max(-LARGEST_STEP, Math.min(LARGEST_STEP, step));
}
