// Identifies and orders rows by what they hold, so that nothing depends on the order of rows or columns, or on ids.

import { rowsWhere } from "../arrays.ts";
import { hashText, mix } from "../draws.ts";
import { nameKey, truthOf } from "../io/index.ts";
import type { Feature, FeatureTable } from "./feature-table.ts";
import type { Graph } from "./graph.ts";
import { looksLikeId } from "./id-columns.ts";

/** The bits of no number, so they can stand for a missing cell. */
const MISSING = -1;
/** Links tell equal rows apart by this many hops. */
const HOPS = 2;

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

/** A sum over the columns, so their order does not matter. */
function halvesOf(table: FeatureTable): Halves {
  const known = computed.get(table.features);
  if (known?.low.length === table.nodeCount) return known;
  const halves = { low: new Int32Array(table.nodeCount), high: new Int32Array(table.nodeCount) };
  const bits = new Int32Array(table.nodeCount);
  for (const feature of contentOf(table))
    addColumn(halves, cellBits(feature, bits), hashText(nameKey(feature.name)));
  computed.set(table.features, halves);
  return halves;
}

/** For each row, a whole number under 2⁵³ that hashes its features. Its id, label and group take no part. */
export function rowKeys(table: FeatureTable): Float64Array {
  const { low, high } = halvesOf(table);
  const keys = new Float64Array(table.nodeCount);
  for (let row = 0; row < keys.length; row++) keys[row] = (high[row] >>> 11) * 2 ** 32 + (low[row] >>> 0);
  return keys;
}

const DIGIT_BITS = 11;
const DIGIT_MASK = 2 ** DIGIT_BITS - 1;

/** A stable radix sort of rows by their keys' bits. */
export function sortedBy(rows: Int32Array, keys: Int32Array): Int32Array {
  let sorted = rows;
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) sorted = sortedByDigit(sorted, keys, shift);
  return sorted;
}

function sortedByDigit(rows: Int32Array, keys: Int32Array, shift: number): Int32Array {
  const next = new Int32Array(DIGIT_MASK + 2);
  for (let at = 0; at < rows.length; at++) next[((keys[rows[at]] >>> shift) & DIGIT_MASK) + 1]++;
  if (next.includes(rows.length)) return rows;
  for (let digit = 1; digit <= DIGIT_MASK; digit++) next[digit] += next[digit - 1];
  const sorted = new Int32Array(rows.length);
  for (let at = 0; at < rows.length; at++) sorted[next[(keys[rows[at]] >>> shift) & DIGIT_MASK]++] = rows[at];
  return sorted;
}

/** Hashes what else training reads of each row: its neighbours, its weight and its probabilities of groups. */
function surroundingsOf(graph: Graph): Int32Array {
  const { links, weights, memberships, nodeCount } = graph;
  const { rowStart, neighbours } = links;
  let hashes = halvesOf(graph).low;
  for (let hop = 0; hop < HOPS; hop++) {
    const sent = hashes.map((hash) => mix(hash + 1));
    hashes = new Int32Array(nodeCount);
    for (let row = 0; row < nodeCount; row++)
      for (let link = rowStart[row]; link < rowStart[row + 1]; link++) hashes[row] += sent[neighbours[link]];
  }
  for (const values of [weights, memberships]) {
    const width = (values?.length ?? 0) / nodeCount;
    values?.forEach((value, cell) => {
      const row = Math.floor(cell / width);
      hashes[row] = mix(hashes[row] ^ bitsOf(value));
    });
  }
  return hashes;
}

/**
 * The rows in the order of their keys. Rows with equal features follow their codes in `ties`, such as their labels,
 * and then their surroundings. Only rows that are alike in all of that are ordered by their ids.
 */
export function contentOrder(graph: Graph, rows: Int32Array, ties: readonly Int32Array[] = []): Int32Array {
  const { low, high } = halvesOf(graph);
  const order = sortedBy(rows, low).slice();
  const sharesKey = (at: number, other: number) => low[order[at]] === low[order[other]];
  const places = rowsWhere(order.length, (at) => sharesKey(at, at - 1) || sharesKey(at, at + 1));
  if (places.length === 0) return order;

  const tied = places.map((at) => order[at]);
  const ids = new Int32Array(graph.nodeCount);
  for (const row of tied) ids[row] = hashText(graph.ids[row]);
  const untied = [ids, surroundingsOf(graph), ...ties.toReversed(), high, low].reduce(sortedBy, tied);
  places.forEach((at, index) => {
    order[at] = untied[index];
  });
  return order;
}
