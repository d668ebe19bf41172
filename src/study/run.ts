// One seed's split of a graph, on the device. Recipes that are trained in the same run share what they can of it.

import { everyRow, pickRows, rowsWhere, UNKNOWN } from "../arrays.ts";
import { type Device, Random, Scope } from "../autograd/index.ts";
import {
  checkGraph,
  contentOrder,
  deal,
  type Encoding,
  type EncodingOptions,
  encodedNames,
  encodingFit,
  featurePositions,
  type Graph,
  SPLIT_NAMES,
} from "../data/index.ts";
import { type Disclosure, disclose, estimateGroups, groupCodes, Membership } from "../groups/index.ts";
import { atOnce, type Steps } from "../io/index.ts";
import { transfer } from "../model/index.ts";
import type { Weights } from "../nn/index.ts";
import { POINT_OPTIONS } from "../policy/index.ts";
import {
  arraysOf,
  type Blueprint,
  createTask,
  DeviceGraph,
  deviceOf,
  type Execution,
  type GraphArrays,
} from "../training/index.ts";
import type { Recipe } from "./recipe.ts";
import { checkRecipeFits } from "./requirements.ts";

export interface RunOptions extends Execution {
  readonly seed: number;
  readonly knownGroups?: number;
}

const readsGroups = ({ method, options }: Recipe) => method.needsGroupsToPredict?.(options) ?? false;

export class Run {
  readonly device: Device;
  readonly graph: Graph;
  readonly options: RunOptions;
  readonly disclosure: Disclosure;
  /** Pre-trained weights, by the settings that made them. */
  readonly backbones = new Map<string, Weights>();
  /** The shares that the unmitigated model approves, by the threshold or the costs that were stated. */
  readonly shares = new Map<string, number>();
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
    return atOnce(this.preparation(recipe));
  }

  /** `prepare`, in steps. */
  *preparation(recipe: Recipe) {
    checkRecipeFits(recipe, this.graph, this.disclosure);
    const { method, options, settings, pretrained } = recipe;
    const { scaling, sensitiveAsFeature, increasing = [], decreasing = [] } = settings;
    const { supervision, graph: visible } = this.disclosure.training;
    const { seed } = this.options;

    const owner = this.#owner;
    const reading = { scaling, sensitiveAsFeature, directed: [...increasing, ...decreasing] };
    const transferred =
      pretrained &&
      owner.memo([pretrained, JSON.stringify(reading)], () =>
        transfer(pretrained, visible, { ...reading, rows: this.#rowsOutsideTest() }, seed),
      );
    const encoding = transferred?.encoding ?? (yield* this.#encoding(reading));
    const graph = yield* this.#uploaded(encoding, readsGroups(recipe));
    yield;
    const task = owner.memo(
      [graph, settings.priorCorrection, ...POINT_OPTIONS.map((name) => settings[name])],
      () =>
        createTask(graph, supervision, settings, {
          random: new Random(seed),
          membership: () => this.#membership(graph),
          folds: (count) => graph.order.arrange(this.#folds(count)),
        }),
    );
    yield;
    const { classCount, groupCount, threshold } = task;
    const sizes = { featureCount: encodedNames(encoding).length, classCount, groupCount };
    const sensitivePositions = featurePositions(encoding, encoding.sensitive);
    const blueprint: Blueprint = {
      method,
      options,
      settings,
      seed,
      threshold,
      encoding,
      sensitivePositions,
      ...sizes,
    };
    return { encoding, task, blueprint, transferred };
  }

  #rowsOutsideTest(): Int32Array {
    const { split } = this.disclosure.training.supervision;
    return rowsWhere(split.length, (row) => SPLIT_NAMES[split[row]] !== "test");
  }

  *#once<Result>(keys: readonly unknown[], make: () => Steps<Result>): Steps<Result> {
    const kept = this.#owner.memo(keys, (): { result?: Result } => ({}));
    kept.result ??= yield* make();
    return kept.result;
  }

  #encoding(options: EncodingOptions): Steps<Encoding> {
    return this.#once([JSON.stringify(options)], () =>
      encodingFit(this.disclosure.training.graph, { ...options, rows: this.#rowsOutsideTest() }),
    );
  }

  /**
   * The graph that a recipe's model scores at the end. Under a split by date it has the later rows too. Sums over
   * links follow the order of the nodes, so where they are read, that order is the one that a saved model would use.
   */
  wholeGraph(recipe: Recipe, readsLinks: boolean): DeviceGraph {
    const { visible, training } = this.disclosure;
    const { encoding, task } = this.prepare(recipe);
    if (visible === training.graph && !(readsLinks && task.graph.hasLinks)) return task.graph;
    return this.#owner.memo(["whole", task.graph], () => {
      const arrays = atOnce(this.#arrays(visible, encoding));
      return new DeviceGraph({ ...arrays, groups: this.#groupsOf(visible, readsGroups(recipe)) });
    });
  }

  #arrays(graph: Graph, encoding: Encoding): Steps<GraphArrays> {
    return this.#once([graph, encoding], () => arraysOf(graph, encoding));
  }

  #uploaded(encoding: Encoding, withGroups: boolean): Steps<DeviceGraph> {
    return this.#once([encoding, withGroups], () => this.#upload(encoding, withGroups));
  }

  *#upload(encoding: Encoding, withGroups: boolean): Steps<DeviceGraph> {
    const { graph, supervision } = this.disclosure.training;
    const { labels, knownGroups } = supervision;
    const turns = this.#owner.memo(["turns"], () =>
      contentOrder(graph, everyRow(labels.length), [labels, knownGroups]),
    );
    const arrays = yield* this.#arrays(graph, encoding);
    yield;
    return this.#owner.run(
      () => new DeviceGraph({ ...arrays, turns, groups: this.#groupsOf(graph, withGroups) }),
    );
  }

  #groupsOf(graph: Graph, areRead: boolean): Int32Array | undefined {
    return areRead ? groupCodes(graph, this.disclosure.groupNames) : undefined;
  }

  /** They follow the split and not the seed, so that two seeds on one split decide alike. */
  #folds(count: number): Int32Array {
    const { split, labels, knownGroups } = this.disclosure.training.supervision;
    const classes = labels.map((label, row) => (SPLIT_NAMES[split[row]] === "unused" ? UNKNOWN : label));
    const dealing = {
      classes,
      groups: knownGroups,
      pattern: [...everyRow(count)],
      seed: 0,
      purpose: "folds",
    };
    return this.#owner.memo(["folds", count], () => deal(this.disclosure.training.graph, dealing).parts);
  }

  /** One for all recipes. Its estimator reads the usual encoding, which has no sensitive column. */
  #membership({ order }: DeviceGraph): Membership {
    return this.#owner.memo(["membership"], () => {
      const { knownGroups, groupCount, hidden, memberships } = this.disclosure.training.supervision;
      if (memberships) return Membership.given(order.arrange(memberships, groupCount), groupCount);
      const known = order.arrange(knownGroups);
      if (hidden.length === 0 || groupCount < 2) return new Membership(known, groupCount);
      const encoding = atOnce(this.#encoding({ scaling: "rank", sensitiveAsFeature: false, directed: [] }));
      const graph = atOnce(this.#uploaded(encoding, false));
      const estimate = estimateGroups(graph, known, groupCount, this.options.seed);
      return new Membership(known, groupCount, pickRows(order.positions, hidden), estimate);
    });
  }
}
