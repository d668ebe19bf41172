// Utility and fairness metrics, on plain arrays.
export * from "./audit.ts";
export { type PairedDifference, pairedDifference, tradeOffFront } from "./compare.ts";
export { cutAboveMedian, cutAtShare } from "./cut.ts";
export { decide, evaluate } from "./evaluate.ts";
export { MIN_GROUP_SIZE } from "./gaps.ts";
export type { GroupAudit } from "./group-audits.ts";
export { edgeHomophily, fairnessHomophily } from "./homophily.ts";
export type { Estimate, Interval } from "./intervals.ts";
export { groupMeanWeights } from "./memberships.ts";
export * from "./names.ts";
export { pairsOf } from "./pairs.ts";
export type { People } from "./population.ts";
export { type Spread, type Summary, summarise } from "./summarise.ts";
export type { Decisions } from "./tally.ts";
