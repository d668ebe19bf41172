// Adam, as PyTorch has it: the decay is L2, added to the gradient.
import { zeros } from "./composite.ts";
import { Counter } from "./recorder.ts";
import { Scope } from "./scope.ts";
import { differentiate } from "./tape.ts";
import type { Tensor } from "./tensor.ts";
import type { Variable } from "./variable.ts";

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-8;

/** The step size, and the weight of an L2 penalty that is added to the gradient. */
export interface AdamSettings {
  learningRate: number;
  weightDecay?: number;
}

/** Variables that are updated with settings of their own. */
export interface VariableGroup extends Partial<AdamSettings> {
  variables: readonly Variable[];
}

/** The Adam optimiser, over the given variables. */
export class Adam extends Scope {
  readonly #slots: (AdamSettings & { variable: Variable; mean: Tensor; square: Tensor; steps: Counter })[];

  constructor(trained: readonly (Variable | VariableGroup)[], settings: AdamSettings) {
    const groups = trained.map((item): VariableGroup => ("variables" in item ? item : { variables: [item] }));
    const all = groups.flatMap((group) => group.variables);
    if (all.some((variable) => variable.frozen)) throw new TypeError("A frozen variable cannot be trained.");
    super(all[0]?.device);
    this.#slots = this.run(() =>
      groups.flatMap(
        ({ variables, learningRate = settings.learningRate, weightDecay = settings.weightDecay }) =>
          variables.map((variable) => {
            const [mean, square] = [zeros(variable.shape), zeros(variable.shape)];
            return { variable, learningRate, weightDecay, mean, square, steps: new Counter("step", 1) };
          }),
      ),
    );
  }

  /**
   * Takes one step down `loss`, and returns its value from before the step, still on the device.
   * With `only`, the other variables and their moments stay as they are.
   */
  minimise(loss: () => Tensor, only?: readonly Variable[]): Tensor {
    const slots = only ? this.#slots.filter((slot) => only.includes(slot.variable)) : this.#slots;
    const variables = slots.map((slot) => slot.variable);
    const { value, gradients } = differentiate(variables, loss);
    const { device } = this;
    slots.forEach((slot, i) => {
      const { variable, learningRate, weightDecay = 0, mean, square } = slot;
      const scalars = [slot.steps.next(), learningRate, BETA1, BETA2, EPSILON, weightDecay] as const;
      const buffers = [
        gradients[i].on(device),
        variable.on(device),
        mean.on(device),
        square.on(device),
      ] as const;
      device.run("Adam", variable.size, ...scalars, ...buffers);
      gradients[i].dispose();
    });
    return value;
  }
}
