// Finds a text where it stands in a longer one. A Map would need a new string for every cell and every id.

function hashOf(text: string, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}

function standsAt(own: string, text: string, start: number, end: number): boolean {
  if (own.length !== end - start) return false;
  for (let at = start; at < end; at++) if (own.charCodeAt(at - start) !== text.charCodeAt(at)) return false;
  return true;
}

/** An open-addressed hash table over a list of texts, which its owner may lengthen. */
export class TextIndex {
  readonly #texts: readonly string[];
  /** Pairs of a hash and a position plus one. At most half are in use. */
  #slots = new Int32Array(16);
  #count = 0;

  constructor(texts: readonly string[]) {
    this.#texts = texts;
  }

  /** The position of text[start, end) in the list, or -1. Of equal texts, the last. */
  find(text: string, start = 0, end = text.length): number {
    if (this.#count < this.#texts.length) this.#catchUp();
    return this.#slots[this.#slotOf(hashOf(text, start, end), text, start, end) + 1] - 1;
  }

  #catchUp(): void {
    const texts = this.#texts;
    if (4 * texts.length > this.#slots.length) this.#grow(2 ** Math.ceil(Math.log2(4 * texts.length)));
    while (this.#count < texts.length) {
      const text = texts[this.#count++];
      const hash = hashOf(text, 0, text.length);
      const slot = this.#slotOf(hash, text, 0, text.length);
      this.#slots[slot] = hash;
      this.#slots[slot + 1] = this.#count;
    }
  }

  /** The slot that holds the text, or else the free one where it belongs. */
  #slotOf(hash: number, text: string, start: number, end: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = (hash << 1) & mask;
    while (slots[slot + 1] > 0) {
      if (slots[slot] === hash && standsAt(this.#texts[slots[slot + 1] - 1], text, start, end)) break;
      slot = (slot + 2) & mask;
    }
    return slot;
  }

  #grow(length: number): void {
    const old = this.#slots;
    const slots = new Int32Array(length);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & (length - 2);
      while (slots[slot + 1] > 0) slot = (slot + 2) & (length - 2);
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.#slots = slots;
  }
}
