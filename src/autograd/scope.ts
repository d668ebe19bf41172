// Who frees what. Every resource belongs to the scope that was open when it was made.
import { type Device, openDevice } from "./device.ts";

let open: Scope | undefined;

/** Where new tensors are made: the open scope's device, or else the CPU. */
export function currentDevice(): Device {
  return open?.device ?? openDevice();
}

// A step makes hundreds of these. With so many subclasses, V8 defines #fields several times slower than plain ones.
export abstract class Resource {
  private scope: Scope | undefined = undefined;
  /** Its position among its scope's members. */
  private slot = 0;
  private isDisposed = false;
  private holders = 1;
  /** Cached results that are of no use without it. */
  dependents: Set<Resource> | undefined = undefined;

  constructor() {
    this.moveTo(open);
  }

  get disposed(): boolean {
    return this.isDisposed;
  }

  /** Whether it belongs to the scope that is open now. */
  get isLocal(): boolean {
    return open !== undefined && this.belongsTo(open);
  }

  belongsTo(scope: Scope): boolean {
    return this.scope === scope;
  }

  /** Frees it before its scope ends, or as soon as nothing that was derived from it is left. */
  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.moveTo(undefined);
    if (this.dependents) for (const dependent of this.dependents) dependent.dispose();
    this.release();
  }

  /** Hands it to another scope. With none, the caller must dispose of it. */
  moveTo(scope: Scope | undefined): this {
    if (scope && this.isDisposed) throw new TypeError("It has been disposed of, so no scope can own it.");
    const last = this.scope?.members.pop();
    if (this.scope && last && last !== this) {
      this.scope.members[this.slot] = last;
      last.slot = this.slot;
    }
    this.scope = scope;
    if (scope) this.slot = scope.members.push(this) - 1;
    return this;
  }

  /** Keeps it alive past its own disposal, until a matching `release`. */
  retain(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders === 0) this.free();
  }

  protected abstract free(): void;
}

/** Owns resources for longer than one synchronous call: across awaits, or as an object's parts. */
export class Scope extends Resource {
  readonly device: Device;
  readonly members: Resource[] = [];
  private memos: Set<Memo> | undefined = undefined;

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
    this.memos ??= new Set();
    const memos = this.memos;
    for (const memo of memos) if (memo.isFor(keys)) return memo.value as Result;
    const memo = this.run(() => new Memo(keys, memos));
    const value = memo.keep(make);
    memo.value = value;
    memos.add(memo);
    return value;
  }

  /** Drops what `memo` has kept. */
  forget(): void {
    for (const memo of this.memos ?? []) memo.dispose();
  }

  protected free(): void {
    // Each leaves the list as it goes.
    for (let last = this.members.at(-1); last; last = this.members.at(-1)) last.dispose();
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
    if (value.belongsTo(from)) value.moveTo(open);
  } else if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value)) {
    for (const part of Object.values(value)) handOver(part, from);
  }
}

/** Whether a resource made now would belong to nobody. */
export function outsideAnyScope(): boolean {
  return open === undefined;
}
