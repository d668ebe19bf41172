// The hybrid graph prompts. Equation numbers are the paper's.
import {
  matmul,
  negate,
  type Selection,
  scope,
  softmax,
  tanh,
  unitLength,
  type Variable,
} from "../autograd/index.ts";
import { groupMeans } from "../groups/index.ts";
import { type Parameters, Prompted, type Signal, uniform, zero } from "../nn/index.ts";

/** One token per group, which pushes a node's features towards the groups that it resembles least. */
export class FixedPrompts {
  readonly tokens: Variable;

  constructor(parameters: Parameters, groupCount: number, featureCount: number) {
    this.tokens = parameters.statistic("tokens", [groupCount, featureCount]);
  }

  /** Eq. 6: a group's token is the mean of its members' features. */
  fit(features: Signal, members: readonly Selection[]): void {
    this.tokens.assign(groupMeans(features, members));
  }

  /** Eq. 7 and 8: x + Σ αₛpₛ, with α = softmax(−tanh cos(x, pₛ)). */
  apply(features: Signal): Signal {
    const mixture = scope(() => {
      const cosines = matmul(unitLength(features.dense()), unitLength(this.tokens), { transposeB: true });
      return softmax(negate(tanh(cosines)));
    });
    return new Prompted(features, mixture, this.tokens);
  }
}

/** Small keys and zero tokens make tuning start from the unprompted model. */
const KEY_BOUND = 0.01;

export class LearnablePrompts {
  readonly keys: Variable;
  readonly tokens: Variable;
  readonly #bias: Variable | undefined;

  /** GPF-plus is this layer with a bias on the keys' scores, and keys large enough to tell its tokens apart at once. */
  constructor(
    parameters: Parameters,
    tokenCount: number,
    featureCount: number,
    { biased = false, keyBound = KEY_BOUND } = {},
  ) {
    if (biased) this.#bias = parameters.weight("bias", [tokenCount], zero);
    this.keys = parameters.weight("keys", [featureCount, tokenCount], uniform(keyBound));
    this.tokens = parameters.weight("tokens", [tokenCount, featureCount], zero);
  }

  /**
   * Eq. 9 and 10: adds Σ βₜqₜ to every view, with β = softmax(x·ηₜ) from the plain features.
   * The paper prints a second exponential inside the softmax, which overflows float32.
   */
  apply(features: Signal, views = features): Signal {
    return new Prompted(views, softmax(features.project(this.keys, { bias: this.#bias })), this.tokens);
  }
}
