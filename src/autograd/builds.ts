// Where the builds of the addon are, and how to make one.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { familySync } from "detect-libc";
import { InputError } from "../errors.ts";
import { codeFolder, packageFile } from "../manifest.ts";

/** Compiled on this machine, shipped for its platform, or shipped for any. */
export type BuildKind = "local" | "prebuilt" | "wasm";

export interface Build {
  readonly kind: BuildKind;
  readonly file: string;
}

/** A service's bundle has the folders copied beside it. */
function find(kind: BuildKind, path: string): Build | undefined {
  const file = [packageFile(path), join(codeFolder, path)].find(existsSync);
  return file === undefined ? undefined : { kind, file };
}

export function platformName(): string {
  return [process.platform, process.arch, familySync()].filter(Boolean).join("-");
}

export const localBuild = () => find("local", "build/fprompt.node");
export const cudaBuild = () => find("local", "build/cuda.node");
export const prebuiltAddon = () => find("prebuilt", `prebuilds/${platformName()}/fprompt.node`);
export const wasmBuild = () => find("wasm", "prebuilds/wasm/fprompt.cjs");

const buildScript = packageFile("scripts/build-addon.mjs");

/** False in a service's bundle, which leaves the sources behind. */
export function canBuild(): boolean {
  return existsSync(buildScript) && existsSync(packageFile("native/formulas.h"));
}

/** Compiles the local build. The variant "cuda" is made only where there is a toolkit. */
export function buildAddon(variant: "fprompt" | "cuda" = "fprompt"): void {
  if (variant === "fprompt") console.error("fprompt: compiling the native addon. This happens once.");
  const { status, stderr } = spawnSync(process.execPath, [buildScript, variant], {
    encoding: "utf8",
    stdio: ["ignore", 2, "pipe"],
    maxBuffer: Infinity,
  });
  if (status !== 0) {
    throw new InputError(`The native addon is not built. ${stderr.trim()}\nThen run: node "${buildScript}"`);
  }
  process.stderr.write(stderr);
}
