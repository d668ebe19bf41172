// Who frees what. Every resource belongs to the scope that was open when it was made.
import { type Device, openDevice } from "./device.ts";
import { recorder } from "./recorder.ts";

/** The scopes that are running, the innermost last. */
export const openScopes: Scope[] = [];
let open: Scope | undefined;
const openMemos: Memo[] = [];
let resourceCount = 0;

/** Where new tensors are made: the open scope's device, or else the CPU. */
export function currentDevice(): Device {
  return open?.device ?? openDevice();
}

// A step makes hundreds of these. With so many subclasses, V8 defines #fields several times slower than plain ones.
/** Anything that holds native memory. The scope that it was made in frees it, unless `dispose` does so first. */
export abstract class Resource {
  readonly serial = resourceCount++;
  /** Whether it has been differentiated, or computed from something that was. Nothing is cached from it. */
  varies = false;
  scope: Scope | undefined = open;
  /** Its position among its scope's members. */
  private slot: number = open ? open.members.push(this) - 1 : 0;
  private isDisposed = false;
  private holders = 1;
  /** Cached results that are of no use without it. */
  dependents: Set<Resource> | undefined = undefined;

  get disposed(): boolean {
    return this.isDisposed;
  }

  /** Whether it belongs to the scope that is open now. */
  get isLocal(): boolean {
    return open !== undefined && this.scope === open;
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
    const members = this.scope?.members;
    const last = members?.pop();
    if (members && last && last !== this) {
      last.slot = this.slot;
      members[last.slot] = last;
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
    openScopes.push(this);
    try {
      return make();
    } finally {
      openScopes.pop();
      open = outer;
    }
  }

  /** Runs a synchronous function, owns what it returns, and frees the rest. */
  keep<Result>(make: () => Result): Result {
    return this.run(() => scope(make));
  }

  /**
   * Like `keep`, but made once for the same keys, and dropped when one of them is disposed of.
   * What depends on a weight in training is made anew each time, and belongs to the caller.
   */
  memo<Result>(keys: readonly unknown[], make: () => Result): Result {
    this.memos ??= new Set();
    const memos = this.memos;
    for (const memo of memos) {
      if (!memo.isFor(keys)) continue;
      for (const source of memo.sources) noteRead(source);
      if (!memo.isConstant()) return scope(make, this.device);
      recorder?.conditions.push(() => memo.isConstant());
      return memo.value as Result;
    }
    const memo = this.run(() => new Memo(keys, memos));
    const value = memo.fill(make);
    if (memo.isConstant()) memos.add(memo);
    else close(memo, value);
    return value;
  }

  /** Drops what `memo` has kept. */
  forget(): void {
    for (const memo of this.memos ?? []) memo.dispose();
  }

  protected free(): void {
    // Each leaves the list as it goes.
    const { members } = this;
    while (members.length > 0) members[members.length - 1].dispose();
  }
}

class Memo extends Scope {
  value: unknown;
  /** What its value was computed from. */
  readonly sources = new Set<Resource>();
  readonly keys: readonly unknown[];
  readonly #siblings: Set<Memo>;

  constructor(keys: readonly unknown[], siblings: Set<Memo>) {
    super();
    this.keys = keys;
    this.#siblings = siblings;
    for (const key of keys) {
      if (!(key instanceof Resource)) continue;
      key.dependents ??= new Set();
      key.dependents.add(this);
    }
  }

  isFor(keys: readonly unknown[]): boolean {
    return keys.length === this.keys.length && keys.every((key, i) => key === this.keys[i]);
  }

  fill<Result>(make: () => Result): Result {
    openMemos.push(this);
    try {
      this.value = this.keep(make);
      return this.value as Result;
    } finally {
      openMemos.pop();
    }
  }

  isConstant(): boolean {
    for (const source of this.sources) if (source.varies) return false;
    return true;
  }

  protected override free(): void {
    this.#siblings.delete(this);
    for (const key of this.keys) if (key instanceof Resource) key.dependents?.delete(this);
    super.free();
  }
}

/** Tells the memos in the making that they depend on `source`. */
export function noteRead(source: Resource | undefined): void {
  if (!source || openMemos.length === 0) return;
  for (const memo of openMemos) if (source.serial < memo.serial) memo.sources.add(source);
}

/** Frees everything that `compute` makes, except what it returns and what a gradient will read. */
export function scope<Result>(compute: () => Result, device?: Device): Result {
  const inner = new Scope(device);
  let result: Result | undefined;
  try {
    result = inner.run(compute);
    if (result instanceof Promise) throw new TypeError("scope() takes a synchronous function.");
    return result;
  } finally {
    close(inner, result);
  }
}

/** Disposes of a scope, once the open one has taken over all that `result` needs. */
function close(inner: Scope, result: unknown): void {
  if (result instanceof Resource && result.scope === inner) result.moveTo(open);
  else if (result && inner.members.length > 0) {
    // A set's loop also visits what is added on the way, and each thing once.
    const needed = new Set<unknown>([result]);
    for (const value of needed) {
      if (value instanceof Resource && value.scope === inner) value.moveTo(open);
      else for (const part of partsOf(value) ?? inner.members) needed.add(part);
    }
  }
  inner.dispose();
}

/** The things that a value needs, or undefined if it may hide some: in a closure, or in #fields. */
function partsOf(value: unknown): unknown[] | undefined {
  if (value instanceof Memo) return [value.scope, ...value.keys.filter((key) => key instanceof Resource)];
  if (value instanceof Resource) return [value.scope];
  if (typeof value === "function") return undefined;
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  if (value instanceof Map || value instanceof Set) return [...value];
  if (hasHiddenFields(value.constructor)) return undefined;
  return Object.values(value).filter((part) => typeof part !== "number");
}

const classesSeen = new WeakMap<object, boolean>();

/** Nothing but a class's source shows its #fields, and that is slow to read. */
function hasHiddenFields(kind: unknown): boolean {
  if (typeof kind !== "function" || kind === Object || kind === Array) return false;
  const hasSome =
    classesSeen.get(kind) ?? (String(kind).includes(".#") || hasHiddenFields(Object.getPrototypeOf(kind)));
  classesSeen.set(kind, hasSome);
  return hasSome;
}
