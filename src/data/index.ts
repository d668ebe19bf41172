// Tables, edge lists, encoding, splits, named data sets and generators.

export { DATASET_NAMES, type DatasetName } from "./catalogue.ts";
export { loadDataset } from "./datasets.ts";
export { type Encoded, encode, encodedNames, rowEncoder, sensitivePositions } from "./encode.ts";
export {
  type Encoding,
  encodingSchema,
  fitEncoding,
  type LinkRule,
  linkRuleSchema,
  type Scaling,
  scalingSchema,
} from "./encoding.ts";
export * from "./graph.ts";
export { groupsOf } from "./groups.ts";
export { IdIndex, idsOf } from "./ids.ts";
export { classKey, labelsOf } from "./labels.ts";
export { LIMITS } from "./limits.ts";
export { createGraph, loadGraph, loadGraphFor, relink } from "./load.ts";
export { NearestRows } from "./nearest.ts";
export * from "./options.ts";
export { hashText, Random } from "./random.ts";
export { groupRuleOf, groupRuleSchema, type SavedRules } from "./saved-rules.ts";
export { drawSplit, rowsIn, splitOf } from "./split.ts";
export { syntheticLarge, syntheticLending } from "./synthetic.ts";
export type { Column } from "./table/column.ts";
export { categoriesOf, numbersOf, textsOf } from "./table/parse.ts";
export { readTable } from "./table/read.ts";
export { cellError, columnOf, findColumn, type ReadOptions, type Table } from "./table/table.ts";
export { tableOf } from "./table/values.ts";
