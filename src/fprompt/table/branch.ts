// The table branch: small networks side by side, each with one hidden layer and a linear path. Their logits are averaged.

import { everyRow } from "../../arrays.ts";
import {
  add,
  concatenate,
  identity,
  matmul,
  maximum,
  mean,
  multiply,
  reshape,
  type Selection,
  scope,
  type Tensor,
  tensor,
  type Variable,
} from "../../autograd/index.ts";
import { type Parameters, uniform, zero } from "../../nn/index.ts";
import type { DeviceGraph, HiddenLayer, Setup } from "../../training/index.ts";
import type { FPromptOptions } from "../options.ts";
import { Basis } from "./basis.ts";
import { LinkMeans } from "./link-means.ts";
import { matrixOf } from "./matrix.ts";
import { positionsOf } from "./positions.ts";

/** Each member holds out one fold of the rows, so every row has a score from a member that never saw its label. */
export const MEMBERS = 5;

/** Rows are scored in blocks, whose hidden units stay in the cache. */
const BLOCK_ROWS = 2048;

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

  constructor(parameters: Parameters, basis: Basis, linkWidth: number, width: number, initial = zero) {
    this.#basis = basis;
    this.terms = parameters.weight("terms", [basis.terms.length, width], initial);
    if (linkWidth > 0) this.links = parameters.weight("links", [linkWidth, width], zero);
    this.bias = parameters.weight("bias", [width], initial);
  }

  /** A row of weights for each position. */
  table(): Tensor {
    return this.#basis.tableOf(this.terms);
  }

  /** Pass the `table` where many batches share it. */
  forward({ positions, links }: TableRows, table = this.table()): Tensor {
    const { bias } = this;
    const rest = links && this.links ? matmul(links, this.links, { bias }) : bias;
    return add(this.#basis.read(table, positions), rest);
  }
}

export class TableBranch {
  readonly basis: Basis;
  readonly linkMeans: LinkMeans | undefined;
  /** Its outputs are all members' hidden units, and then their linear paths: one pass over a row serves them all. */
  readonly input: InputLayer;
  /** [members × units, members × classes] */
  readonly output: Variable;
  readonly #setup: Setup<FPromptOptions>;
  /** 1 where a unit and an output are the same member's. */
  readonly #own: Tensor;
  /** A hidden unit stops at 0, and a linear path nowhere. */
  readonly #floor: Tensor;
  readonly #identity: Tensor;

  constructor(setup: Setup<FPromptOptions>) {
    const { options, classCount, encoding } = setup;
    const parameters = setup.parameters.at("table");
    const [units, outputs] = [MEMBERS * options.units, MEMBERS * classCount];
    const width = units + outputs;
    this.#setup = setup;
    this.basis = new Basis(encoding);
    if (options.links !== "none") this.linkMeans = new LinkMeans(parameters.at("linkMeans"), setup);

    const drawn = uniform(1 / Math.sqrt(this.basis.terms.length + 1));
    const isHidden = tensor(new Float32Array(width).fill(1, 0, units));
    const initial: typeof drawn = (...how) => multiply(drawn(...how), isHidden);
    this.input = new InputLayer(
      parameters.at("input"),
      this.basis,
      this.linkMeans?.width ?? 0,
      width,
      initial,
    );
    this.output = parameters.weight("output", [units, outputs], uniform(1 / Math.sqrt(options.units)));
    this.#own = matrixOf(
      units,
      outputs,
      (unit, output) => +(Math.floor(unit / options.units) === Math.floor(output / classCount)),
    );
    this.#floor = tensor(new Float32Array(width).fill(-Infinity, units));
    this.#identity = matrixOf(outputs, outputs, (row, column) => +(row === column));
  }

  /** [rows, members × (units + classes)] */
  activations(rows: TableRows, table = this.#table()): Tensor {
    return maximum(this.input.forward(rows, table), this.#floor);
  }

  /** [rows, members × classes], from the activations. */
  memberLogits(activations: Tensor): Tensor {
    return matmul(activations, concatenate([this.ownPart(this.output), this.#identity], 0));
  }

  /** Gives the members' logits of many batches, by the present weights. The open scope owns what they share. */
  scorer(): (rows: TableRows) => Tensor {
    const table = this.#table();
    return (rows) => this.memberLogits(this.activations(rows, table));
  }

  /** A trained model works its table out once. */
  #table(): Tensor {
    const { input } = this;
    return input.terms.frozen ? this.#setup.cache.memo([input.terms], () => input.table()) : input.table();
  }

  /** Every node's activations. */
  embed(graph: DeviceGraph): Tensor {
    const positions = positionsOf(graph, everyRow(graph.nodeCount));
    return this.activations({ positions, links: this.linkMeans?.at(graph)(0, graph.nodeCount) });
  }

  /** Output weights, less those that would join one member's unit to another's output. */
  ownPart(output: Tensor): Tensor {
    return multiply(output, this.#own);
  }

  logits(graph: DeviceGraph, rows?: Selection): Tensor {
    const nodes = rows?.toArray() ?? everyRow(graph.nodeCount);
    const links = this.linkMeans?.at(graph, rows);
    const logitsOf = this.scorer();
    const blockAt = (first: number) => {
      const end = Math.min(first + BLOCK_ROWS, nodes.length);
      const positions = positionsOf(graph, nodes.subarray(first, end));
      return this.mean(logitsOf({ positions, links: links?.(first, end) }));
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

  /** The members together, around the one person in the graph. */
  hiddenLayer(person: DeviceGraph): HiddenLayer {
    const table = this.#table();
    const row = { positions: positionsOf(person, everyRow(1)), links: this.linkMeans?.at(person)(0, 1) };
    return {
      table: table.toArray(),
      starts: this.basis.starts,
      sums: this.input.forward(row, table).toArray(),
      rectified: this.output.rows,
      output: this.mean(this.memberLogits(identity(table.width))).toArray(),
    };
  }

  /** [rows, classes], from each member's. */
  mean(logits: Tensor): Tensor {
    const { classCount } = this.#setup;
    return reshape(mean(reshape(logits, [logits.rows, MEMBERS, classCount]), 1), [logits.rows, classCount]);
  }
}
