// Audits decisions that are already coded as classes and groups, such as a training run's test rows.
import { Draws } from "../draws.ts";
import { type Audit, type AuditInput, auditDecisions } from "../metrics/index.ts";

export const auditScores = (input: AuditInput, seed = 0): Audit =>
  auditDecisions(input, new Draws(seed, "audit"));
