// The share of approvals, limits on the gaps, the frontier, and the one rule that chooses.
export { choose, halfOf } from "./choice.ts";
export { decisionsAt, marginsOf, probabilitiesOf, savedCut, shareFrom } from "./cut.ts";
export { between, Frontier, type Point, type Stop } from "./frontier.ts";
export * from "./options.ts";
export * from "./outcome.ts";
export { Panel, type Partition, type Reading } from "./panel.ts";
