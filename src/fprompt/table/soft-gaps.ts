// The gaps between groups as a term of a loss: Σ multiplier × a group's rate of soft decisions.
import {
  add,
  concatenate,
  divide,
  matmul,
  multiply,
  reshape,
  softmax,
  subtract,
  sum,
  type Tensor,
  tensor,
  Variable,
  withoutGradient,
  zeros,
} from "../../autograd/index.ts";
import type { Panel } from "../../policy/index.ts";

/** A soft decision is softmax(SHARPNESS × logits): near the real one, yet with a gradient. */
const SHARPNESS = 1.25;

/** [rows, averages]: the weights that give each comparison's soft rates. A row counts by its chance of the outcome. */
function softAverages({ comparisons, rows }: Panel, probabilities: Float32Array): Tensor {
  const { classCount, labels, people } = rows;
  const columns = comparisons.flatMap(({ counts, partition, groups }) => {
    const importance = new Float32Array(labels.length);
    for (let outcome = 0; outcome < classCount; outcome++) {
      if (!counts(outcome)) continue;
      for (let row = 0; row < labels.length; row++) {
        importance[row] += (people.weights?.[row] ?? 1) * probabilities[row * classCount + outcome];
      }
    }
    const averages = partition(importance);
    return groups.map((group) =>
      tensor(averages[group] ?? new Float32Array(labels.length), [labels.length, 1]),
    );
  });
  return concatenate([...columns, zeros([labels.length, 1])], -1);
}

/** [averages, classes], in the order of `softAverages`. */
function pullsOf({ comparisons, rows: { classCount } }: Panel, multipliers: readonly number[][]): Tensor {
  let first = 0;
  const pulls = comparisons.flatMap(({ targets, groups }) => {
    const own = multipliers.slice(first, first + targets.length);
    first += targets.length;
    return groups.map((_, group) =>
      Array.from({ length: classCount }, (_, label) => own[targets.indexOf(label)]?.[group] ?? 0),
    );
  });
  return tensor([...pulls.flat(), ...new Array(classCount).fill(0)], [pulls.length + 1, classCount]);
}

export class SoftGaps {
  /** [rows, averages], for the panel's rows. */
  readonly averages: Tensor;
  readonly #panel: Panel;
  readonly #pulls: Variable;
  readonly #cut: Variable;
  readonly #isFavourable: Tensor;

  /** `probabilities` are the unmitigated model's. */
  constructor(panel: Panel, probabilities: Float32Array) {
    const { classCount, favourable } = panel.rows;
    this.averages = softAverages(panel, probabilities);
    this.#panel = panel;
    this.#pulls = new Variable(zeros([this.averages.width, classCount]));
    this.#cut = new Variable(zeros([classCount]));
    this.#isFavourable = tensor(new Array(classCount).fill(0).with(favourable, 1));
  }

  steer(multipliers: readonly number[][], cut: number): void {
    this.#pulls.assign(multiply(pullsOf(this.#panel, multipliers), this.averages.rows));
    this.#cut.assign(multiply(this.#isFavourable, cut));
  }

  /** [rows, members, classes], as `logits` is. `averages` and `importance` are those of its rows. */
  termsOf(logits: Tensor, averages: Tensor, importance: Tensor): Tensor {
    const decisions = softmax(multiply(subtract(logits, this.#cut), SHARPNESS));
    const pull = reshape(matmul(averages, this.#pulls), [logits.rows, 1, logits.width]);
    return multiply(
      decisions,
      withoutGradient(() => this.#atOneShare(pull, decisions, importance)),
    );
  }

  /** Approving everyone would close every gap. The cut moves against that, which takes out the pull's mean near it. */
  #atOneShare(pull: Tensor, decisions: Tensor, importance: Tensor): Tensor {
    const nearness = multiply(subtract(decisions, multiply(decisions, decisions)), this.#isFavourable);
    const common = divide(sum(multiply(nearness, pull)), add(sum(multiply(nearness, importance)), 1e-6));
    return subtract(pull, multiply(multiply(importance, this.#isFavourable), common));
  }
}
