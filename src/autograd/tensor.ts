// Arrays on a device: float32 tensors and int32 indices. Neither changes once it is computed.
import type { Handle } from "./commands.ts";
import type { Device } from "./device.ts";
import { currentDevice, openScopes, Resource } from "./scope.ts";
import { type Shape, shapeError, sizeOf } from "./shape.ts";

// Only a net: finalizers do not run inside a synchronous loop.
const forgotten = new FinalizationRegistry<() => void>((free) => free());

function freeing(device: Device, handle: Handle): () => void {
  return () => device.free(handle);
}

abstract class DeviceArray extends Resource {
  readonly device: Device;
  private readonly handle: Handle;
  /** The array whose memory this one shares. */
  private readonly base: DeviceArray | undefined;
  private watched = false;

  constructor(device: Device, memory: Handle | DeviceArray) {
    super();
    this.device = device;
    this.base = typeof memory === "number" ? undefined : memory.retain();
    this.handle = typeof memory === "number" ? memory : memory.handle;
    if (openScopes.length === 0 && !this.base) {
      forgotten.register(this, freeing(device, this.handle), this);
      this.watched = true;
    }
  }

  /** Its handle, for a command that runs on `device`. */
  on(device: Device): Handle {
    if (device !== this.device) throw new TypeError("An op's tensors must all be on one device.");
    return this.handle;
  }

  protected free(): void {
    if (this.watched) forgotten.unregister(this);
    if (this.base) this.base.release();
    else this.device.free(this.handle);
  }
}

/**
 * An array of float32 on a device, in row-major order. Make one with `tensor`, and read it with `toArray` or
 * `item`.
 */
export class Tensor extends DeviceArray {
  readonly shape: Shape;
  readonly size: number;

  constructor(shape: Shape, device: Device, memory: Handle | Tensor) {
    super(device, memory);
    this.shape = shape;
    this.size = sizeOf(shape);
  }

  /** With undefined contents, for a command to fill. */
  static empty(shape: Shape, device: Device): Tensor {
    return new Tensor(shape, device, device.allocate(sizeOf(shape), false));
  }

  /** The length of the first axis. */
  get rows(): number {
    return this.shape[0] ?? 1;
  }

  /** The length of the last axis. */
  get width(): number {
    return this.shape.at(-1) ?? 1;
  }

  /** The same memory, cut off from the tape. */
  detach(shape = this.shape): Tensor {
    if (sizeOf(shape) !== this.size) throw shapeError("reshape", "sizes must match", this.shape, shape);
    return new Tensor(shape, this.device, this);
  }

  /** Copies the values to the host, waiting for the device. */
  toArray(): Float32Array {
    return this.device.download(this.on(this.device), new Float32Array(this.size));
  }

  item(): number {
    if (this.size !== 1) throw shapeError("item", "the tensor must hold one value", this.shape);
    return this.toArray()[0];
  }
}

/** A list of 32-bit integers on a device, such as row numbers or class labels. Make one with `indices`. */
export class Indices extends DeviceArray {
  readonly length: number;

  constructor(length: number, device: Device, handle = device.allocate(length, true)) {
    super(device, handle);
    this.length = length;
  }

  toArray(): Int32Array {
    return this.device.download(this.on(this.device), new Int32Array(this.length));
  }
}

/** Copies numbers to the current device, in row-major order. Without a shape, it is a vector. */
export function tensor(values: ArrayLike<number>, shape: Shape = [values.length]): Tensor {
  if (sizeOf(shape) !== values.length)
    throw shapeError("tensor", `the shape must hold ${values.length} values`, shape);
  const device = currentDevice();
  return new Tensor(
    shape,
    device,
    device.upload(values instanceof Float32Array ? values : Float32Array.from(values)),
  );
}

/** Copies integers to the current device. */
export function indices(values: ArrayLike<number>): Indices {
  const device = currentDevice();
  const handle = device.upload(values instanceof Int32Array ? values : Int32Array.from(values));
  return new Indices(values.length, device, handle);
}
