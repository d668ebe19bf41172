// Audits decisions that are already coded as classes and groups, such as a training run's test rows.

import { Draws } from "../draws.ts";
import { atOnce, inTurns } from "../io/index.ts";
import { type Audit, type AuditInput, auditSteps } from "../metrics/index.ts";

export function auditScores(input: AuditInput, seed = 0): Audit {
  return atOnce(auditSteps(input, new Draws(seed, "audit")));
}

/** The same audit, which lets other work run between its passes. */
export async function auditInSteps(
  input: AuditInput,
  seed: number,
  pause: () => Promise<void>,
): Promise<Audit> {
  return inTurns(auditSteps(input, new Draws(seed, "audit")), pause);
}
