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
  /** Cached results that are of no use without it. */
  dependents: Set<Resource> | undefined;

  constructor() {
    this.moveTo(open);
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  /** Whether it belongs to the scope that is open now. */
  get isLocal(): boolean {
    return open !== undefined && this.#scope === open;
  }

  /** Frees it before its scope ends, or as soon as nothing that was derived from it is left. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.#scope?.members.delete(this);
    for (const dependent of this.dependents ?? []) dependent.dispose();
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

/** Owns resources for longer than one synchronous call: across awaits, or as an object's parts. */
export class Scope extends Resource {
  readonly device: Device;
  readonly members = new Set<Resource>();
  #memos: Set<Memo> | undefined;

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
   * Like `keep`, but made once for the same keys, and dropped when one of them is disposed of.
   * It may not depend on a weight that is being trained.
   */
  memo<Result>(keys: readonly unknown[], make: () => Result): Result {
    this.#memos ??= new Set();
    const memos = this.#memos;
    for (const memo of memos) if (memo.isFor(keys)) return memo.value as Result;
    const memo = this.run(() => new Memo(keys, memos));
    const value = memo.keep(make);
    memo.value = value;
    memos.add(memo);
    return value;
  }

  /** Drops what `memo` has kept. */
  forget(): void {
    for (const memo of this.#memos ?? []) memo.dispose();
  }

  protected free(): void {
    for (const member of this.members) member.dispose();
  }
}

class Memo extends Scope {
  value: unknown;
  readonly #keys: readonly unknown[];
  readonly #siblings: Set<Memo>;

  constructor(keys: readonly unknown[], siblings: Set<Memo>) {
    super();
    this.#keys = keys;
    this.#siblings = siblings;
    for (const key of keys) {
      if (!(key instanceof Resource)) continue;
      key.dependents ??= new Set();
      key.dependents.add(this);
    }
  }

  isFor(keys: readonly unknown[]): boolean {
    return keys.length === this.#keys.length && keys.every((key, i) => key === this.#keys[i]);
  }

  protected override free(): void {
    this.#siblings.delete(this);
    for (const key of this.#keys) if (key instanceof Resource) key.dependents?.delete(this);
    super.free();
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
