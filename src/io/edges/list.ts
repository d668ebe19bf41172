// Collects edges as they were listed, and merges them into undirected links.
import { resized } from "../../arrays.ts";
import type { Links } from "../../sparse/index.ts";
import { counted } from "../../wording.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import { pacer, type Watch } from "../watch.ts";

export class EdgeList {
  /** The two rows of each edge, side by side. */
  #ends: Int32Array;
  #weights: Float32Array | undefined;
  #count = 0;
  #selfLoops = 0;
  #weightless = 0;

  constructor(expected = 1024) {
    this.#ends = new Int32Array(2 * Math.max(expected, 1));
  }

  /** All that were added, whether or not they were kept. */
  get listed(): number {
    return this.#count + this.#selfLoops + this.#weightless;
  }

  add(source: number, target: number, weight = 1): void {
    if (source === target) this.#selfLoops++;
    else if (Math.fround(weight) === 0) this.#weightless++;
    else {
      if (2 * this.#count === this.#ends.length) this.#grow();
      if (weight !== 1) this.#weights ??= new Float32Array(this.#ends.length / 2).fill(1, 0, this.#count);
      if (this.#weights) this.#weights[this.#count] = weight;
      this.#ends[2 * this.#count] = source;
      this.#ends[2 * this.#count++ + 1] = target;
    }
  }

  #grow(): void {
    checkLimit("The edge list", this.#count + 1, LIMITS.edges, "edges", "Keep the strongest ones.");
    const capacity = Math.min(2 * this.#count, LIMITS.edges);
    this.#ends = resized(this.#ends, 2 * capacity);
    this.#weights &&= resized(this.#weights, capacity);
  }

  /** Merges repeats, which keep their largest weight. The list is empty afterwards, and keeps its room. */
  finish(nodeCount: number): { links: Links; summary: string } {
    return this.#summed(withoutRepeats(transposed(this.#byRow(nodeCount), this.#listedEnds())));
  }

  /** As `finish`, with a pause between its passes. */
  async finishInTurns(nodeCount: number, watch: Watch) {
    const pause = pacer(watch);
    const byRow = this.#byRow(nodeCount);
    await pause();
    const sorted = transposed(byRow, this.#listedEnds());
    await pause();
    return this.#summed(withoutRepeats(sorted));
  }

  #listedEnds = () => this.#ends.subarray(0, 2 * this.#count);

  #summed(links: Links): { links: Links; summary: string } {
    const linkCount = links.neighbours.length / 2;
    const changes = [
      [this.#count - linkCount, "repeat", "merged"],
      [this.#selfLoops, "self-loop", "ignored"],
      [this.#weightless, "zero-weight edge", "ignored"],
    ] as const;
    const parts = changes.flatMap(([count, noun, fate]) => (count ? `${counted(count, noun)} ${fate}` : []));
    const total = counted(linkCount, links.weights ? "weighted undirected link" : "undirected link");
    this.#count = this.#selfLoops = this.#weightless = 0;
    this.#weights = undefined;
    return { links, summary: [total, ...parts].join(", ") };
  }

  #byRow(nodeCount: number): Links {
    const ends = this.#listedEnds();
    const rowStart = new Int32Array(nodeCount + 1);
    for (let end = 0; end < ends.length; end++) rowStart[ends[end] + 1]++;
    for (let row = 0; row < nodeCount; row++) rowStart[row + 1] += rowStart[row];

    const given = this.#weights;
    const neighbours = new Int32Array(ends.length);
    const weights = given && new Float32Array(ends.length);
    const next = rowStart.slice();
    for (let end = 0; end < ends.length; end++) {
      const entry = next[ends[end]]++;
      neighbours[entry] = ends[end ^ 1];
      if (weights) weights[entry] = given[end >> 1];
    }
    return { rowStart, neighbours, weights };
  }
}

/** A counting sort: the matrix is symmetric, so transposing it puts each row in order. */
function transposed(links: Links, neighbours: Int32Array): Links {
  const { rowStart, neighbours: from, weights: fromWeights } = links;
  const weights = fromWeights && new Float32Array(from.length);
  const next = rowStart.slice();
  for (let row = 0; row + 1 < rowStart.length; row++) {
    for (let entry = rowStart[row]; entry < rowStart[row + 1]; entry++) {
      const place = next[from[entry]]++;
      neighbours[place] = row;
      if (weights) weights[place] = fromWeights[entry];
    }
  }
  return { rowStart, neighbours, weights };
}

/** Compacts sorted rows in place. */
function withoutRepeats({ rowStart, neighbours, weights }: Links): Links {
  let kept = 0;
  let entry = 0;
  for (let row = 1; row < rowStart.length; row++) {
    for (let previous = -1; entry < rowStart[row]; entry++) {
      if (neighbours[entry] !== previous) {
        previous = neighbours[entry];
        if (weights) weights[kept] = weights[entry];
        neighbours[kept++] = previous;
      } else if (weights) weights[kept - 1] = Math.max(weights[kept - 1], weights[entry]);
    }
    rowStart[row] = kept;
  }
  return {
    rowStart,
    neighbours: neighbours.slice(0, kept),
    ...(weights && { weights: weights.slice(0, kept) }),
  };
}
