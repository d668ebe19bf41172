// GraphPAR (Zhang et al. 2024): an adapter g on frozen embeddings h, trained to ignore moves h + t·a
// along the direction a from one group's mean to the other's.
import { z } from "zod";
import {
  Adam,
  add,
  clamp,
  concatenate,
  crossEntropy,
  divide,
  full,
  greater,
  indices,
  matmul,
  maximum,
  mean,
  multiply,
  negate,
  replayable,
  Selection,
  scope,
  slice,
  sqrt,
  squaredNorm,
  subtract,
  type Tensor,
  type Variable,
  weightedSum,
  withoutGradient,
  zeros,
} from "../autograd/index.ts";
import { groupMeans, groupMembers } from "../groups/index.ts";
import { type Backbone, BatchNorm, DenseSignal, Linear, Mlp } from "../nn/index.ts";
import {
  backboneOf,
  type Decide,
  type DeviceGraph,
  type Diagnostics,
  defineMethod,
  type Examination,
  type Network,
  type Setup,
  type Task,
  taskLoss,
} from "../training/index.ts";

const graphParOptions = z.strictObject({
  variant: z
    .enum(["randat", "minmax"])
    .default("minmax")
    .describe("train on random moves, or against the worst"),
  epsilon: z
    .number()
    .min(0)
    .default(0.5)
    .describe("ε, the longest move, in distances between the groups' means"),
  draws: z.int().min(1).max(100).default(20).describe("moves drawn for each node in each epoch"),
  lambda: z.number().min(0).default(0.1).describe("λ, the weight of the worst move in minmax"),
});

type Options = z.output<typeof graphParOptions>;

/** Keeps the gradient of a length finite at 0. */
const TINY = 1e-12;

class GraphPar implements Network {
  readonly #setup: Setup<Options>;
  readonly #backbone: Backbone;
  readonly #mlp: Mlp;
  readonly #norm: BatchNorm;
  readonly #head: Linear;
  readonly #direction: Variable;

  constructor(setup: Setup<Options>) {
    const { parameters, classCount } = setup;
    const { width } = setup.settings;
    this.#setup = setup;
    this.#backbone = backboneOf(setup, { frozen: true });
    this.#mlp = new Mlp(parameters.at("adapter"), [width, Math.ceil(width / 2), width]);
    this.#norm = new BatchNorm(parameters.at("norm"), width, { momentum: 1 });
    this.#head = new Linear(parameters.at("head"), width, classCount);
    this.#direction = parameters.statistic("direction", [1, width]);
  }

  logits(graph: DeviceGraph, rows?: Selection): Tensor {
    return this.#head.forward(this.#adapt(this.#embed(graph, rows)));
  }

  embed(graph: DeviceGraph): Tensor {
    return this.#adapt(this.#embed(graph));
  }

