// A backend with its memory, and the one dispatcher through which every op runs.
import { InputError } from "../errors.ts";
import { addon, type DeviceKind, type NativeDevice } from "./addon.ts";
import type { Commands, Formula, Handle } from "./commands.ts";
import { defaultThreads, megabytes, memoryBudget, spareMemory } from "./machine.ts";
import { type Recorder, recorder } from "./recorder.ts";
import { WASM_MEMORY_LIMIT } from "./webassembly.ts";

/** The options of `openDevice`. */
export interface DeviceOptions {
  /** "cpu" takes the fastest build that loads, which may be WebAssembly; "wasm" takes that one. */
  device?: DeviceKind;
  threads?: number;
  /** One of `instructionSets()`; the fastest by default. */
  instructionSet?: string;
  /** How CUDA multiplies by a sparse matrix. The default is cuSPARSE where it is deterministic. */
  spmm?: "auto" | "cusparse" | "rowwise";
  /** The most bytes that tensors may take. */
  memoryLimit?: number;
  /** Slow: fills new tensors with NaN and detects writes past their ends. */
  guarded?: boolean;
}

/** Called after each command has finished. */
export type CommandListener = (command: string, args: readonly number[], milliseconds: number) => void;

/** Asking the system takes a while, so only blocks of this many values are checked against it. */
const LARGE_COUNT = 2 ** 22;

function positions(names: string[]): Record<string, number> {
  return Object.fromEntries(names.map((name, position) => [name, position]));
}

/** Where tensors live and ops run: the CPU, WebAssembly or a GPU. Get one from `openDevice`. */
export class Device {
  readonly kind: DeviceKind;
  listener: CommandListener | undefined;
  readonly #native: NativeDevice;
  readonly #commands: Record<string, number>;
  readonly #formulas: Record<string, number>;
  readonly #numbers = new Float64Array(32);

  constructor({ device = "cpu", memoryLimit, guarded = false, ...settings }: DeviceOptions) {
    this.kind = device;
    settings.threads ??= defaultThreads();
    const { Device: Native, commands, formulas, build } = addon(device);
    this.#commands = positions(commands);
    this.#formulas = positions(formulas);
    const asked = memoryLimit ?? (device === "cuda" ? Number.MAX_SAFE_INTEGER : memoryBudget());
    const limit = build.kind === "wasm" ? Math.min(asked, WASM_MEMORY_LIMIT) : asked;
    try {
      this.#native = new Native(device === "wasm" ? "cpu" : device, settings, limit, guarded);
    } catch (cause) {
      throw cause instanceof Error ? new InputError(cause.message, { cause }) : cause;
    }
  }

  run<Name extends keyof Commands>(command: Name, ...args: Commands[Name]): void {
    for (let i = 0; i < args.length; i++) this.#numbers[i] = args[i];
    const start = this.listener ? performance.now() : 0;
    if (!this.#native.run(this.#commands[command], this.#numbers, args.length)) this.#outOfMemory();
    recorder?.ran(this, command, this.#commands[command], args);
    if (this.listener) {
      this.synchronize();
      const name = command === "Map" ? addon(this.kind).formulas[args[0]] : command;
      this.listener(name, args, performance.now() - start);
    }
  }

  formula(name: Formula): number {
    return this.#formulas[name];
  }

  allocate(count: number, holdsIndices: boolean): Handle {
    const handle =
      (this.#hasRoomFor(count) && this.#native.allocate(count, holdsIndices)) || this.#outOfMemory(count);
    recorder?.allocated(this, handle, count, holdsIndices);
    return handle;
  }

  upload(values: Float32Array | Int32Array): Handle {
    recorder?.spoil();
    return (
      (this.#hasRoomFor(values.length) && this.#native.upload(values)) || this.#outOfMemory(values.length)
    );
  }

  download<Values extends Float32Array | Int32Array>(handle: Handle, into: Values): Values {
    recorder?.spoil();
    this.#native.download(handle, into);
    return into;
  }

  /** Between two buffers of one size, within the device. */
  copy(from: Handle, to: Handle): void {
    recorder?.spoil();
    this.#native.copy(from, to);
  }

  free(handle: Handle): void {
    recorder?.freed(handle);
    this.#native.free(handle);
  }

  /** Plans a recorded step for replay. It gives 0 if the arena would take more than `mostBytes`. */
  record({ log, temporaries }: Recorder, mostBytes: number): Handle {
    return this.#native.record(Float64Array.from(log), Float64Array.from(temporaries), mostBytes);
  }

  /** Whether all that a recording reads from outside its step is still there. */
  isIntact(recording: Handle): boolean {
    return this.#native.isIntact(recording);
  }

  replay(recording: Handle, counters: Float64Array): void {
    if (!this.#native.replay(recording, counters)) this.#outOfMemory();
  }

  discard(recording: Handle): void {
    this.#native.discard(recording);
  }

  /** Waits for all commands to finish. Only timing needs it: reading a tensor waits by itself. */
  synchronize(): void {
    this.#native.synchronize();
  }

  /** Gives cached memory back to the system. */
  trim(): void {
    this.#native.trim();
  }

  memory(): { liveBytes: number; reservedBytes: number } {
    return this.#native.memory();
  }

  describe(): Record<string, string> {
    return { device: this.kind, build: addon(this.kind).build.kind, ...this.#native.describe() };
  }

  /** On the CPU, tensors share memory with the graph's own arrays, of which the pool knows nothing. */
  #hasRoomFor(count: number): boolean {
    if (count < LARGE_COUNT || this.kind === "cuda" || spareMemory() > 4 * count) return true;
    this.trim();
    return spareMemory() > 4 * count;
  }

  #outOfMemory(count?: number): never {
    const more = count === undefined ? "more was" : `${megabytes(count * 4)} more were`;
    const isWasm = addon(this.kind).build.kind === "wasm";
    const remedy = isWasm ? "a native build, since WebAssembly ends at 4 GB" : "a larger machine";
    throw new InputError(
      `Out of ${this.kind} memory: ${more} needed beside ` +
        `${megabytes(this.memory().liveBytes)} in use. Use a smaller graph or width, or ${remedy}.`,
    );
  }
}

const opened = new Map<string, Device>();

/** The device with these options. It is opened once per thread, and shared from then on. */
export function openDevice({ device: kind = "cpu", ...settings }: DeviceOptions = {}): Device {
  const options = { device: kind, ...settings };
  const key = JSON.stringify(options, Object.keys(options).sort());
  const device = opened.get(key) ?? new Device(options);
  opened.set(key, device);
  return device;
}

/** The instruction sets that the CPU kernels can use on this machine. */
export function instructionSets(): string[] {
  return addon().instructionSets;
}
