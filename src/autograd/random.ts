// Random draws on the device. Each depends on a seed, the names of its forks and a counter alone.
import { createHash } from "node:crypto";
import { greater } from "./elementwise.ts";
import { full } from "./map.ts";
import { Counter } from "./recorder.ts";
import { currentDevice } from "./scope.ts";
import { Selection } from "./selection.ts";
import type { Shape } from "./shape.ts";
import { record } from "./tape.ts";
import { Indices, Tensor } from "./tensor.ts";

/** A seeded stream of random tensors. One seed gives the same draws at any thread count. */
export class Random {
  readonly #path: string;
  readonly #keys: Counter;

  constructor(seed: number | string) {
    this.#path = String(seed);
    this.#keys = new Counter("key", createHash("sha256").update(this.#path).digest().readUIntLE(0, 6));
  }

  /** An independent stream, the same whatever has been drawn from this one. */
  fork(name: string | number): Random {
    return new Random(`${this.#path}/${name}`);
  }

  /** The key of the next draw, for a command that takes one. */
  nextKey(): number {
    return this.#keys.next();
  }

  /** In [−bound, bound). */
  uniform(shape: Shape, bound = 1): Tensor {
    return this.#draw("Uniform", shape, bound);
  }

  normal(shape: Shape, deviation = 1): Tensor {
    return this.#draw("Normal", shape, deviation);
  }

  /** 1 with the given probability, else 0. */
  bernoulli(shape: Shape, probability: number): Tensor {
    return greater(full([], 2 * probability - 1), this.uniform(shape));
  }

  /** Zeroes each value with the given probability, and scales the others to keep the mean. */
  dropout(x: Tensor, rate: number): Tensor {
    if (rate === 0) return x;
    const { shape, size, device } = x;
    const scalars = [this.nextKey(), 2 * (1 - rate) - 1, 1 / (1 - rate)] as const;
    // The gradient draws the same mask again, so none is stored.
    const drop = (values: Tensor) => {
      const out = Tensor.empty(shape, device);
      device.run("Dropout", size, ...scalars, values.on(device), out.on(device));
      return out;
    };
    return record(drop(x), [x, drop, []]);
  }

  /** `count` of `total` rows, without replacement and in random order. By default, a shuffle. */
  sample(total: number, count = total): Selection {
    const device = currentDevice();
    const [order, inverse] = [new Indices(total, device), new Indices(total, device)];
    device.run("Permutation", total, this.nextKey(), order.on(device), inverse.on(device));
    return new Selection(Math.min(count, total), order, inverse);
  }

  #draw(distribution: "Uniform" | "Normal", shape: Shape, scale: number): Tensor {
    const device = currentDevice();
    const out = Tensor.empty(shape, device);
    device.run(distribution, out.size, this.nextKey(), scale, out.on(device));
    return out;
  }
}
