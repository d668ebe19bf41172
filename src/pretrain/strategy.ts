// What a pre-training strategy is: a loss that needs no labels.
import type { Random, Tensor } from "../autograd/index.ts";
import type { Backbone, Parameters } from "../nn/index.ts";
import type { DeviceGraph } from "../training/index.ts";

export interface Pretext {
  readonly backbone: Backbone;
  readonly graph: DeviceGraph;
  /** For the strategy's own weights, which are thrown away afterwards. */
  readonly parameters: Parameters;
  readonly random: Random;
}

export type Strategy = (pretext: Pretext) => () => Tensor;
