// FPrompt: fairness-aware prompt tuning of a frozen backbone.

import { UNKNOWN } from "../arrays.ts";
import {
  Adam,
  add,
  multiply,
  replayable,
  type Selection,
  scope,
  slice,
  type Tensor,
  tensor,
  unstack,
} from "../autograd/index.ts";
import { balancedAccuracyOn, groupMembers } from "../groups/index.ts";
import { ColumnMasked, ConstantSignal, type Signal, Views } from "../nn/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";
import {
  Adapter,
  type Batch,
  backboneOf,
  type DeviceGraph,
  type Diagnostics,
  type Examination,
  gapPenalty,
  type Network,
  type Setup,
  type Task,
  taskLoss,
} from "../training/index.ts";
import { beforeAndAfter, discrepancyOf, spectralNorm } from "./bound.ts";
import { fairEdges, maskDiagnostics } from "./edge-mask.ts";
import { Loners } from "./loners.ts";
import { fpromptLoss } from "./loss.ts";
import { NearestGroup } from "./nearest-group.ts";
import { type FPromptOptions, usesPaperParts } from "./options.ts";
import { FixedPrompts, LearnablePrompts } from "./prompts.ts";
import { freeFeatures } from "./table/directions.ts";

export class FPrompt implements Network {
  /** Only beside a table branch, which can score them alone. */
  readonly loners: Loners | undefined;
  readonly #setup: Setup<FPromptOptions>;
  readonly #adapter: Adapter;
  readonly #fixed: FixedPrompts | undefined;
  /** 0 for each feature that has a direction. */
  readonly #free: Tensor | undefined;
  readonly #learnable: LearnablePrompts | undefined;
  readonly #estimate: NearestGroup | undefined;

