// The training and validation rows in batches, each row with the member that holds it out.

import { joinedRows, pickRows } from "../../arrays.ts";
import {
  type Indices,
  indices,
  type Scope,
  scope,
  slice,
  type Tensor,
  tensor,
} from "../../autograd/index.ts";
import { Draws } from "../../draws.ts";
import { classSharesOf, type DeviceGraph, type Task, weightsAt } from "../../training/index.ts";
import { MEMBERS, type TableRows } from "./branch.ts";
import { HOPS } from "./hops.ts";
import { positionsOf } from "./positions.ts";

export interface TableBatch extends TableRows {
  /** Its place among `Folds.nodes`. */
  readonly first: number;
  /** Each row's label, once for each member. */
  readonly targets: Indices;
  /** [rows × members, 1]: a row's weight for the members that train on it, and 0 for the other. */
  readonly weights: Tensor;
}

/** Training never passes over more rows than this, so a larger table gives a sample. */
const MOST_ROWS = 1_000_000;

/** On a large graph, the rows' columns and link means may take about this many numbers. */
const MOST_CELLS = 64_000_000;
const FEWEST_ROWS = 100_000;

/** No row's label counts as less likely than one in this many. */
const MOST_SURPRISE = 1e12;

/** More rows would tell the gaps little better. */
const MOST_JUDGED = 60_000;

const mostRowsOf = ({ isLarge, encoding }: DeviceGraph) =>
  isLarge
    ? Math.min(
        MOST_ROWS,
        Math.max(FEWEST_ROWS, Math.floor(MOST_CELLS / (HOPS + 1) / encoding.columns.length)),
      )
    : MOST_ROWS;

export class Folds {
  /** Shuffled. */
  readonly nodes: Int32Array;
  readonly labels: Int32Array;
  readonly members: Int32Array;
  /** With a mean of 1. */
  readonly weights: Float32Array;
  /** For each class, its share of the population over its share of these rows. */
  readonly classWeights: readonly number[];
  readonly #task: Task;
  readonly #owner: Scope;

  constructor(task: Task, owner: Scope) {
    const { train, validation, supervision, classShares } = task;
    const all = joinedRows(train.nodes, validation.nodes).sort();
    this.#task = task;
    this.#owner = owner;
    this.nodes = new Draws(task.random.fork("batches").nextKey())
      .shuffle(all)
      .subarray(0, mostRowsOf(task.graph));
    this.labels = pickRows(supervision.labels, this.nodes);
    this.members = pickRows(task.folds(MEMBERS), this.nodes);
    this.weights = weightsAt(this.nodes, supervision) ?? new Float32Array(this.nodes.length).fill(1);
    this.classWeights = classSharesOf(all, supervision).map((share, label) => classShares[label] / share);
  }

  /** The frontier is judged on so many of the first rows. */
  get judgedCount(): number {
    return Math.min(this.nodes.length, MOST_JUDGED);
  }

  /** The first `count` rows, in batches of one size, which is near `size`. The last overlaps the one before it. */
  batches(size: number, links: Tensor | undefined, count = this.nodes.length): TableBatch[] {
    const batchCount = Math.ceil(count / size);
    const rows = Math.ceil(count / batchCount);
    return Array.from({ length: batchCount }, (_, index) => {
      const first = Math.min(index * rows, count - rows);
      const { targets, weights } = this.#byMember(first, rows);
      return {
        first,
        positions: this.#positions(first, first + rows),
        links: links && slice(links, 0, first, first + rows),
        targets: indices(targets),
        weights: tensor(weights, [weights.length, 1]),
      };
    });
  }

  /** The judged rows are read in several kinds of batches, so theirs are kept. */
  #positions(first: number, end: number): Tensor {
    const { graph } = this.#task;
    if (end > this.judgedCount) return positionsOf(graph, this.nodes.subarray(first, end));
    const judged = this.#owner.memo([this], () =>
      positionsOf(graph, this.nodes.subarray(0, this.judgedCount)),
    );
    return slice(judged, 0, first, end);
  }

  #byMember(first: number, rows: number) {
    const { labels, members, weights: own } = this;
    const targets = new Int32Array(rows * MEMBERS);
    const weights = new Float32Array(rows * MEMBERS);
    for (let row = first, at = 0; at < targets.length; row++) {
      for (let member = 0; member < MEMBERS; member++, at++) {
        targets[at] = labels[row];
        weights[at] = own[row] * +(members[row] !== member);
      }
    }
    return { targets, weights };
  }

  /** [rows, classes]: each row's logits by the member that holds it out, from all members' logits of a batch. */
  heldOut<Batch extends TableBatch>(
    batches: readonly Batch[],
    logitsOf: (batch: Batch) => Tensor,
  ): Float32Array {
    const { classCount, graph } = this.#task;
    const last = batches[batches.length - 1];
    const logits = new Float32Array((last.first + last.positions.rows) * classCount);
    for (const batch of batches) {
      const all = scope(() => logitsOf(batch).toArray(), graph.device);
      this.#pickHeldOut(all, batch.first, logits);
    }
    return logits;
  }

  #pickHeldOut(all: Float32Array, first: number, logits: Float32Array): void {
    const { classCount } = this.#task;
    for (let start = 0, row = first; start < all.length; start += MEMBERS * classCount, row++) {
      const from = start + this.members[row] * classCount;
      for (let label = 0; label < classCount; label++) logits[row * classCount + label] = all[from + label];
    }
  }

  /** The cross-entropy of each of the first rows, times its weight. */
  losses(logits: Float32Array): Float32Array {
    const { classCount } = this.#task;
    const losses = new Float32Array(logits.length / classCount);
    for (let row = 0, first = 0; row < losses.length; row++, first += classCount) {
      const own = logits[first + this.labels[row]];
      let surprise = 0;
      for (let at = first; at < first + classCount; at++)
        surprise += logits[at] === own ? 1 : Math.exp(logits[at] - own);
      losses[row] = this.weights[row] * Math.log(Math.min(surprise, MOST_SURPRISE));
    }
    return losses;
  }
}
