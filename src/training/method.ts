// The one interface behind which every method stands, ours and yours.
import { z } from "zod";
import type { Random, Scope, Selection, Tensor } from "../autograd/index.ts";
import type { Encoding } from "../data/index.ts";
import type { Metrics } from "../metrics/index.ts";
import type { Parameters, Weights } from "../nn/index.ts";
import type { PolicyOutcome, Reading } from "../policy/index.ts";
import type { DeviceGraph } from "./device-graph.ts";
import type { Watcher } from "./loop.ts";
import type { Settings } from "./settings.ts";
import type { Batch, Task } from "./task.ts";

/** The sizes that a network is built for. */
export interface Dimensions {
  readonly featureCount: number;
  /** The columns that the features come from. */
  readonly encoding: Encoding;
  /** The features that hold the sensitive column; none without `sensitiveAsFeature`. */
  readonly sensitivePositions: readonly number[];
  readonly classCount: number;
  /** Groups that are too small to learn from are not counted. */
  readonly groupCount: number;
}

/** What a network is built from, for training and again for prediction. */
export interface Setup<Options = unknown> extends Dimensions {
  /** Every variable declared here is saved with the model. A pre-trained backbone waits under "backbone". */
  readonly parameters: Parameters;
  readonly options: Options;
  readonly settings: Settings;
  /** The same in training and prediction, for draws that are part of the model. */
  readonly random: Random;
  /** Lives as long as the network. Its `memo` keeps what is worked out once per graph. */
  readonly cache: Scope;
}

/** What a trained network is measured on. Its weights are fixed by then, so it may see everyone's group. */
export interface Examination extends Pick<Task, "graph" | "groupCount" | "favourable"> {
  readonly groups: Int32Array;
  readonly testNodes: Int32Array;
  /** The logits of every node, with the prior correction. */
  logits(): Tensor;
  readonly decide: Decide;
}

/** The decisions that the model takes on a network's logits. */
export type Decide = (logits: () => Tensor) => Int32Array;

/** Named figures about a method's inner workings. Null where one is undefined. */
export type Diagnostics = Readonly<Record<string, number | null>>;

/** A network as one hidden layer, to whose sums each cell adds what `interpolate` reads from a table. */
export interface HiddenLayer {
  /** [positions, width] */
  readonly table: Float32Array;
  /** Each column's first row in the table, and then the end. */
  readonly starts: readonly number[];
  /** The sums of one given person. */
  readonly sums: Float32Array;
  /** So many of the sums pass through a ReLU, and the others stay as they are. */
  readonly rectified: number;
  /** [width, classes] */
  readonly output: Float32Array;
}

/** What a method's `create` returns: how to score, how to take a training step, and optional hooks. */
export interface Network {
  /** False where a node's score follows from its own row alone. */
  readonly readsLinks?: boolean;
  /** The hops that a score is known to read. Layers count by themselves. */
  readonly hops?: number;
  /** [rows, classes], for any graph with the same features. The prior correction is added afterwards. */
  logits(graph: DeviceGraph, rows?: Selection): Tensor;
  /** Fits the statistics, and returns a function that takes one step on a batch and gives the loss. */
  trainer(task: Task): (batch: Batch) => Tensor;
  /** Its step reads only its batch, through the backbone's layers. So it can take sampled neighbourhoods. */
  readonly canBeSampled?: boolean;
  /** Returns a function that gives each step's batch. Without it, a batch is the whole graph or a sample. */
  batches?(task: Task): () => Batch;
  /** [nodes, width]: the last hidden layer, for `model.embed`. */
  embed?(graph: DeviceGraph): Tensor;
  /** Runs once, on the weights that validation has chosen. */
  calibrate?(task: Task): void;
  /** 1 for each row whose decision is proved to hold under the method's perturbation. */
  certify?(graph: DeviceGraph, decide: Decide, rows?: Selection): Uint8Array;
  /** If that is how it scores people who have no links, their reasons come much sooner. The graph holds one. */
  hiddenLayer?(person: DeviceGraph): HiddenLayer | undefined;
  diagnostics?(examination: Examination): Diagnostics;
}

