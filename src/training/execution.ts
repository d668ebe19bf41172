// The options that say where and how work runs, as opposed to what is trained.
import { z } from "zod";
import { type Device, openDevice, Scope } from "../autograd/index.ts";
import { threadsField } from "../data/index.ts";
import type { EpochProgress, Watcher } from "./loop.ts";

/** What `onProgress` is told during training. */
export interface Progress extends EpochProgress {
  /** "pre-training", or the method's name. */
  readonly stage: string;
  readonly seed: number;
}

export const deviceFields = {
  device: z
    .enum(["cpu", "cuda", "wasm"])
    .default("cpu")
    .describe("where to compute; cpu takes the fastest build that loads"),
  threads: threadsField.describe("CPU threads (default: all that the process may use)"),
  spmm: z
    .enum(["auto", "cusparse", "rowwise"])
    .optional()
    .describe("sparse product on CUDA (default: cuSPARSE where it is deterministic)"),
};

export const executionFields = {
  ...deviceFields,
  signal: z.instanceof(AbortSignal).optional(),
  onProgress: z.custom<(progress: Progress) => void>((given) => typeof given === "function").optional(),
};

export const seedField = z.int().min(0).default(0).describe("seed of the split and the weights");

export const repeatFields = {
  seed: seedField,
  runs: z.int().min(1).max(1000).default(1).describe("runs, with seeds counting up from the first"),
  knownGroups: z
    .number()
    .positive()
    .refine((value) => value < 1 || Number.isInteger(value), "expected a whole number, or a fraction up to 1")
    .optional()
    .describe("hide the groups of all but this number or fraction of the nodes outside the test split"),
};

export type DeviceChoice = z.output<z.ZodObject<typeof deviceFields>>;
export type Execution = z.output<z.ZodObject<typeof executionFields>>;

export function deviceOf({ device, threads, spmm }: DeviceChoice): Device {
  return openDevice({ device, threads, spmm });
}

export function watcherOf(
  { signal, onProgress, seed }: Execution & { readonly seed: number },
  stage: string,
): Watcher {
  return { signal, onProgress: (progress) => onProgress?.({ ...progress, stage, seed }) };
}

/** Gives `work` a scope that lasts across its awaits, and frees it however that ends. */
export async function owning<Result>(
  device: Device,
  work: (owner: Scope) => Promise<Result>,
): Promise<Result> {
  const owner = new Scope(device);
  try {
    return await work(owner);
  } finally {
    owner.dispose();
  }
}
