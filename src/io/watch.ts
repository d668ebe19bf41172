// How a caller follows long work, and stops it.
import { setImmediate } from "node:timers/promises";
import { z } from "zod";

/** What `onProgress` is told while a table is fetched, read, linked or scored. */
export interface LoadProgress {
  readonly stage: "download" | "read" | "link" | "score";
  /** The file or table in hand. */
  readonly name: string;
  /** Bytes, or rows when linking or scoring. */
  readonly done: number;
  /** 0 when it is not known. */
  readonly total: number;
}

export interface Watch {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: LoadProgress) => void;
}

export const watchFields = {
  signal: z.instanceof(AbortSignal).optional(),
  onProgress: z.custom<Watch["onProgress"]>((given) => typeof given === "function").optional(),
};

const TURN_MS = 25;
/** One for all work, because one stage often follows another with no turn between them. */
let due = 0;

/** Await what this returns between steps of long work: it gives the event loop a turn when one is due, and aborts. */
export function pacer({ signal }: Watch): () => Promise<void> {
  return async () => {
    if (performance.now() > due) {
      await setImmediate();
      due = performance.now() + TURN_MS;
    }
    signal?.throwIfAborted();
  };
}

/** Long work that yields wherever other work may have a turn. No scope may be open there. */
export type Steps<Result> = Generator<unknown, Result, void>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export async function inTurns<Result>(steps: Steps<Result>, pause: () => Promise<void>): Promise<Result> {
  for (;;) {
    await pause();
    const step = steps.next();
    if (step.done) return step.value;
  }
}
