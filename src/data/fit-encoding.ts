// Fits an encoding to a table. It keeps aggregates only.
import { pickRows, sum, tally } from "../arrays.ts";
import { areTruths, atOnce, type Steps, truthOf } from "../io/index.ts";
import { coarse, fitBins } from "./bins.ts";
import { isAmong } from "./cuts.ts";
import {
  type CategoryEncoding,
  type ColumnEncoding,
  type Encoding,
  encodesTicks,
  type NumberEncoding,
} from "./encoding.ts";
import {
  type CategoryFeature,
  type Feature,
  type FeatureTable,
  isTickBox,
  type NumberFeature,
  namesPeople,
} from "./feature-table.ts";
import { FEWEST_PEOPLE } from "./id-columns.ts";
import { blankAsZero, fitScale, type Scaling, twoValueScale } from "./scale.ts";

export interface EncodingOptions {
  readonly scaling?: Scaling;
  readonly sensitiveAsFeature?: boolean;
  /** The rows to learn from; all by default. */
  readonly rows?: Int32Array;
  /** Columns in which the score must only rise, or only fall. */
  readonly directed?: readonly string[];
}

/** Past this many categories of a column, the rarer ones count as one. */
const MOST_CATEGORIES = 4096;

const AS_IT_IS = { log: false, centre: 0, factor: 1, missing: 0 };

function atRows(feature: Feature, rows: Int32Array | undefined): Feature {
  if (!rows) return feature;
  return feature.kind === "category"
    ? { ...feature, codes: pickRows(feature.codes, rows) }
    : { ...feature, values: pickRows(feature.values, rows) };
}

export function fitEncoding(graph: FeatureTable, options: EncodingOptions = {}): Encoding {
  return atOnce(encodingFit(graph, options));
}

/** `fitEncoding`, a column at a time. */
export function* encodingFit(graph: FeatureTable, options: EncodingOptions): Steps<Encoding> {
  const { scaling = "rank", sensitiveAsFeature = false, rows, directed } = options;
  const features = sensitiveAsFeature ? [...graph.features, ...graph.sensitiveFeatures] : graph.features;
  const fitted: ColumnEncoding[] = [];
  for (const feature of features) {
    const column = fitColumn(atRows(feature, rows), scaling);
    if (column) fitted.push(column);
    yield;
  }
  const columns = fitted.map((column) =>
    column.kind === "number" && column.bins && isAmong(column, directed)
      ? { ...column, bins: { ...column.bins, clamps: true as const } }
      : column,
  );
  // The other scalings serve the paper and backbones from PyG, which know columns by their order.
  if (scaling === "rank") columns.sort((a, b) => (a.name < b.name ? -1 : 1));
  const { id } = graph.schema;
  const sensitive = sensitiveAsFeature && { sensitive: graph.sensitiveFeatures.map(({ name }) => name) };
  return { scaling, sensitiveAsFeature, ...sensitive, ...(id !== undefined && { id }), columns };
}

function fitColumn(feature: Feature, scaling: Scaling): ColumnEncoding | undefined {
  if (feature.kind === "number") return fitNumbers(feature, scaling);
  if (namesPeople(feature)) return undefined;
  if (!areTruths(feature.names) || isTickBox(feature)) return fitCategories(feature, scaling);
  const truths = feature.names.map(truthOf);
  const values = Float32Array.from(feature.codes, (code) => truths[code] ?? Number.NaN);
  return fitNumbers({ kind: "number", name: feature.name, values }, scaling);
}

function fitNumbers({ values, ...written }: NumberFeature, scaling: Scaling): NumberEncoding {
  const bins = fitBins(values);
  if (scaling !== "rank") return { ...written, bins, scale: fitScale(new Float32Array(values), scaling) };
  const column = { ...written, bins, scale: AS_IT_IS };
  if (!encodesTicks(column)) return { ...column, scale: { ...AS_IT_IS, factor: +(bins.knots.length > 1) } };
  // The one value has the score 0, and a blank stands one below it.
  const blankShare = (bins.counts.at(-1) ?? 0) / values.length;
  return { ...column, scale: { log: false, centre: -blankShare, factor: 2, missing: 2 * (blankShare - 1) } };
}

function fitCategories(feature: CategoryFeature, scaling: Scaling): CategoryEncoding | undefined {
  const { name, names, codes } = feature;
  const sizes = tally(feature);
  // A value that few rows have teaches little, and would put those people's cells in the model.
  const least = Math.max(FEWEST_PEOPLE, (sizes.toSorted((a, b) => b - a)[MOST_CATEGORIES] ?? 0) + 1);
  const kept = [...sizes.keys()].filter((code) => sizes[code] >= least);
  const keptRows = sum(kept.map((code) => sizes[code]));
  if (kept.length === 0 || (kept.length === 1 && codes.length - keptRows < FEWEST_PEOPLE)) return undefined;

  const baseline = kept.length === 2 ? kept.splice(0, 1) : [];
  const blankIsZero = baseline.length === 0 && (kept.length === 1 || scaling === "rank");
  const indicators = kept.map((code) => {
    const scale = twoValueScale(0, 1, sizes[code] / (blankIsZero ? codes.length : keptRows), scaling);
    return { category: names[code], scale: blankIsZero ? blankAsZero(scale) : scale };
  });
  const counts = [...[...kept, ...baseline].map((code) => sizes[code]), coarse(codes.length - keptRows)];
  return {
    kind: "category",
    name,
    ...(baseline.length > 0 && { baseline: names[baseline[0]] }),
    indicators,
    counts,
  };
}
