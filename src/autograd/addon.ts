// Loads the native addon, building it first if the install did not.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { InputError } from "../errors.ts";
import { packageFile } from "../manifest.ts";

/** Methods that create a buffer return its handle, or 0 when memory has run out. */
export interface NativeDevice {
  allocate(count: number, holdsIndices: boolean): number;
  upload(values: Float32Array | Int32Array): number;
  download(handle: number, into: Float32Array | Int32Array): void;
  free(handle: number): void;
  /** False when there is no memory for the command's scratch. */
  run(command: number, numbers: Float64Array, count: number): boolean;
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

const addonPath = packageFile("build/fprompt.node");
const buildScript = packageFile("scripts/build-addon.mjs");

let loaded: Addon | undefined;

export function addon(): Addon {
  loaded ??= load();
  return loaded;
}

function load(): Addon {
  const otherBuild = process.env.FPROMPT_ADDON;
  if (!otherBuild && !existsSync(addonPath)) buildAddon();
  return createRequire(import.meta.url)(otherBuild ? resolve(otherBuild) : addonPath);
}

export function buildAddon(): void {
  console.error("fprompt: compiling the native addon. This happens once.");
  const { status, stderr } = spawnSync(process.execPath, [buildScript], { encoding: "utf8" });
  if (status !== 0) {
    throw new InputError(`The native addon is not built. ${stderr.trim()}\nThen run: node "${buildScript}"`);
  }
  process.stderr.write(stderr);
}
