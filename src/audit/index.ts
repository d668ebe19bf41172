// From anyone's decisions to findings.
export { type AuditResult, audit } from "./audit.ts";
export { FOUR_FIFTHS, findingsOf } from "./findings.ts";
export { type AuditOptions, auditSchema } from "./options.ts";
export { auditScores } from "./scores.ts";
