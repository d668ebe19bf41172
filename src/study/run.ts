// One seed's split of a graph, on the device. Recipes that are trained in the same run share what they can of it.

import { pickRows } from "../arrays.ts";
import { type Device, Random, Scope } from "../autograd/index.ts";
import {
  checkGraph,
  type Encoding,
  fitEncoding,
  type Graph,
  type Scaling,
  sensitivePositions,
} from "../data/index.ts";
import { type Disclosure, disclose, estimateGroups, Membership } from "../groups/index.ts";
import { transfer } from "../model/index.ts";
import type { Weights } from "../nn/index.ts";
import {
  type Blueprint,
  createTask,
  type DeviceGraph,
  deviceOf,
  type Execution,
  uploadGraph,
} from "../training/index.ts";
import type { Recipe } from "./recipe.ts";
import { checkRecipeFits } from "./requirements.ts";

export interface RunOptions extends Execution {
  readonly seed: number;
  readonly knownGroups?: number;
}

export class Run {
  readonly device: Device;
  readonly graph: Graph;
  readonly options: RunOptions;
  readonly disclosure: Disclosure;
  /** Pre-trained weights, by the settings that made them. */
  readonly backbones = new Map<string, Weights>();
  readonly #owner: Scope;

  constructor(graph: Graph, options: RunOptions) {
    checkGraph(graph);
    this.device = deviceOf(options);
    this.graph = graph;
    this.options = options;
    this.disclosure = disclose(graph, options.seed, options.knownGroups);
    this.#owner = new Scope(this.device);
  }

  /** Opens a run for the length of `work`, and frees its memory however that ends. */
  static async with<Result>(
    graph: Graph,
    options: RunOptions,
    work: (run: Run) => Promise<Result>,
  ): Promise<Result> {
    const run = new Run(graph, options);
    try {
      return await work(run);
    } finally {
      run.dispose();
    }
  }

  dispose(): void {
    this.#owner.dispose();
    this.device.trim();
  }

  /** What a recipe trains on, and what its network is built from. */
  prepare(recipe: Recipe) {
    checkRecipeFits(recipe, this.graph, this.disclosure);
    const { method, options, settings, pretrained } = recipe;
    const { scaling, sensitiveAsFeature, priorCorrection, threshold } = settings;
    const { supervision, visible } = this.disclosure;
    const { seed } = this.options;

    const owner = this.#owner;
    const transferred =
      pretrained &&
      owner.memo([pretrained, sensitiveAsFeature], () =>
        transfer(pretrained, visible, sensitiveAsFeature, seed),
      );
    const encoding = transferred?.encoding ?? this.#encoding(scaling, sensitiveAsFeature);
    const graph = this.#uploaded(encoding, method.needsGroupsToPredict?.(options) ?? false);
    const task = owner.memo([graph, priorCorrection, threshold], () =>
      createTask(graph, supervision, settings, new Random(seed), () => this.#membership(graph)),
    );
    const { classCount, groupCount } = task;
    const features = { featureCount: graph.features.width, sensitivePositions: sensitivePositions(encoding) };
    const blueprint: Blueprint = { method, options, settings, seed, ...features, classCount, groupCount };
    return { encoding, task, blueprint, transferred };
  }

  #encoding(scaling: Scaling, sensitiveAsFeature: boolean): Encoding {
    const fit = () => fitEncoding(this.disclosure.visible, { scaling, sensitiveAsFeature });
    return this.#owner.memo([scaling, sensitiveAsFeature], fit);
  }

  #uploaded(encoding: Encoding, withGroups: boolean): DeviceGraph {
    const { visible, groupNames } = this.disclosure;
    const upload = () => uploadGraph(visible, encoding, withGroups ? groupNames : undefined);
    return this.#owner.memo([encoding, withGroups], upload).graph;
  }

  /** One for all recipes. Its estimator reads the usual encoding, which has no sensitive column. */
  #membership({ order }: DeviceGraph): Membership {
    return this.#owner.memo(["membership"], () => {
      const { knownGroups, groupCount, hidden, memberships } = this.disclosure.supervision;
      if (memberships) return Membership.given(order.arrange(memberships, groupCount), groupCount);
      const known = order.arrange(knownGroups);
      if (hidden.length === 0 || groupCount < 2) return new Membership(known, groupCount);
      const graph = this.#uploaded(this.#encoding("robust", false), false);
      const estimate = estimateGroups(graph, known, groupCount, this.options.seed);
      return new Membership(known, groupCount, pickRows(order.positions, hidden), estimate);
    });
  }
}
