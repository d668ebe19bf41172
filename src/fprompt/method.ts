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
  unstack,
} from "../autograd/index.ts";
import { balancedAccuracyOn, groupMembers } from "../groups/index.ts";
import { ConstantSignal, type Signal, Views } from "../nn/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";
import {
  Adapter,
  backboneOf,
  type DeviceGraph,
  type Diagnostics,
  defineMethod,
  type Examination,
  gapPenalty,
  type Network,
  type Setup,
  type Task,
} from "../training/index.ts";
import { beforeAndAfter, discrepancyOf, spectralNorm } from "./bound.ts";
import { fairEdges, maskDiagnostics } from "./edge-mask.ts";
import { fpromptLoss } from "./loss.ts";
import { NearestGroup } from "./nearest-group.ts";
import { type FPromptOptions, fpromptOptions, PAPER_OPTIONS } from "./options.ts";
import { FixedPrompts, LearnablePrompts } from "./prompts.ts";

export class FPrompt implements Network {
  readonly #setup: Setup<FPromptOptions>;
  readonly #adapter: Adapter;
  readonly #fixed: FixedPrompts;
  readonly #learnable: LearnablePrompts | undefined;
  readonly #estimate: NearestGroup | undefined;

  constructor(setup: Setup<FPromptOptions>) {
    const { parameters, options, groupCount, featureCount } = setup;
    this.#setup = setup;
    this.#adapter = new Adapter(setup, backboneOf(setup, { frozen: true }));
    this.#fixed = new FixedPrompts(parameters.at("fixedPrompts"), groupCount, featureCount);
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

  /** Eq. 16: prediction uses the learnable prompts and the mask, but not the fixed prompts. */
  logits(graph: DeviceGraph, rows?: Selection): Tensor {
    return this.#logits(graph, graph.features, rows);
  }

  trainer(task: Task): () => Tensor {
    const { parameters, options, settings } = this.#setup;
    const { graph, train } = task;
    scope(() => this.#fitStatistics(task));
    const views = new ConstantSignal(() => new Views(graph.features, this.counterfactual(graph)));
    const gaps = options.gapPenalty > 0 ? gapPenalty(task) : undefined;
    const onTraining = (logits: Tensor) => slice(logits, 0, 0, train.rows.count);
    const adam = new Adam(parameters.trainable(), settings);
    return replayable(() =>
      adam.minimise(() => {
        const [plain, counterfactual] = unstack(this.#logits(graph, views, gaps?.rows ?? train.rows), 1);
        const loss = fpromptLoss(onTraining(plain), onTraining(counterfactual), task, options);
        return gaps ? add(loss, multiply(gaps.of(plain), options.gapPenalty)) : loss;
      }),
    );
  }

  /** X with the fixed prompts. */
  counterfactual({ features }: DeviceGraph): Signal {
    return this.#fixed.apply(features);
  }

  /** "After" is with the fixed prompts and the mask, as in the paper's Figure 2. */
  diagnostics({ graph, groups, testNodes }: Examination): Diagnostics {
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

  #logits(graph: DeviceGraph, views: Signal, rows?: Selection): Tensor {
    const prompted = this.#learnable?.apply(graph.features, views) ?? views;
    return this.#adapter.logits(prompted, this.adjacency(graph), rows);
  }

  #fitStatistics({ graph, train, knownGroups, groupCount }: Task): void {
    const isTraining = new Set(train.nodes);
    const groups =
      this.#setup.options.fitOn === "known"
        ? knownGroups
        : knownGroups.map((group, node) => (isTraining.has(node) ? group : UNKNOWN));
    const members = groupMembers(groups, groupCount);
    this.#fixed.fit(graph.features, members);
    this.#estimate?.fit(graph.features, members, this.#fixed.tokens);
    this.#adapter.standardiseOn(graph.features, this.adjacency(graph), train.rows);
  }

  #estimatedGroups(graph: DeviceGraph): Int32Array {
    const assign = () => this.#estimate?.assign(graph.features) ?? new Int32Array(graph.nodeCount);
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

export const fprompt = defineMethod({
  name: "fprompt",
  options: fpromptOptions,
  paperOptions: PAPER_OPTIONS,
  pretrained: true,
  fair: true,
  needsGroupsToPredict: ({ groupsOverride }) => groupsOverride,
  candidates: (options) => [options.epsilon].flat().map((epsilon) => ({ ...options, epsilon })),
  searchSpace: {
    lambda1: [0.05, 0.2, 1],
    lambda2: [0.1, 1, 5],
    epsilon: ["none", 0.6, 0.8],
    tokens: [2, 10, 20],
    gapPenalty: [0.25, 0.5, 1, 2],
  },
  create: (setup) => new FPrompt(setup),
});
