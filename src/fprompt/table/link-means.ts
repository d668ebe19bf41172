// What the table branch reads of a node's links: the features' means over each of a few hops, and degrees.

import { sum } from "../../arrays.ts";
import {
  add,
  clamp,
  concatenate,
  divide,
  full,
  gather,
  log,
  moments,
  multiply,
  Selection,
  scope,
  slice,
  sqrt,
  subtract,
  type Tensor,
  tensor,
  type Variable,
} from "../../autograd/index.ts";
import { pickColumns } from "../../groups/index.ts";
import type { Parameters, Signal } from "../../nn/index.ts";
import { normalise, spmm } from "../../sparse/index.ts";
import type { DeviceGraph, Setup } from "../../training/index.ts";
import { freeFeatures } from "./directions.ts";

export const HOPS = 3;
/** Of a wider table, the features that vary most. */
const MOST_FEATURES = 256;
const LEAST_VARIANCE = 1e-8;
/** In deviations. A hub, or a node in an odd corner of a new graph, is read as a less extreme one. */
const FARTHEST = 4;
const SAMPLED_NODES = 2048;

export class LinkMeans {
  readonly width: number;
  readonly #setup: Setup;
  readonly #features: Variable;
  readonly #mean: Variable;
  readonly #scale: Variable;

  constructor(parameters: Parameters, setup: Setup) {
    const count = Math.min(MOST_FEATURES, sum(freeFeatures(setup) ?? [setup.featureCount]));
    this.width = HOPS * (count + 1);
    this.#setup = setup;
    this.#features = parameters.statistic("features", [count]);
    this.#mean = parameters.statistic("mean", [1, this.width]);
    this.#scale = parameters.statistic("scale", [1, this.width]);
  }

  /** Returns what `at` would then give. */
  fit(graph: DeviceGraph, rows: Selection): Tensor {
    const sample = Selection.of(rows.toArray().subarray(0, SAMPLED_NODES), graph.nodeCount);
    const free = freeFeatures(this.#setup);
    const spread =
      this.#features.size === graph.features.width ? undefined : spreadOf(graph.features.at(sample));
    const features = Array.from({ length: graph.features.width }, (_, feature) => feature)
      .filter((feature) => free?.[feature] ?? true)
      .sort((a, b) => (spread ? spread[b] - spread[a] : 0));
    this.#features.assign(tensor(features.slice(0, this.#features.size)));
    const raw = this.#raw(graph, rows);
    const { mean, variance } = moments(raw);
    this.#mean.assign(mean);
    this.#scale.assign(divide(full([], 1), sqrt(add(variance, LEAST_VARIANCE))));
    return this.#standardised(raw);
  }

  /** [rows, width] */
  at(graph: DeviceGraph, rows?: Selection): Tensor {
    return scope(() => this.#standardised(this.#raw(graph, rows)));
  }

  #standardised(raw: Tensor): Tensor {
    return clamp(multiply(subtract(raw, this.#mean), this.#scale), full([], FARTHEST));
  }

  #raw({ features, adjacency, nodeCount }: DeviceGraph, rows?: Selection): Tensor {
    const average = normalise(adjacency, "mean", 0);
    // The matrix has each node on its diagonal, so this is the logarithm of 1 + its degree.
    const degrees = log(spmm(adjacency, full([nodeCount, 1], 1)));
    const picked =
      this.#features.size === features.width
        ? features.dense()
        : pickColumns(features, [...this.#features.toArray()]);
    let reached = concatenate([picked, degrees], -1);
    const parts = [gather(degrees, rows)];
    for (let hop = 1; hop < HOPS; hop++) {
      reached = spmm(average, reached);
      parts.push(gather(reached, rows));
    }
    // The degrees of the last ring would take a newcomer's score one hop further.
    const last = slice(spmm(average.selectRows(rows), reached), 1, 0, picked.width);
    return concatenate([...parts, last], -1);
  }
}

const spreadOf = (features: Signal) => scope(() => moments(features.dense()).variance.toArray());
