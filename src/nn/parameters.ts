// A model's variables, by name. A module declares each once; it starts from a saved value if there is one.
import {
  type Random,
  type Shape,
  sameShape,
  scope,
  type Tensor,
  tensor,
  Variable,
  zeros,
} from "../autograd/index.ts";
import { InputError } from "../errors.ts";

/** Variables on the host. */
export type Weights = Record<string, { readonly shape: Shape; readonly values: Float32Array }>;

/** Gives a variable its first value. */
export type Initialiser = (random: Random, shape: Shape) => Tensor;

/** Starts a variable at 0. */
export const zero: Initialiser = (_, shape) => zeros(shape);

/** Starts a variable uniformly within ±bound. */
export const uniform =
  (bound: number): Initialiser =>
  (random, shape) =>
    random.uniform(shape, bound);

/** Uniform within ±√(6 / (inputs + outputs)) (Glorot and Bengio 2010). */
export const glorot: Initialiser = (random, shape) =>
  random.uniform(shape, Math.sqrt(6 / (shape[0] + shape[1])));

interface Store {
  readonly random: Random;
  readonly saved: Weights;
  /** Whether every variable must be among the saved ones. */
  readonly complete: boolean;
  readonly entries: Map<string, { variable: Variable; trained: boolean }>;
}

/** A model's variables, by name. Whatever is declared here is saved with the model, and restored on loading. */
export class Parameters {
  readonly #store: Store;
  readonly #prefix: string;
  readonly #frozen: boolean;

  private constructor(store: Store, prefix: string, frozen: boolean) {
    this.#store = store;
    this.#prefix = prefix;
    this.#frozen = frozen;
  }

  /** For training. A variable's first value depends on the seed and its name, unless `initial` has it. */
  static fresh(random: Random, initial: Weights = {}): Parameters {
    return new Parameters({ random, saved: initial, complete: false, entries: new Map() }, "", false);
  }

  /** For prediction: every variable is saved, and frozen. */
  static restored(random: Random, saved: Weights): Parameters {
    return new Parameters({ random, saved, complete: true, entries: new Map() }, "", true);
  }

  /** The part whose names start with `name` and a dot. */
  at(name: string | number, { frozen = false } = {}): Parameters {
    return new Parameters(this.#store, `${this.#prefix}${name}.`, this.#frozen || frozen);
  }

  /** A variable that an optimiser trains. */
  weight(name: string, shape: Shape, initialise: Initialiser): Variable {
    return this.#declare(name, shape, initialise, !this.#frozen);
  }

  /** A variable that is assigned to, not trained: a mean, a prototype, a threshold. */
  statistic(name: string, shape: Shape, initialise = zero): Variable {
    return this.#declare(name, shape, initialise, false);
  }

  trainable(): Variable[] {
    return this.#entries().flatMap(([, { variable, trained }]) => (trained ? [variable] : []));
  }

  /** Every variable that can change, trained or not. */
  changeable(): Variable[] {
    return this.#entries().flatMap(([, { variable }]) => (variable.frozen ? [] : [variable]));
  }

  /** Copies the variables to the host, under their full names. */
  export(): Weights {
    return Object.fromEntries(
      this.#entries().map(([name, { variable }]) => [
        name,
        { shape: variable.shape, values: variable.toArray() },
      ]),
    );
  }

  #entries() {
    return [...this.#store.entries].filter(([name]) => name.startsWith(this.#prefix));
  }

  #declare(shortName: string, shape: Shape, initialise: Initialiser, trained: boolean): Variable {
    const name = this.#prefix + shortName;
    const { random, saved, complete, entries } = this.#store;
    if (entries.has(name)) throw new TypeError(`The variable ${name} is declared twice.`);
    const stored = saved[name];
    if (stored ? !sameShape(stored.shape, shape) : complete) {
      const found = stored ? `[${stored.shape.join(", ")}]` : "none";
      throw new InputError(
        `The model needs ${name} of shape [${shape.join(", ")}], but its weights have ${found}.`,
      );
    }
    const variable = scope(() => {
      const initial = stored ? tensor(stored.values, shape) : initialise(random.fork(name), shape);
      return new Variable(initial, { frozen: this.#frozen });
    });
    entries.set(name, { variable, trained });
    return variable;
  }
}