/** Everything that it takes to build a network, except its weights. */
export interface Blueprint<Options = unknown> extends Dimensions {
  readonly method: Method;
  readonly options: Options;
  readonly settings: Settings;
  readonly seed: number;
  /** The score from which the decision is the positive class. Training sets it. */
  readonly threshold: number;
}

export interface Validation {
  readonly metrics: Metrics;
  readonly reading: Reading;
  /** The nodes that it was measured on, and their logits: [nodes, classes]. */
  readonly nodes: Int32Array;
  readonly logits: Float32Array;
}

export interface CurvePoint {
  readonly epoch: number;
  readonly loss: number;
  readonly validation: Metrics;
}

/** A trained model, and how it was chosen. */
export interface Fit {
  /** Its options are those that validation chose. */
  readonly blueprint: Blueprint;
  readonly weights: Weights;
  readonly validation: Validation;
  readonly bestEpoch: number;
  readonly curve: readonly CurvePoint[];
  readonly policy: PolicyOutcome;
  /** The same model before its gaps were narrowed, where the method has one. */
  readonly unmitigated?: Pick<Fit, "blueprint" | "weights"> & {
    readonly validation: Omit<Validation, "metrics">;
  };
  /** The held-out AUC without the links and with them, where the method tried both. */
  readonly links?: { readonly without: number | null; readonly with: number | null; readonly used: boolean };
}

/** What training a recipe needs. */
export interface Work<Options = unknown> {
  readonly blueprint: Blueprint<Options>;
  readonly task: Task;
  /** The pre-trained weights. The first call trains them. */
  backbone(): Promise<Weights>;
  /** The user brought the backbone, and wants it used. */
  readonly isTransferred: boolean;
  watcher(stage: string): Watcher;
}

/** Values to try, by the name of a method's own option or of a shared setting. */
export type SearchSpace = Readonly<Record<string, readonly unknown[]>>;

/** The option, a method's own or a shared setting, that trades utility for fairness. */
export interface FairnessWeight {
  readonly name: string;
  /** From the least fair to the fairest. */
  readonly values: readonly unknown[];
}

/** A way to build and train a network. Define one with `defineMethod`, and pass it wherever a method's name goes. */
export interface Method<Options = unknown> {
  readonly name: string;
  /** Validates the method's own options and gives their defaults. */
  readonly options?: z.ZodType<Options>;
  /** Shared settings that it wants different from the usual defaults. */
  readonly defaults?: Partial<Settings & { pretrainEpochs: number; pretrainLearningRate: number }>;
  /** Its own options under `preset: "paper"`. */
  readonly paperOptions?: Partial<Options>;
  /** It starts from a pre-trained backbone. */
  readonly pretrained?: boolean;
  /** It aims at fairness: it needs groups to train, and validation weighs its gaps. */
  readonly fair?: boolean;
  /** It reads `task.knownGroups`, so probabilities of groups will not do. */
  needsStatedGroups?(options: Options): boolean;
  /** It holds the settings `increasing` and `decreasing` for every input. */
  holdsDirections?(options: Options): boolean;
  /** It is defined for exactly two of these, and other data is refused. */
  readonly onlyTwo?: readonly ("groups" | "classes")[];
  /** It reads each node's group from the graph that it scores. */
  needsGroupsToPredict?(options: Options): boolean;
  /** The shared settings, and its own options, that a model with these options does not depend on. Results leave them out. */
  ignores?(options: Options): readonly string[];
  /** Variants of the options. Each is trained, and validation keeps the best. */
  candidates?(options: Options): Options[];
  /** Where `search` looks by default. Every method gets the same number of trials, whatever the size of its space. */
  readonly searchSpace?: SearchSpace;
  /** What `compare` varies to draw its trade-off curve. */
  readonly fairnessWeight?: FairnessWeight;
  create(setup: Setup<Options>): Network;
  /** For a method that trains in stages. Without it, or if it gives nothing, its network takes steps until validation stops it. */
  fit?(work: Work<Options>): Promise<Fit> | undefined;
}

/** Defines a method of your own, and infers the type of its options from their schema. */
export function defineMethod<Options>(method: Method<Options>): Method<Options> {
  return method;
}

export const customMethod = z.custom<Method>(
  (given) => typeof given === "object" && given !== null && "create" in given,
  "expected a method's name, or what defineMethod returns",
);