  constructor(setup: Setup<FPromptOptions>) {
    const { parameters, options, groupCount, featureCount } = setup;
    this.#setup = setup;
    this.#adapter = new Adapter(setup, backboneOf(setup, { frozen: true }));
    if (!options.table || usesPaperParts(options)) {
      this.#fixed = new FixedPrompts(parameters.at("fixedPrompts"), groupCount, featureCount);
    }
    if (options.table) this.loners = new Loners(parameters.at("loners"));
    const free = freeFeatures(setup);
    this.#free = free && tensor(free);
    if (options.tokens > 0) {
      this.#learnable = new LearnablePrompts(parameters.at("prompts"), options.tokens, featureCount);
    }
    if (options.epsilon !== "none" && options.estimate !== "none") {
      this.#estimate = new NearestGroup(
        parameters.at("groupEstimate"),
        groupCount,
        featureCount,
        options.estimate,
        options.gamma,
      );
    }
  }

  /** The mask and the penalty on the gaps are defined on the whole graph. */
  get canBeSampled(): boolean {
    const { epsilon, gapPenalty } = this.#setup.options;
    return epsilon === "none" && gapPenalty === 0;
  }

  /** Eq. 16: prediction uses the learnable prompts and the mask, but not the fixed prompts. */
  logits(graph: DeviceGraph, rows?: Selection): Tensor {
    const logits = this.#predicted(graph, rows);
    return this.loners?.gated(logits, graph, rows) ?? logits;
  }

  #predicted(graph: DeviceGraph, rows?: Selection): Tensor {
    if (!graph.isLarge) return this.#logits(graph, this.#features(graph), rows);
    const features = this.#masked(graph.features.uncached);
    const prompted = scope(() => this.#learnable?.apply(features) ?? features);
    return this.#adapter.logitsInBlocks(prompted, this.adjacency(graph), rows);
  }

  trainer(task: Task): (batch: Batch) => Tensor {
    const { parameters, options, settings, cache } = this.#setup;
    scope(() => this.#fitStatistics(task));
    const viewsOf = (graph: DeviceGraph) =>
      cache.memo(
        [graph, "views"],
        () => new ConstantSignal(() => new Views(this.#features(graph), this.counterfactual(graph))),
      );
    const gaps = options.gapPenalty > 0 ? gapPenalty(task) : undefined;
    const adam = new Adam(parameters.trainable(), settings);
    const lossOf = (batch: Batch) => {
      const { graph, train } = batch;
      const onTraining = (logits: Tensor) => {
        const own = slice(logits, 0, 0, train.rows.count);
        return train.offsets ? add(own, train.offsets) : own;
      };
      const views = this.#fixed && viewsOf(graph);
      const logits = this.#logits(graph, views ?? this.#features(graph), gaps?.rows ?? train.rows);
      if (!views) return taskLoss(onTraining(logits), batch);
      const [plain, counterfactual] = unstack(logits, 1);
      const loss = fpromptLoss(onTraining(plain), onTraining(counterfactual), batch, options);
      return gaps ? add(loss, multiply(gaps.of(plain), options.gapPenalty)) : loss;
    };
    return replayable((batch) => adam.minimise(() => lossOf(batch)));
  }

  embed(graph: DeviceGraph): Tensor {
    const prompted = this.#prompted(graph, this.#features(graph));
    return this.#adapter.hidden(this.#adapter.embed(prompted, this.adjacency(graph)));
  }

  /** X with the fixed prompts. */
  counterfactual(graph: DeviceGraph): Signal {
    return this.#fixed?.apply(this.#features(graph)) ?? this.#features(graph);
  }

  /** "After" is with the fixed prompts and the mask, as in the paper's Figure 2. */
  diagnostics({ graph, groups, testNodes }: Examination): Diagnostics {
    if (!this.#fixed) return {};
    const masked = this.adjacency(graph);
    const gain = this.#adapter.linearMaps().reduce((product, weight) => product * spectralNorm(weight), 1);
    const before = discrepancyOf(graph.features, graph.adjacency, groups, gain);
    const after = discrepancyOf(this.counterfactual(graph), masked, groups, gain);
    return {
      ...(masked !== graph.adjacency && maskDiagnostics(masked, graph, groups)),
      ...(this.#estimate && {
        maskEstimateBalancedAccuracy: balancedAccuracyOn(testNodes, this.#estimatedGroups(graph), groups),
      }),
      ...(before && after && beforeAndAfter(before, after)),
    };
  }

  #features(graph: DeviceGraph): Signal {
    return this.#masked(graph.features);
  }

  #masked(features: Signal): Signal {
    return this.#free ? new ColumnMasked(features, this.#free) : features;
  }

  #prompted(graph: DeviceGraph, views: Signal): Signal {
    return this.#learnable?.apply(this.#features(graph), views) ?? views;
  }

  #logits(graph: DeviceGraph, views: Signal, rows?: Selection): Tensor {
    return this.#adapter.logits(this.#prompted(graph, views), this.adjacency(graph), rows);
  }

  #fitStatistics(task: Task): void {
    const { graph, train, knownGroups, groupCount } = task;
    if (this.#fixed) {
      const isTraining = new Set(train.nodes);
      const groups =
        this.#setup.options.fitOn === "known"
          ? knownGroups
          : knownGroups.map((group, node) => (isTraining.has(node) ? group : UNKNOWN));
      const features = this.#features(graph);
      const members = groupMembers(groups, groupCount);
      this.#fixed.fit(features, members);
      this.#estimate?.fit(features, members, this.#fixed.tokens);
    }
    this.loners?.fit(task);
    const typical = task.sample ?? task;
    this.#adapter.standardiseOn(
      this.#features(typical.graph),
      this.adjacency(typical.graph),
      typical.train.rows,
    );
  }

  #estimatedGroups(graph: DeviceGraph): Int32Array {
    const assign = () => this.#estimate?.assign(this.#features(graph)) ?? new Int32Array(graph.nodeCount);
    return this.#setup.cache.memo([graph, "groups"], assign);
  }

  /** The graph that messages pass over. */
  adjacency(graph: DeviceGraph): SparseMatrix {
    const { options, cache, random } = this.#setup;
    const { epsilon, groupsOverride } = options;
    if (typeof epsilon !== "number") return graph.adjacency;
    return cache.memo([graph, "mask"], () => {
      const stated = groupsOverride ? graph.groups : undefined;
      const groups = this.#estimatedGroups(graph).map((estimate, node) =>
        stated && stated[node] !== UNKNOWN ? stated[node] : estimate,
      );
      return fairEdges(graph, groups, epsilon, random.fork("mask").nextKey());
    });
  }
}
