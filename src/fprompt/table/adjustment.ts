// A change to the members' linear paths and output weights. The logits are linear in it, so a blend of two
// changes gives the same blend of their logits.
import {
  add,
  concatenate,
  matmul,
  Random,
  reshape,
  slice,
  subtract,
  type Tensor,
  tensor,
  type Variable,
  zeros,
} from "../../autograd/index.ts";
import { Parameters, zero } from "../../nn/index.ts";
import { Snapshot } from "../../training/index.ts";
import { InputLayer, MEMBERS, type TableRows } from "./branch.ts";
import { shrink } from "./lasso.ts";
import type { TrainedTable } from "./train.ts";

/** The values of `Adjustment.variables`. */
export type Change = readonly Float32Array[];

export class Adjustment {
  readonly variables: readonly Variable[];
  readonly #table: TrainedTable;
  readonly #input: InputLayer;
  readonly #output: Variable;
  /** The branch's own weights, in the order of `variables`. */
  readonly #targets: readonly Variable[];
  readonly #unadjusted: Snapshot;
  readonly #linearPaths: Tensor;

  /** It starts at 0. */
  constructor(table: TrainedTable) {
    const { basis, input, output } = table.branch;
    const parameters = Parameters.fresh(new Random(0));
    this.#table = table;
    this.#input = new InputLayer(parameters, basis, table.links?.width ?? 0, output.width);
    this.#output = parameters.weight("output", output.shape, zero);
    this.variables = parameters.trainable();
    this.#targets = [input.terms, ...(input.links ? [input.links] : []), input.bias, output];
    this.#unadjusted = new Snapshot(this.#targets);
    this.#linearPaths = slice(input.terms, 1, output.rows, input.terms.width);
  }

  /** Gives [rows, members, classes]: what its present values add to the logits of rows with these hidden units. */
  scorer(): (rows: TableRows, units: Tensor) => Tensor {
    const [table, output] = [this.#input.table(), this.#table.branch.ownPart(this.#output)];
    return (rows, units) => {
      const added = add(this.#input.forward(rows, table), matmul(units, output));
      return reshape(added, [added.rows, MEMBERS, added.width / MEMBERS]);
    };
  }

  /** Applies a lasso, and keeps the columns' directions. */
  restrain(pull: number): void {
    const { terms, links } = this.#input;
    for (const inputs of [terms, links]) if (inputs) shrink(inputs, pull);
    const { branch, directions } = this.#table;
    if (!directions) return;
    terms.assign(subtract(directions.nearestTerms(add(this.#linearPaths, terms)), this.#linearPaths));
    this.#output.assign(subtract(directions.nearestOutput(add(branch.output, this.#output)), branch.output));
  }

  read(): Change {
    return this.variables.map((variable) => variable.toArray());
  }

  /** Takes these values, and makes the branch its unadjusted self plus them. */
  apply(change: Change): void {
    const { branch, directions } = this.#table;
    this.#unadjusted.restore();
    this.variables.forEach((variable, which) => {
      const target = this.#targets[which];
      variable.assign(tensor(change[which], variable.shape));
      // Of the input layer, only the linear paths change, and they come last.
      const hidden = zeros(variable.shape.with(-1, target.width - variable.width));
      target.assign(add(target, concatenate([hidden, variable], -1)));
    });
    // Rounding may have put a weight a hair across zero.
    directions?.impose(branch.input.terms, branch.output);
  }
}
