// `worker`: trains the jobs that `compare` and `search` put on a queue.
import { z } from "zod";
import { parseOptions } from "../options.ts";
import { executionFields } from "../training/index.ts";
import { loadMethod } from "./method-modules.ts";
import { noticeField, queueField } from "./runners/options.ts";
import { loadQueue } from "./runners/queue/load.ts";

export const workerSchema = z.strictObject({
  queue: queueField,
  method: z
    .array(z.string().min(1))
    .default([])
    .describe("modules of your own methods that jobs may ask for"),
  threads: executionFields.threads,
  stallAfter: z
    .number()
    .min(1)
    .max(1e5)
    .default(30)
    .describe("seconds without a sign of life, after which this worker's job goes to another"),
  signal: executionFields.signal,
  onNotice: noticeField,
});

/** The options of `runWorker`. */
export type WorkerOptions = z.input<typeof workerSchema>;

/** Takes jobs from a queue, one at a time, until the signal aborts. */
export async function runWorker(given: WorkerOptions): Promise<void> {
  const { method, signal = new AbortController().signal, ...options } = parseOptions(workerSchema, given);
  const methods = await Promise.all(method.map(loadMethod));
  const { serveQueue } = await loadQueue();
  await serveQueue({ ...options, methods, signal });
}
