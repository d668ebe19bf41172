// What a pre-training strategy is: a loss that needs no labels.
import type { Random, Selection, Tensor, Variable } from "../autograd/index.ts";
import type { Backbone, Parameters } from "../nn/index.ts";
import type { DeviceGraph } from "../training/index.ts";

export interface Pretext {
  readonly backbone: Backbone;
  /** The backbone's. */
  readonly weights: readonly Variable[];
  readonly graph: DeviceGraph;
  /** Where steps should not pass over the whole graph: draws some nodes and their neighbourhoods. */
  readonly sample?: () => { readonly graph: DeviceGraph; readonly rows: Selection };
  /** For the strategy's own weights, which are thrown away afterwards. */
  readonly parameters: Parameters;
  readonly random: Random;
}

export type Strategy = (pretext: Pretext) => () => Tensor;
