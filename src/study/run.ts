// One seed's split of a graph. Methods trained in the same run share its input and its pre-training.

import { pickRows } from "../arrays.ts";
import { type Device, Random, Scope } from "../autograd/index.ts";
import {
  checkGraph,
  type Encoding,
  fitEncoding,
  type Graph,
  groupRuleOf,
  type Scaling,
  type Split,
  sensitivePositions,
} from "../data/index.ts";
import { InputError } from "../errors.ts";
import { type Disclosure, disclose, estimateGroups, Membership } from "../groups/index.ts";
import { Model, transfer } from "../model/index.ts";
import type { Weights } from "../nn/index.ts";
import { pretrainBackbone } from "../pretrain/index.ts";
import {
  type Blueprint,
  createTask,
  type DeviceGraph,
  deviceOf,
  type Execution,
  type Fit,
  fit,
  Scorer,
  type Task,
  uploadGraph,
  type Watcher,
} from "../training/index.ts";
import { evaluateRun, type Outcome } from "./evaluation.ts";
import type { Recipe } from "./recipe.ts";

export interface Trained extends Fit {
  readonly recipe: Recipe;
}

export interface RunOptions extends Execution {
  readonly seed: number;
  readonly knownGroups?: number;
}

export class Run {
  readonly device: Device;
  readonly #graph: Graph;
  readonly #options: RunOptions;
  readonly #disclosure: Disclosure;
  readonly #owner: Scope;
  readonly #backbones = new Map<string, Weights>();

