// The graph, its columns' roles, the encoder, splits, named data sets and generators.
export { binsSchema, coarse, countByKnots, fitBins, normalScores, rowsByKnot } from "./bins.ts";
export { DATASET_NAMES, type DatasetName } from "./catalogue.ts";
export { classKey, isAmong } from "./cuts.ts";
export { loadDataset } from "./datasets.ts";
export { deal } from "./deal.ts";
export { earlierRows } from "./earlier.ts";
export * from "./encode.ts";
export {
  columnEncoder,
  type Encodable,
  type Encoded,
  encode,
  encoder,
  PER_CELL,
  rowEncoder,
} from "./encode.ts";
export * from "./encoding.ts";
export { checkFavourable, whichIsFavourable } from "./favourable.ts";
export type { Feature } from "./feature-table.ts";
export { type EncodingOptions, encodingFit, fitEncoding } from "./fit-encoding.ts";
export { type Attribute, checkGraph, type Graph, type Labels, SPLIT_NAMES, type Split } from "./graph.ts";
export { type Grouping, groupingOf, groupsOf } from "./groups.ts";
export { hashGraph } from "./hash.ts";
export { FEWEST_PEOPLE } from "./id-columns.ts";
export { hasOrder, labelsOf } from "./labels.ts";
export { createGraph, loadGraph, loadGraphFor, relink } from "./load.ts";
export { NearestRows, nearestLinks, type Points, pointsOf } from "./nearest.ts";
export * from "./options.ts";
export { splitOf } from "./own-split.ts";
export { buildPokec, pokecSchema } from "./pokec.ts";
export { expectedSizes } from "./probabilities.ts";
export type { UnlinkedGraph } from "./roles.ts";
export { contentOrder, rowKeys } from "./row-keys.ts";
export * from "./saved-rules.ts";
export { type Scaling, scalingSchema } from "./scale.ts";
export { drawSplit, rowsIn } from "./split.ts";
export { denseFeatures, sparseFeatures } from "./spread.ts";
export { syntheticLarge, syntheticLending } from "./synthetic.ts";
export { checkNoShift, firstEmptyRow, type Histograms, histogramsOf } from "./unlike-training.ts";
export { weightsOf } from "./weights.ts";
