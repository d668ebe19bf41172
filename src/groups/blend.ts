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

  /** `shares` are the groups' shares of the population. It is fitted by Newton steps, a coefficient at a time. */
  constructor(examples: readonly Example[], shares: readonly number[], sourceCount: number) {
    this.#shares = shares;
    this.#weights = new Array(sourceCount).fill(EXPECTED_WEIGHT);
    this.#biases = shares.map(() => 0);
    for (let sweep = 0, moved = Infinity; sweep < MOST_SWEEPS && moved > TOLERANCE; sweep++) {
      moved = Math.max(
        this.#stepBiases(examples),
        ...this.#weights.map((_, i) => this.#stepWeight(examples, i)),
      );
    }
  }

  probabilities(evidence: Evidence): number[] {
    const weights = this.#weights;
    const odds = this.#shares.map((share, group) => {
      let logit = this.#biases[group];
      for (let i = 0; i < weights.length; i++) logit += weights[i] * evidence[group * weights.length + i];
      return share * Math.exp(logit);
    });
    const total = odds.reduce((sum, each) => sum + each);
    return odds.map((each) => each / total);
  }

  /** A source may count for nothing, but never against a group. Returns how far its weight moved. */
  #stepWeight(examples: readonly Example[], source: number): number {
    const weights = this.#weights;
    const before = weights[source];
    let slope = WEIGHT_PRECISION * (before - EXPECTED_WEIGHT);
    let curvature = WEIGHT_PRECISION;
    for (const { evidence, group } of examples) {
      const valueFor = (each: number) => evidence[each * weights.length + source];
      const probabilities = this.probabilities(evidence);
      const expected = probabilities.reduce((sum, p, each) => sum + p * valueFor(each), 0);
      slope += expected - valueFor(group);
      curvature += probabilities.reduce((sum, p, each) => sum + p * (valueFor(each) - expected) ** 2, 0);
    }
    weights[source] = Math.max(0, before - limited(slope / curvature));
    return Math.abs(weights[source] - before);
  }

  /** All move at once, so each takes half a step. Returns the largest. */
  #stepBiases(examples: readonly Example[]): number {
    const slopes = this.#biases.map((bias) => BIAS_PRECISION * bias);
    const curvatures = this.#biases.map(() => BIAS_PRECISION);
    for (const { evidence, group } of examples) {
      this.probabilities(evidence).forEach((p, each) => {
        slopes[each] += p - +(each === group);
        curvatures[each] += p * (1 - p);
      });
    }
    const steps = slopes.map((slope, group) => limited(slope / curvatures[group]) / 2);
    for (const [group, step] of steps.entries()) this.#biases[group] -= step;
    return Math.max(...steps.map(Math.abs));
  }
}

function limited(step: number): number {
  return Math.max(-LARGEST_STEP, Math.min(LARGEST_STEP, step));
}
