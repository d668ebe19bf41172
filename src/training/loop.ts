// The one training loop: it steps, checks the loss, reports progress, honours abort and lets other work run.
import { setImmediate } from "node:timers/promises";
import type { Scope, Tensor } from "../autograd/index.ts";
import { InputError } from "../errors.ts";

export const YIELD_INTERVAL_MS = 50;

export interface EpochProgress {
  readonly epoch: number;
  /** The most that will be run. */
  readonly epochs: number;
  readonly loss: number;
}

export interface Watcher {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: EpochProgress) => void;
}

export interface Loop extends Watcher {
  /** Steps run in this scope, and leave nothing behind in it. */
  readonly owner: Scope;
  readonly step: () => Tensor;
  readonly epochs: number;
  /** Reading the loss waits for the device, so it is read only this often, and at the end. */
  readonly checkEvery: number;
  /** Returns whether to go on. */
  readonly atCheck?: (epoch: number, loss: number) => boolean;
}

export function diverged(epoch: number): InputError {
  return new InputError(
    `Training diverged by epoch ${epoch}: its numbers are no longer finite. Lower the learning rate.`,
  );
}

export async function runEpochs({
  owner,
  step,
  epochs,
  checkEvery,
  atCheck,
  signal,
  onProgress,
}: Loop): Promise<void> {
  let yieldedAt = -Infinity;
  for (let epoch = 1; epoch <= epochs; epoch++) {
    if (performance.now() - yieldedAt > YIELD_INTERVAL_MS) {
      await setImmediate();
      yieldedAt = performance.now();
    }
    signal?.throwIfAborted();

    const checks = epoch % checkEvery === 0 || epoch === epochs;
    const loss = owner.keep(() => {
      const value = step();
      return checks ? value.item() : undefined;
    });
    if (loss === undefined) continue;
    if (!Number.isFinite(loss)) throw diverged(epoch);
    onProgress?.({ epoch, epochs, loss });
    if (atCheck?.(epoch, loss) === false) return;
  }
}
