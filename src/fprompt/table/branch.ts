// The table branch: small networks side by side, each with one hidden layer and a linear path. Their logits are averaged.

import { everyRow } from "../../arrays.ts";
import {
  add,
  addLeaky,
  concatenate,
  matmul,
  mean,
  multiply,
  reshape,
  type Selection,
  scope,
  slice,
  type Tensor,
  tensor,
  type Variable,
} from "../../autograd/index.ts";
import type { Parameters } from "../../nn/index.ts";
import { uniform, zero } from "../../nn/index.ts";
import type { DeviceGraph, Setup } from "../../training/index.ts";
import type { FPromptOptions } from "../options.ts";
import { Basis } from "./basis.ts";
import { LinkMeans } from "./link-means.ts";

/** Each member holds out one fold of the rows, so every row has a score from a member that never saw its label. */
export const MEMBERS = 5;

/** What the members read of some rows. */
export interface TableRows {
  readonly positions: Tensor;
  readonly links?: Tensor;
}

/** Weights on a row's terms, and on what its links say. */
export class InputLayer {
  readonly terms: Variable;
  readonly links: Variable | undefined;
  readonly bias: Variable;
  readonly #basis: Basis;

  constructor(parameters: Parameters, basis: Basis, linkWidth: number, width: number, bound = 0) {
    const initial = bound > 0 ? uniform(bound) : zero;
    this.#basis = basis;
    this.terms = parameters.weight("terms", [basis.terms.length, width], initial);
    if (linkWidth > 0) this.links = parameters.weight("links", [linkWidth, width], zero);
    this.bias = parameters.weight("bias", [width], initial);
  }

  forward({ positions, links }: TableRows, table = this.#basis.tableOf(this.terms), slope = 1): Tensor {
    const { bias } = this;
    const rest = links && this.links ? matmul(links, this.links, { bias }) : bias;
    return addLeaky(this.#basis.read(table, positions), rest, slope);
  }
}

export class TableBranch {
  readonly basis: Basis;
  readonly linkMeans: LinkMeans | undefined;
  readonly hidden: InputLayer;
  readonly linear: InputLayer;
  readonly output: Variable;
  readonly #setup: Setup<FPromptOptions>;
  /** [members × units, members × classes]: 1 where a unit and an output are the same member's. */
  readonly #own: Tensor;

  constructor(setup: Setup<FPromptOptions>) {
    const { options, classCount, encoding } = setup;
    const parameters = setup.parameters.at("table");
    const [units, outputs] = [MEMBERS * options.units, MEMBERS * classCount];
    this.#setup = setup;
    this.basis = new Basis(encoding);
    if (options.links !== "none") this.linkMeans = new LinkMeans(parameters.at("linkMeans"), setup);
    const linkWidth = this.linkMeans?.width ?? 0;
    const bound = 1 / Math.sqrt(this.basis.terms.length + 1);
    this.hidden = new InputLayer(parameters.at("hidden"), this.basis, linkWidth, units, bound);
    this.linear = new InputLayer(parameters.at("linear"), this.basis, linkWidth, outputs);
    this.output = parameters.weight("output", [units, outputs], uniform(1 / Math.sqrt(options.units)));
    const isOwn = (cell: number) =>
      +(Math.floor(cell / outputs / options.units) === Math.floor((cell % outputs) / classCount));
    this.#own = tensor(
      new Float32Array(units * outputs).map((_, cell) => isOwn(cell)),
      [units, outputs],
    );
  }

  /** [rows, members × units] */
  units(rows: TableRows): Tensor {
    return this.hidden.forward(rows, this.#tableOf(this.hidden), 0);
  }

  /** [rows, members × classes] */
  memberLogits(rows: TableRows, units = this.units(rows)): Tensor {
    return add(this.fromUnits(units, this.output), this.linear.forward(rows, this.#tableOf(this.linear)));
  }

  fromUnits(units: Tensor, output: Tensor): Tensor {
    return matmul(units, multiply(output, this.#own));
  }

  logits(graph: DeviceGraph, rows?: Selection): Tensor {
    const nodes = rows?.toArray() ?? everyRow(graph.nodeCount);
    const links = this.linkMeans?.at(graph, rows);
    const blockAt = (first: number) => {
      const end = Math.min(first + BLOCK_ROWS, nodes.length);
      const positions = graph.positions(nodes.subarray(first, end));
      return this.mean(this.memberLogits({ positions, links: links && slice(links, 0, first, end) }));
    };
    if (nodes.length <= BLOCK_ROWS) return blockAt(0);
    const blocks = Array.from(
      { length: Math.ceil(nodes.length / BLOCK_ROWS) },
      (_, block) => block * BLOCK_ROWS,
    );
    return concatenate(
      blocks.map((first) => scope(() => blockAt(first))),
      0,
    );
  }

  /** [rows, classes], from each member's. */
  mean(logits: Tensor): Tensor {
    const { classCount } = this.#setup;
    return reshape(mean(reshape(logits, [logits.rows, MEMBERS, classCount]), 1), [logits.rows, classCount]);
  }

  /** A trained model works its tables out once. */
  #tableOf({ terms }: InputLayer): Tensor {
    const make = () => this.basis.tableOf(terms);
    return terms.frozen ? this.#setup.cache.memo([terms], make) : make();
  }
}

/** Rows are scored in blocks, whose hidden units stay in the cache. */
const BLOCK_ROWS = 4096;
