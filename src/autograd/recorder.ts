// Notes what one call of a step asks of its device, and whether running just that again would do the same.
import { COUNTED, type Commands, type CounterKind, type Handle } from "./commands.ts";

/** The one that is taking notes, if any. */
export let recorder: Recorder | undefined;

/** The numbers that a step may use up: random keys, and Adam's steps. A replay draws them anew. */
export class Counter {
  readonly kind: CounterKind;
  /** One that is made within a step starts afresh on every call. */
  readonly #madeUnder = recorder?.draws;
  #value: number;

  constructor(kind: CounterKind, first: number) {
    this.kind = kind;
    this.#value = first;
  }

  next(): number {
    if (recorder && recorder.draws !== this.#madeUnder) {
      recorder.draws.push({ counter: this, value: this.#value, places: [] });
    }
    return this.#value++;
  }
}

interface Draw {
  readonly counter: Counter;
  readonly value: number;
  /** Where it stands in `counters`. */
  readonly places: number[];
}

export class Recorder {
  /** As native/recording.h reads them. */
  readonly log: number[] = [];
  readonly temporaries: number[] = [];
  /** One for each command that takes a counter. */
  readonly counters: number[] = [];
  readonly draws: Draw[] = [];
  /** A replay is right only while these hold. */
  readonly conditions: (() => boolean)[] = [];
  readonly #device: object;
  readonly #living = new Set<Handle>();
  #isSpoilt = false;

  constructor(device: object) {
    this.#device = device;
  }

  during<Result>(step: () => Result): Result {
    recorder = this;
    try {
      return step();
    } finally {
      recorder = undefined;
    }
  }

  /** What outlives the call is a cache that it filled, and a draw that no command took was used on the host. */
  get isComplete(): boolean {
    return !this.#isSpoilt && this.#living.size === 0 && this.draws.every(({ places }) => places.length > 0);
  }

  /** For whatever a replay could not repeat, such as a trip to the host. */
  spoil(): void {
    this.#isSpoilt = true;
  }

  allocated(device: object, handle: Handle, count: number, holdsIndices: boolean): void {
    if (device !== this.#device) this.spoil();
    this.#living.add(handle);
    this.temporaries.push(handle, count, +holdsIndices);
  }

  freed(handle: Handle): void {
    if (!this.#living.delete(handle)) this.spoil();
  }

  ran(device: object, command: keyof Commands, number: number, args: readonly number[]): void {
    if (device !== this.#device) this.spoil();
    this.log.push(number, args.length, ...args);
    const counted = COUNTED[command];
    if (counted) this.#noteCounter(counted[0], args[counted[1]]);
  }

  #noteCounter(kind: CounterKind, value: number): void {
    const sources = this.draws.filter((draw) => draw.counter.kind === kind && draw.value === value);
    const latest = sources.at(-1);
    // Several counters may give one value. It is then the latest one's only until a command has taken that.
    if (sources.length > 1 && latest?.places.length) this.spoil();
    latest?.places.push(this.counters.length);
    this.counters.push(value);
  }
}
