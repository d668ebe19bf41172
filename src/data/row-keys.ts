// Identifies and orders rows by what they hold, so that nothing depends on the order of rows or columns, or on ids.

import { pickRows, type RowValues } from "../arrays.ts";
import { hashText, mix } from "../draws.ts";
import { atOnce, nameKey, type Steps, truthOf } from "../io/index.ts";
import { sortedBy } from "../sorting.ts";
import type { Links } from "../sparse/index.ts";
import type { Feature, FeatureTable } from "./feature-table.ts";
import type { Graph } from "./graph.ts";
import { looksLikeId } from "./id-columns.ts";

/** The bits of no number, so they can stand for a missing cell. */
const MISSING = -1;

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

function bitsOf(value: number): number {
  if (Number.isNaN(value)) return MISSING;
  // Adding 0 turns −0 into 0. What float32 rounds off a timestamp is mixed back in.
  float[0] = value + 0;
  return float[0] === value ? floatBits[0] : floatBits[0] ^ mix(1e6 * (value - float[0]));
}

/** `yes`, `TRUE` and the number 1 are one value, as they are to a model. */
function bitsOfName(name: string): number {
  const number = Number.isNaN(truthOf(name)) ? Number(name) : truthOf(name);
  return Number.isNaN(number) ? hashText(name.toLowerCase()) | 0 : bitsOf(number);
}

/** Fills `bits` with 32 bits per cell, which depend on that cell alone. */
export function cellBits(feature: Feature, bits: Int32Array): Int32Array {
  if (feature.kind === "number") {
    const { values } = feature;
    for (let row = 0; row < bits.length; row++) bits[row] = bitsOf(values[row]);
  } else {
    const byCode = Int32Array.from([MISSING, ...feature.names.map(bitsOfName)]);
    const { codes } = feature;
    for (let row = 0; row < bits.length; row++) bits[row] = byCode[codes[row] + 1];
  }
  return bits;
}

/** A column that numbers or names the rows would make every copy of a row differ. */
export const contentOf = ({ features }: Pick<FeatureTable, "features">) =>
  features.filter((feature) => !looksLikeId(feature));

/** A row's key, in two halves. */
interface Halves {
  readonly low: Int32Array;
  readonly high: Int32Array;
}

function addColumn({ low, high }: Halves, bits: Int32Array, salt: number): void {
  for (let row = 0; row < bits.length; row++) {
    const hash = mix(bits[row] ^ salt) | 0;
    const other = Math.imul(hash, 0x9e3779b1);
    low[row] += hash;
    high[row] += other ^ (other >>> 15);
  }
}

const computed = new WeakMap<readonly Feature[], Halves>();

/** A sum over the columns, so their order does not matter. A table's keys are made once, so this may run ahead of their use. */
export function* keying(table: FeatureTable): Steps<Halves> {
  const known = computed.get(table.features);
  if (known?.low.length === table.nodeCount) return known;
  const halves = { low: new Int32Array(table.nodeCount), high: new Int32Array(table.nodeCount) };
  const bits = new Int32Array(table.nodeCount);
  for (const feature of contentOf(table)) {
    addColumn(halves, cellBits(feature, bits), hashText(nameKey(feature.name)));
    yield;
  }
  computed.set(table.features, halves);
  return halves;
}

const halvesOf = (table: FeatureTable) => atOnce(keying(table));

/** For each row, a whole number under 2⁵³ that hashes its features. Its id, label and group take no part. */
export function rowKeys(table: FeatureTable): Float64Array {
  const { low, high } = halvesOf(table);
  const keys = new Float64Array(table.nodeCount);
  for (let row = 0; row < keys.length; row++) keys[row] = (high[row] >>> 11) * 2 ** 32 + (low[row] >>> 0);
  return keys;
}

function sumOverNeighbours(hashes: Int32Array, { rowStart, neighbours }: Links): Int32Array {
  const sums = new Int32Array(hashes.length);
  for (let row = 0; row < sums.length; row++) {
    let total = 0;
    for (let link = rowStart[row]; link < rowStart[row + 1]; link++)
      total = (total + hashes[neighbours[link]]) | 0;
    sums[row] = mix(total + 1);
  }
  return sums;
}

/** Hashes what else training reads of each row: its neighbours, and its cells in the given columns. */
function surroundingsOf(graph: Graph, columns: readonly (RowValues | undefined)[]): Int32Array {
  const { links, nodeCount } = graph;
  let hashes: Int32Array = new Int32Array(nodeCount);
  if (links.neighbours.length > 0) {
    // The 1 counts the neighbours of a network that has no features.
    const own = halvesOf(graph).low.map((key) => key | 1);
    hashes = sumOverNeighbours(sumOverNeighbours(own, links), links);
  }
  for (const values of columns) if (values) mixInto(hashes, values);
  return hashes;
}

function mixInto(hashes: Int32Array, values: RowValues): void {
  const width = values.length / hashes.length;
  for (let row = 0, cell = 0; row < hashes.length; row++)
    for (const end = cell + width; cell < end; cell++)
      hashes[row] = mix(hashes[row] + bitsOf(values[cell]) + 1);
}

/** The places in `order` whose row has the same key as one beside it. */
function tiedPlaces(order: Int32Array, keys: Int32Array): Int32Array {
  const places = new Int32Array(order.length);
  let count = 0;
  for (let at = 1; at < order.length; at++) {
    if (keys[order[at]] !== keys[order[at - 1]]) continue;
    if (count === 0 || places[count - 1] !== at - 1) places[count++] = at - 1;
    places[count++] = at;
  }
  return places.subarray(0, count);
}

function idHashes({ ids }: Graph, rows: Int32Array): Int32Array {
  const hashes = new Int32Array(ids.length);
  for (let at = 0; at < rows.length; at++) hashes[rows[at]] = hashText(ids[rows[at]]);
  return hashes;
}

/**
 * The rows in the order of their keys. Rows with equal features are told apart by their codes in `ties`, such as their
 * labels, and by their links, weights and probabilities of groups. Only rows that are alike in all that follow their ids.
 */
export function contentOrder(graph: Graph, rows: Int32Array, ties: readonly Int32Array[] = []): Int32Array {
  const { low, high } = halvesOf(graph);
  const order = sortedBy(rows, low).slice();
  const places = tiedPlaces(order, low);
  if (places.length === 0) return order;

  const tied = pickRows(order, places);
  const surroundings = surroundingsOf(graph, [...ties, graph.weights, graph.memberships]);
  const untied = [idHashes(graph, tied), surroundings, high, low].reduce(sortedBy, tied);
  for (let index = 0; index < places.length; index++) order[places[index]] = untied[index];
  return order;
}
