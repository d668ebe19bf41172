// Audits decisions that are already coded as classes and groups, such as a training run's test rows.

import { setImmediate } from "node:timers/promises";
import { Draws } from "../draws.ts";
import { type Audit, type AuditInput, auditSteps } from "../metrics/index.ts";

export function auditScores(input: AuditInput, seed = 0): Audit {
  const steps = auditSteps(input, new Draws(seed, "audit"));
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Lets other work run, and heeds a request to stop. */
export async function pause(signal?: AbortSignal): Promise<void> {
  await setImmediate();
  signal?.throwIfAborted();
}

/** The same audit, with pauses. */
export async function auditInSteps(input: AuditInput, seed: number, signal?: AbortSignal): Promise<Audit> {
  const steps = auditSteps(input, new Draws(seed, "audit"));
  for (;;) {
    await pause(signal);
    const step = steps.next();
    if (step.done) return step.value;
  }
}
