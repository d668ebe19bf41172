// Loads the fastest build of the addon that works here: a local one, a prebuilt one, or WebAssembly.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { InputError } from "../errors.ts";
import {
  type Build,
  buildAddon,
  canBuild,
  cudaBuild,
  localBuild,
  prebuiltAddon,
  wasmBuild,
} from "./builds.ts";
import { withStagedCopies } from "./webassembly.ts";

/** Methods that create a buffer return its handle, or 0 when memory has run out. */
export interface NativeDevice {
  allocate(count: number, holdsIndices: boolean): number;
  upload(values: Float32Array | Int32Array): number;
  download(handle: number, into: Float32Array | Int32Array): void;
  free(handle: number): void;
  /** False when there is no memory for the command's scratch. */
  run(command: number, numbers: Float64Array, count: number): boolean;
  copy(from: number, to: number): void;
  /** native/recording.h says what the arrays hold. */
  record(log: Float64Array, temporaries: Float64Array, mostBytes: number): number;
  isIntact(recording: number): boolean;
  replay(recording: number, counters: Float64Array): boolean;
  discard(recording: number): void;
  synchronize(): void;
  trim(): void;
  memory(): { liveBytes: number; reservedBytes: number };
  describe(): Record<string, string>;
}

/** One thing that a backend needs: its version if it works, or else what is wrong and how to mend it. */
export interface Finding {
  part: string;
  works: boolean;
  text: string;
}

export interface Addon {
  Device: new (kind: string, settings: object, memoryLimit: number, guarded: boolean) => NativeDevice;
  commands: string[];
  formulas: string[];
  /** Those that this processor can run, the fastest first. */
  instructionSets: string[];
  surveyCuda(): Finding[];
}

export interface LoadedAddon extends Addon {
  readonly build: Build;
  /** Why each faster build that is present did not load. */
  readonly passedOver: readonly string[];
}

export type DeviceKind = "cpu" | "cuda" | "wasm";

const loaded: { [Kind in DeviceKind]?: LoadedAddon } = {};

/** The addon that serves a kind of device. */
export function addon(kind: DeviceKind = "cpu"): LoadedAddon {
  loaded[kind] ??= { cpu: loadFastest, cuda: loadForCuda, wasm: loadWebAssembly }[kind]();
  return loaded[kind];
}

function load(build: Build, passedOver: string[] = []): LoadedAddon {
  const exported = createRequire(build.file)(build.file);
  return { ...(build.kind === "wasm" ? withStagedCopies(exported) : exported), build, passedOver };
}

function loadFastest(): LoadedAddon {
  const chosen = process.env.FPROMPT_ADDON;
  if (chosen) return chosen === "wasm" ? addon("wasm") : load({ kind: "local", file: resolve(chosen) });

  // A build may have been copied from another platform, or need a newer C library than this one.
  const failures: string[] = [];
  for (const find of [localBuild, prebuiltAddon, wasmBuild, buildOnFirstUse]) {
    const build = find();
    try {
      if (build) return load(build, failures);
    } catch (error) {
      failures.push(error instanceof Error ? error.message : String(error));
    }
  }
  const remedy = "Copy node_modules/fprompt/prebuilds into the folder of your bundle.";
  throw new InputError(["No build of fprompt's addon could be loaded.", ...failures, remedy].join("\n"));
}

/** An install from git has no prebuilt addon. */
function buildOnFirstUse(): Build | undefined {
  if (canBuild()) buildAddon();
  return localBuild();
}

function loadWebAssembly(): LoadedAddon {
  const build = wasmBuild();
  if (build) return load(build);
  throw new InputError(
    "This copy of fprompt has no WebAssembly build. The npm package has one; in a clone, `npm run prebuilds wasm` makes it.",
  );
}

/** What can be said of CUDA without compiling anything. Without a CUDA build, the addon says why there is none. */
export function addonWithCudaIfBuilt(): LoadedAddon {
  const build = cudaBuild();
  return build && !process.env.FPROMPT_ADDON ? load(build) : addon();
}

function loadForCuda(): LoadedAddon {
  const present = addonWithCudaIfBuilt();
  const lacksCuda = present.surveyCuda().some(({ part, works }) => part === "CUDA build" && !works);
  if (!lacksCuda || process.env.FPROMPT_ADDON || !canBuild()) return present;
  buildAddon("cuda");
  return addonWithCudaIfBuilt();
}
