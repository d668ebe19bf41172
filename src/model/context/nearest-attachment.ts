// Attaches a newcomer by the k-nearest rule, exactly as if it had been one more row of the known table.

import { pickRows, UNKNOWN } from "../../arrays.ts";
import { currentDevice, Resource } from "../../autograd/index.ts";
import { NearestRows, type Points } from "../../data/index.ts";
import type { Attachment } from "./neighbourhood.ts";

/** Distances this close may tie in the search's float32, so the search itself is asked. */
const DOUBT = 1e-4;

export class NearestAttachment extends Resource {
  readonly #known: Points;
  readonly #ids: readonly string[];
  readonly #k: number;
  /** k per row, the closest first. */
  readonly #nearest: Int32Array;
  /** The squared distance of each row's k-th nearest. */
  readonly #radii: Float64Array;
  readonly #device = currentDevice();
  readonly #search: NearestRows;

  constructor(known: Points, ids: readonly string[], nearest: Int32Array) {
    super();
    const { width } = known;
    this.#known = known;
    this.#ids = ids;
    this.#k = nearest.length / ids.length;
    this.#nearest = nearest;
    this.#radii = Float64Array.from(ids, (_, row) => {
      const last = this.#lastOf(row);
      return last === UNKNOWN ? Infinity : this.#distance(row, known.values.subarray(last * width), Infinity);
    });
    this.#search = new NearestRows(known, ids, this.#device);
  }

  /** It links to its own k nearest, and each row that now counts it among its k links to it and lets its last go. */
  attach(values: Float32Array, id: string): Attachment {
    const own = this.#search.find(values, this.#k).filter((row) => row !== UNKNOWN);
    const drawn = new Set(this.#rowsDrawnTo(values, id));
    const displaced = new Map<number, number[]>();
    for (const row of drawn) {
      const last = this.#lastOf(row);
      if (last === UNKNOWN) continue;
      const stays = this.#nearest.subarray(last * this.#k, (last + 1) * this.#k - Number(drawn.has(last)));
      if (stays.includes(row)) continue;
      append(displaced, row, last);
      append(displaced, last, row);
    }
    return { links: new Map([...own, ...drawn].map((row) => [row, 1])), displaced };
  }

  #rowsDrawnTo(values: Float32Array, id: string): number[] {
    const drawn: number[] = [];
    const doubtfulByLast = new Map<number, number[]>();
    const radii = this.#radii;
    for (let row = 0; row < radii.length; row++) {
      const bound = radii[row] * (1 + DOUBT);
      const distance = this.#distance(row, values, bound);
      if (distance > bound) continue;
      if (distance < radii[row] * (1 - DOUBT)) drawn.push(row);
      else append(doubtfulByLast, this.#lastOf(row), row);
    }
    return drawn.concat(
      [...doubtfulByLast].flatMap(([last, rows]) => this.#preferring(values, id, last, rows)),
    );
  }

  /** Those of `rows` to which the newcomer is nearer than `rival` is. */
  #preferring(values: Float32Array, id: string, rival: number, rows: number[]): number[] {
    const { width, values: known } = this.#known;
    const pair = Float32Array.from([...values, ...pickRows(known, Int32Array.of(rival), width)]);
    const search = new NearestRows({ width, values: pair }, [id, this.#ids[rival]], this.#device);
    try {
      const winners = search.find(pickRows(known, Int32Array.from(rows), width), 1);
      return rows.filter((_, i) => winners[i] === 0);
    } finally {
      search.dispose();
    }
  }

  #lastOf(row: number): number {
    return this.#nearest[(row + 1) * this.#k - 1];
  }

  /** Squared. It stops once past `bound`, which for most rows is at the first feature or two. */
  #distance(row: number, point: Float32Array, bound: number): number {
    const { values, width } = this.#known;
    let sum = 0;
    for (let feature = 0, cell = row * width; feature < width && sum <= bound; feature++, cell++) {
      const difference = values[cell] - point[feature];
      sum += difference * difference;
    }
    return sum;
  }

  protected free(): void {
    this.#search.dispose();
  }
}

function append(lists: Map<number, number[]>, key: number, item: number): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
