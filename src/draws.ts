// Seeded random numbers on the host, for splits, resampling and generated data.

/** Scrambles 32 bits, one to one (MurmurHash3's finaliser). */
export function mix(bits: number): number {
  const first = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}

/** 32 bits that depend on the text alone. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return mix(hash);
}

/** The sfc32 generator. One seed gives unrelated sequences for different purposes. */
export class Draws {
  readonly #state: Int32Array;

  constructor(seed: number, purpose = "") {
    this.#state = Int32Array.of(mix(seed), mix(Math.floor(seed / 2 ** 32)), hashText(purpose), 1);
    for (let warmUp = 0; warmUp < 15; warmUp++) this.uniform();
  }

  /** In [0, 1). */
  uniform(): number {
    const state = this.#state;
    const bits = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + bits;
    return (bits >>> 0) / 2 ** 32;
  }

  /** An integer from 0 to `count` − 1. */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  /** With mean 0 and deviation 1. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** Reorders the items in place, and returns them. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const moved = items[last];
      items[last] = items[other];
      items[other] = moved;
    }
    return items;
  }
}
