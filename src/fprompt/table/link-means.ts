// What the table branch reads of a node's links: the features' means over each of a few hops, and degrees.

import { blocksOf, everyRow, sum } from "../../arrays.ts";
import {
  add,
  clamp,
  concatenate,
  divide,
  full,
  matmul,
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
import { DenseSignal, type Parameters, type Signal } from "../../nn/index.ts";
import type { DeviceGraph, Setup } from "../../training/index.ts";
import { freeFeatures } from "./directions.ts";
import { HOPS, hopMeans, hopMeansByBlock, hopMeansOfOne } from "./hops.ts";

/** Of a wider table, the features that vary most. */
const MOST_FEATURES = 256;
const LEAST_VARIANCE = 1e-8;
/** In deviations. A hub, or a node in an odd corner of a new graph, is read as a less extreme one. */
const FARTHEST = 4;
const SAMPLED_NODES = 2048;
const BLOCK_ROWS = 16_384;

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

  /** Returns the means of the rows, which must be shuffled: [rows, width]. */
  fit(graph: DeviceGraph, rows: Selection): Tensor {
    const sample = Selection.of(rows.toArray().subarray(0, SAMPLED_NODES), graph.nodeCount);
    const free = freeFeatures(this.#setup);
    const spread =
      this.#features.size === graph.features.width ? undefined : spreadOf(graph.features.at(sample));
    const features = Array.from({ length: graph.features.width }, (_, feature) => feature)
      .filter((feature) => free?.[feature] ?? true)
      .sort((a, b) => (spread ? spread[b] - spread[a] : 0));
    this.#features.assign(tensor(features.slice(0, this.#features.size)));
    if (!graph.isLarge) {
      const raw = this.#raw(graph, rows);
      this.#fitScale(raw);
      return this.#standardised(raw);
    }
    // The hops are freed before the blocks are joined.
    const inBlocks = () => {
      const meansOf = this.#byBlock(graph);
      const blocks = blocksOf(rows.toArray(), BLOCK_ROWS);
      scope(() => this.#fitScale(meansOf(blocks[0])));
      return blocks.map((nodes) => scope(() => this.#standardised(meansOf(nodes))));
    };
    const means = scope(() => concatenate(scope(inBlocks), 0));
    graph.device.trim();
    return means;
  }

  /** Returns a function that gives the means of the rows from `first` to `end`: [rows, width]. The open scope owns what it reads. */
  at(graph: DeviceGraph, rows?: Selection): (first: number, end: number) => Tensor {
    if (!graph.isLarge || rows?.count === 1) {
      const raw = scope(() => this.#raw(graph, rows));
      return (first, end) => this.#standardised(slice(raw, 0, first, end));
    }
    const nodes = rows?.toArray() ?? everyRow(graph.nodeCount);
    const meansOf = this.#byBlock(graph);
    return (first, end) => this.#standardised(meansOf(nodes.subarray(first, end)));
  }

  #fitScale(raw: Tensor): void {
    const { mean, variance } = moments(raw);
    this.#mean.assign(mean);
    this.#scale.assign(divide(full([], 1), sqrt(add(variance, LEAST_VARIANCE))));
  }

  #standardised(raw: Tensor): Tensor {
    const scaled = scope(() => multiply(subtract(raw, this.#mean), this.#scale));
    return clamp(scaled, full([], FARTHEST));
  }

  #raw(graph: DeviceGraph, rows?: Selection): Tensor {
    if (rows?.count !== 1) return scope(() => hopMeans(graph, this.#picked(graph.features), rows));
    return hopMeansOfOne(graph, rows.toArray()[0], (weights) => {
      const sumsOf = (features: Tensor) => matmul(weights, features, { transposeA: true });
      const whole = graph.plainFeatures();
      return whole ? this.#picked(new DenseSignal(sumsOf(whole))) : sumsOf(this.#picked(graph.features));
    });
  }

  #byBlock(graph: DeviceGraph) {
    // The hops need the room of what the graph branch has left on the device.
    graph.forget();
    return hopMeansByBlock(graph, this.#picked(graph.features));
  }

  #picked(features: Signal): Tensor {
    return this.#features.size === features.width
      ? features.dense()
      : pickColumns(features, [...this.#features.toArray()]);
  }
}

const spreadOf = (features: Signal) => scope(() => moments(features.dense()).variance.toArray());