  trainer(task: Task): () => Tensor {
    const { parameters, options, settings } = this.#setup;
    const members = groupMembers(task.knownGroups, task.groupCount);
    const means = groupMeans(new DenseSignal(this.#embed(task.graph)), members);
    this.#direction.assign(subtract(slice(means, 0, 1, 2), slice(means, 0, 0, 1)));
    const h = this.#embed(task.graph, task.train.rows);
    const copies = options.variant === "randat" ? options.draws : 0;
    const batch = () => concatenate([h, ...this.#draws(task, copies).map((t) => this.#moved(h, t))], 0);
    const loss = options.variant === "randat" ? this.#randAt(batch, task) : this.#minMax(h, task);
    const adam = new Adam(parameters.trainable(), settings);
    return replayable(() => {
      const value = adam.minimise(loss);
      // Batch norm gets the new weights' statistics. Lagging ones shrink the logits, which passes for fairness.
      this.#adapt(batch(), true);
      return value;
    });
  }

  /** The logits are linear in t, but for a kink where a hidden unit's input crosses 0. So kinks and ends decide. */
  certify(graph: DeviceGraph, decide: Decide, rows?: Selection): Uint8Array {
    const h = this.#embed(graph, rows);
    const [hidden] = this.#mlp.layers;
    const epsilon = full([], this.#setup.options.epsilon);
    const kinks = clamp(divide(negate(hidden.forward(h)), matmul(this.#direction, hidden.weight)), epsilon);
    const atKinks = Array.from({ length: kinks.width }, (_, unit) => slice(kinks, 1, unit, unit + 1));
    const own = decide(() => this.logits(graph, rows));
    const moved = [negate(epsilon), epsilon, ...atKinks].map((t) =>
      decide(() => this.#head.forward(this.#adapt(this.#moved(h, t)))),
    );
    return Uint8Array.from(own, (decision, row) => +moved.every((decisions) => decisions[row] === decision));
  }

  diagnostics({ graph, decide, testNodes }: Examination): Diagnostics {
    const holds = this.certify(graph, decide, Selection.of(testNodes, graph.nodeCount));
    return { certifiedShare: holds.length > 0 ? holds.filter(Boolean).length / holds.length : null };
  }

  /** The cross-entropy of h and of its moved copies. */
  #randAt(batch: () => Tensor, { train }: Task): () => Tensor {
    const targets = indices(
      Array.from({ length: this.#setup.options.draws + 1 }, () => [...train.labels]).flat(),
    );
    return () => mean(crossEntropy(this.#head.forward(this.#adapt(batch(), true)), targets));
  }

  /** The cross-entropy of h, plus λ·mean maxₜ ‖g(h + t·a) − g(h)‖. */
  #minMax(h: Tensor, task: Task): () => Tensor {
    return () => {
      const t = withoutGradient(() => this.#worstMove(h, this.#draws(task)));
      const [moved, adapted] = [this.#moved(h, t), h].map((batch) => this.#adapt(batch, true));
      const distance = () => mean(sqrt(add(squaredNorm(subtract(moved, adapted)), TINY)));
      return weightedSum(taskLoss(this.#head.forward(adapted), task), [this.#setup.options.lambda, distance]);
    };
  }

  #worstMove(h: Tensor, draws: Tensor[]): Tensor {
    const adapted = this.#adapt(h);
    let [worst, farthest] = [zeros([h.rows, 1]), zeros([h.rows, 1])];
    for (const t of draws) {
      const distance = scope(() => squaredNorm(subtract(this.#adapt(this.#moved(h, t)), adapted)));
      worst = add(worst, multiply(greater(distance, farthest), subtract(t, worst)));
      farthest = maximum(farthest, distance);
    }
    return worst;
  }

  /** t ~ U(−ε, ε), for each training node. */
  #draws({ random, train }: Task, count = this.#setup.options.draws): Tensor[] {
    const { epsilon } = this.#setup.options;
    return Array.from({ length: count }, () => random.uniform([train.rows.count, 1], epsilon));
  }

  #moved(h: Tensor, t: Tensor): Tensor {
    return add(h, multiply(t, this.#direction));
  }

  #adapt(h: Tensor, training = false): Tensor {
    return this.#norm.forward(this.#mlp.forward(h), { training });
  }

  #embed({ features, adjacency }: DeviceGraph, rows?: Selection): Tensor {
    return this.#setup.cache.memo([adjacency, rows], () => this.#backbone.forward(features, adjacency, rows));
  }
}

export const graphPar = defineMethod({
  name: "graphpar",
  ignores: () => ["skip"],
  options: graphParOptions,
  defaults: { learningRate: 0.01 },
  pretrained: true,
  fair: true,
  needsStatedGroups: () => true,
  onlyTwo: ["groups"],
  fairnessWeight: { name: "epsilon", values: [0.1, 0.5, 1, 2, 4] },
  searchSpace: { variant: ["randat", "minmax"], epsilon: [0.5, 1, 3], learningRate: [0.003, 0.01] },
  create: (setup) => new GraphPar(setup),
});
