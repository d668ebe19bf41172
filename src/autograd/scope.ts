// Who frees what. Every resource belongs to the scope that was open when it was made.
import { type Device, openDevice } from "./device.ts";

let open: Scope | undefined;

/** Where new tensors are made: the open scope's device, or else the CPU. */
export function currentDevice(): Device {
  return open?.device ?? openDevice();
}

export abstract class Resource {
  #scope: Scope | undefined;
  #disposed = false;
  #holders = 1;

  constructor() {
    this.moveTo(open);
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  /** Frees it before its scope ends, or as soon as nothing that was derived from it is left. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.#scope?.members.delete(this);
    this.release();
  }

  /** Hands it to another scope. With none, the caller must dispose of it. */
  moveTo(scope: Scope | undefined): this {
    this.#scope?.members.delete(this);
    this.#scope = scope;
    scope?.members.add(this);
    return this;
  }

  /** Keeps it alive past its own disposal, until a matching `release`. */
  retain(): this {
    this.#holders++;
    return this;
  }

  release(): void {
    if (--this.#holders === 0) this.free();
  }

  protected abstract free(): void;
}

interface Memo {
  keys: readonly unknown[];
  value: unknown;
  owner: Scope;
}

/** Owns resources for longer than one synchronous call: across awaits, or as an object's parts. */
export class Scope extends Resource {
  readonly device: Device;
  readonly members = new Set<Resource>();
  #memos: Memo[] = [];

  constructor(device = currentDevice()) {
    super();
    this.device = device;
  }

  /** Runs a synchronous function, and owns everything that it makes. */
  run<Result>(make: () => Result): Result {
    const outer = open;
    open = this;
    try {
      return make();
    } finally {
      open = outer;
    }
  }

  /** Runs a synchronous function, owns what it returns, and frees the rest. */
  keep<Result>(make: () => Result): Result {
    return this.run(() => scope(make));
  }

  /**
   * Like `keep`, but made once for the same keys, and dropped some time after a key is disposed of.
   * It may not depend on a weight that is being trained.
   */
  memo<Result>(keys: readonly unknown[], make: () => Result): Result {
    const matches = (other: readonly unknown[]) =>
      other.length === keys.length && other.every((key, i) => key === keys[i]);
    const found = this.#memos.find((memo) => matches(memo.keys));
    if (found) return found.value as Result;

    for (const memo of this.#memos) {
      if (memo.keys.some((key) => key instanceof Resource && key.disposed)) memo.owner.dispose();
    }
    this.#memos = this.#memos.filter((memo) => !memo.owner.disposed);
    const owner = this.run(() => new Scope());
    const value = owner.keep(make);
    this.#memos.push({ keys, value, owner });
    return value;
  }

  protected free(): void {
    this.#memos = [];
    for (const member of this.members) member.dispose();
  }
}

/** Frees everything that `compute` makes, except what it returns: alone, or in arrays and objects. */
export function scope<Result>(compute: () => Result, device?: Device): Result {
  const inner = new Scope(device);
  try {
    const result = inner.run(compute);
    if (result instanceof Promise) throw new TypeError("scope() takes a synchronous function.");
    handOver(result, inner);
    return result;
  } finally {
    inner.dispose();
  }
}

function handOver(value: unknown, from: Scope): void {
  if (value instanceof Resource) {
    if (from.members.has(value)) value.moveTo(open);
  } else if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value)) {
    for (const part of Object.values(value)) handOver(part, from);
  }
}

/** Whether a resource made now would belong to nobody. */
export function outsideAnyScope(): boolean {
  return open === undefined;
}
