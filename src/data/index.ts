// The graph, its columns' roles, the encoder, splits, named data sets and generators.
export { DATASET_NAMES, type DatasetName } from "./catalogue.ts";
export { loadDataset } from "./datasets.ts";
export { type Encoded, encode, encodedNames, encoder, sensitivePositions } from "./encode.ts";
export * from "./encoding.ts";
export { checkYesIsGood, whichIsFavourable } from "./favourable.ts";
export type { Feature } from "./feature-table.ts";
export { type Attribute, checkGraph, type Graph, type Labels, SPLIT_NAMES, type Split } from "./graph.ts";
export { groupsOf } from "./groups.ts";
export { hashGraph } from "./hash.ts";
export { classKey, hasOrder, labelsOf } from "./labels.ts";
export { createGraph, loadGraph, loadGraphFor, relink } from "./load.ts";
export { NearestRows, nearestLinks } from "./nearest.ts";
export * from "./options.ts";
export { buildPokec, pokecSchema } from "./pokec.ts";
export type { UnlinkedGraph } from "./roles.ts";
export * from "./saved-rules.ts";
export { drawSplit, rowsIn, splitOf } from "./split.ts";
export { syntheticLarge, syntheticLending } from "./synthetic.ts";