  constructor(graph: Graph, options: RunOptions) {
    checkGraph(graph);
    this.device = deviceOf(options);
    this.#graph = graph;
    this.#options = options;
    this.#disclosure = disclose(graph, options.seed, options.knownGroups);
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
      run.#owner.dispose();
      run.device.trim();
    }
  }

  get split(): Split {
    return this.#disclosure.supervision.split;
  }

  /** What a recipe trains on, and what its network is built from. */
  prepare(recipe: Recipe): { encoding: Encoding; task: Task; blueprint: Blueprint } {
    const { method, options, settings } = recipe;
    const { scaling, sensitiveAsFeature, priorCorrection, threshold } = settings;
    const { supervision } = this.#disclosure;
    const { seed } = this.#options;
    if (method.fair) this.#requireGroups(method.name);
    this.#requireTwo(method);
    this.#checkThreshold(threshold);

    const owner = this.#owner;
    const needsGroups = method.needsGroupsToPredict?.(options) ?? false;
    const encoding = this.#transfer(recipe)?.encoding ?? this.#encoding(scaling, sensitiveAsFeature);
    const graph = this.#uploaded(encoding, needsGroups);
    const task = owner.memo([graph, priorCorrection, threshold], () =>
      createTask(graph, supervision, settings, new Random(seed), () => this.#membership(graph)),
    );
    const { classCount, groupCount } = task;
    const features = { featureCount: graph.features.width, sensitivePositions: sensitivePositions(encoding) };
    return {
      encoding,
      task,
      blueprint: { method, options, settings, seed, ...features, classCount, groupCount },
    };
  }

  /** Builds the network and drops it, so that a method that refuses the data does so before any training. */
  check(recipe: Recipe): void {
    const { blueprint } = this.prepare(recipe);
    this.#owner.keep(() => void Scorer.fresh(blueprint));
  }

  /** Trains and validates. It reads nothing of the test nodes' labels. */
  async fit(recipe: Recipe): Promise<Trained> {
    const { task, blueprint } = this.prepare(recipe);
    const backbone = recipe.method.pretrained ? await this.#backbone(recipe, task) : {};
    return { ...(await fit(blueprint, task, backbone, this.#watcher(recipe.method.name))), recipe };
  }

  /** The final evaluation. The network is rebuilt from its weights, just as a saved model would be. */
  test(trained: Trained): Outcome {
    const { task } = this.prepare(trained.recipe);
    return this.#owner.keep(() => {
      const scorer = Scorer.restored(trained.blueprint, trained.weights);
      const outcome = evaluateRun(this.#graph, this.#disclosure, trained, scorer, task);
      const notes = [...(this.#transfer(trained.recipe)?.notes ?? []), ...outcome.result.notes];
      return { ...outcome, result: { ...outcome.result, notes } };
    });
  }

  model({ recipe, blueprint, weights }: Trained): Model {
    const { linkRule, labels, schema } = this.#graph;
    const { encoding } = this.prepare(recipe);
    const classes = { names: labels?.names ?? [], favourable: this.#disclosure.supervision.favourable };
    return new Model({
      blueprint,
      weights,
      encoding,
      linkRule,
      groupRule: blueprint.method.needsGroupsToPredict?.(blueprint.options) ? groupRuleOf(schema) : undefined,
      classes,
      groupNames: this.#disclosure.groupNames,
    });
  }

  #encoding(scaling: Scaling, sensitiveAsFeature: boolean): Encoding {
    const fit = () => fitEncoding(this.#disclosure.visible, { scaling, sensitiveAsFeature });
    return this.#owner.memo([scaling, sensitiveAsFeature], fit);
  }

  #uploaded(encoding: Encoding, withGroups: boolean): DeviceGraph {
    const { visible, groupNames } = this.#disclosure;
    const upload = () => uploadGraph(visible, encoding, withGroups ? groupNames : undefined);
    return this.#owner.memo([encoding, withGroups], upload).graph;
  }

  /** One for all recipes. Its estimator reads the usual encoding, which has no sensitive column. */
  #membership({ order }: DeviceGraph): Membership {
    return this.#owner.memo(["membership"], () => {
      const { knownGroups, groupCount, hidden } = this.#disclosure.supervision;
      const known = order.arrange(knownGroups);
      if (hidden.length === 0 || groupCount < 2) return new Membership(known, groupCount);
      const graph = this.#uploaded(this.#encoding("robust", false), false);
      const estimate = estimateGroups(graph, known, groupCount, this.#options.seed);
      return new Membership(known, groupCount, pickRows(order.positions, hidden), estimate);
    });
  }

  /** A backbone that was trained earlier, fitted to this graph's columns. */
  #transfer({ pretrained, settings: { sensitiveAsFeature } }: Recipe) {
    if (!pretrained) return undefined;
    return this.#owner.memo([pretrained, sensitiveAsFeature], () =>
      transfer(pretrained, this.#disclosure.visible, sensitiveAsFeature, this.#options.seed),
    );
  }

  async #backbone(recipe: Recipe, { graph }: Task): Promise<Weights> {
    const { pretraining, settings } = recipe;
    const transferred = this.#transfer(recipe);
    if (transferred) return transferred.weights;
    const key = JSON.stringify([pretraining, settings.scaling, settings.sensitiveAsFeature]);
    const weights =
      this.#backbones.get(key) ??
      (await pretrainBackbone(graph, pretraining, this.#options.seed, this.#watcher("pre-training")));
    this.#backbones.set(key, weights);
    return weights;
  }

  #watcher(stage: string): Watcher {
    const { signal, onProgress, seed } = this.#options;
    return { signal, onProgress: (progress) => onProgress?.({ ...progress, stage, seed }) };
  }

  #requireTwo({ name, onlyTwo = [] }: Recipe["method"]): void {
    const { groupCount, classCount } = this.#disclosure.supervision;
    const found = {
      groups: { count: groupCount, remedy: "large enough to learn from. Choose another method, or regroup" },
      classes: { count: classCount, remedy: "of them. Choose another method, or name one in --positive" },
    };
    for (const kind of onlyTwo) {
      const { count, remedy } = found[kind];
      if (count === 2) continue;
      throw new InputError(
        `${name} is defined for two ${kind}, and ${this.#graph.name} has ${count} ${remedy}.`,
      );
    }
  }

  #checkThreshold(threshold: number): void {
    const { classCount } = this.#disclosure.supervision;
    if (classCount === 2 || threshold === 0.5) return;
    throw new InputError(
      `--threshold decides between two classes, and ${this.#graph.name} has ${classCount}. Leave it out, or make two with --positive.`,
    );
  }

  #requireGroups(method: string): void {
    const { name, groups } = this.#graph;
    if (!groups)
      throw new InputError(
        `${method} needs groups, and ${name} has none. Name their column with --sensitive.`,
      );
    if (groups.names.length < 2 || this.#disclosure.groupNames.length === 0) {
      throw new InputError(
        `${method} needs two groups, and known members of them outside the test split. ${name} has too few: give more groups, or raise --known-groups.`,
      );
    }
  }
}
