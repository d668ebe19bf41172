// Moves arrays in and out of the WebAssembly build, which cannot reach JavaScript's memory.
import { InputError } from "../errors.ts";

type Values = Float32Array | Int32Array;

/** What prebuilds/wasm/fprompt.cjs exports, as far as arrays pass through it. */
interface WasmExports {
  readonly instance: {
    readonly HEAPU8: Uint8Array<ArrayBuffer>;
    _malloc(bytes: number): number;
    _free(address: number): void;
  };
  readonly addon: {
    Device: new (
      ...given: never[]
    ) => { upload(values: Values): number; download(handle: number, into: Values): void };
  };
}

/** Addresses have 32 bits, and copies and scratch need some of them. */
export const WASM_MEMORY_LIMIT = 3.5e9;

/** Left to itself, emnapi copies an array inwards only, and keeps the copy until the next garbage collection. */
export function withStagedCopies({ instance, addon }: WasmExports): WasmExports["addon"] {
  /** Lends an array of the same type and length in the module's memory. Gives undefined if there is no room. */
  function staged<Result>(like: Values, use: (inside: Values) => Result): Result | undefined {
    const address = like.byteLength < WASM_MEMORY_LIMIT ? instance._malloc(like.byteLength) >>> 0 : 0;
    if (address === 0) return undefined;
    try {
      const Kind = like instanceof Int32Array ? Int32Array : Float32Array;
      return use(new Kind(instance.HEAPU8.buffer, address, like.length));
    } finally {
      instance._free(address);
    }
  }

  class Device extends addon.Device {
    override upload(values: Values): number {
      const handle = staged(values, (inside) => {
        inside.set(values);
        return super.upload(inside);
      });
      return handle ?? 0;
    }

    override download(handle: number, into: Values): void {
      const filled = staged(into, (inside) => {
        super.download(handle, inside);
        into.set(inside);
        return into;
      });
      if (!filled)
        throw new InputError("Out of wasm memory, which ends at 4 GB. A native build has no such limit.");
    }
  }
  return { ...addon, Device };
}
