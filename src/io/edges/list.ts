// Collects edges as they were listed, and merges them into undirected links.
import { resized } from "../../arrays.ts";
import type { Links } from "../../sparse/index.ts";
import { counted } from "../../wording.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import { inTurns, pacer, type Watch } from "../watch.ts";
import { mergedLinks } from "./merge.ts";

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
    const steps = this.#merging(nodeCount);
    for (;;) {
      const step = steps.next();
      if (step.done) return this.#summed(step.value);
    }
  }

  /** As `finish`, with pauses. */
  async finishInTurns(nodeCount: number, watch: Watch): Promise<{ links: Links; summary: string }> {
    return this.#summed(await inTurns(this.#merging(nodeCount), pacer(watch)));
  }

  #merging(nodeCount: number) {
    return mergedLinks(this.#ends.subarray(0, 2 * this.#count), this.#weights, nodeCount);
  }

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
}
