// From anyone's decisions to findings.
export { type AuditResult, audit } from "./audit.ts";
export { type Breakdown, stratumLabel, type View, viewsOf, type WholeAudit } from "./breakdown.ts";
export { findingsOf, groupFindings } from "./findings.ts";
export { type AuditOptions, auditSchema } from "./options.ts";
export { auditInSteps, auditScores } from "./scores.ts";
export { constantSentence, FOUR_FIFTHS, shownThreshold } from "./sentences.ts";
