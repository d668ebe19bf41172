// Why a model scores as it does, and whether new rows are still like those of its training.
export { type Baseline, baselineSchema, fitBaseline } from "./baseline.ts";
export { type ColumnDrift, columnDrift, type ScoreDrift, scoreDrift } from "./drift.ts";
export { Explainer } from "./explainer.ts";
export { type Explanation, explanationOf } from "./explanation.ts";
export { type Explained, explainedOf, logOddsOf } from "./margins.ts";
export { populationOf } from "./population.ts";
export { type Reason, reasonsField, reasonsIn } from "./reasons.ts";
export { NOTABLE_INDEX, SHIFTED_INDEX, type Stability } from "./stability.ts";
