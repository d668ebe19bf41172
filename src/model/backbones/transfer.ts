// Fits a pre-trained backbone to another table. Columns are matched by name, and the first layer's rows follow them.
import { sum } from "../../arrays.ts";
import { Random, scope } from "../../autograd/index.ts";
import {
  type ColumnEncoding,
  categoriesIn,
  coarse,
  type Encoding,
  type EncodingOptions,
  fitEncoding,
  type Graph,
  type Scaling,
  widthOf,
} from "../../data/index.ts";
import { InputError, option } from "../../errors.ts";
import { ColumnNames, nameKey, valueKey } from "../../io/index.ts";
import { type Architecture, Backbone, Parameters, type Weights } from "../../nn/index.ts";
import { counted, listed, quoted } from "../../wording.ts";

export interface BackboneState {
  readonly settings: Required<Architecture> & { readonly scaling: Scaling };
  readonly weights: Weights;
  readonly featureCount: number;
  /** How it read its own table. A backbone from PyG has none, and at most the names of its columns. */
  readonly encoding?: Encoding;
  readonly columns?: readonly string[];
  readonly notes: readonly string[];
}

interface Named {
  readonly name: string;
  readonly state: BackboneState;
}

/** A column, and for each of its features the row of the first layer that was trained on it, or UNTRAINED. */
interface Input {
  readonly name: string;
  readonly column?: ColumnEncoding;
  readonly rows: readonly number[];
}

const UNTRAINED = -1;

const isConstant = (column: ColumnEncoding) => column.kind === "number" && column.scale.factor === 0;

/** The weights with which training would start. */
export function initialWeights(architecture: Architecture, featureCount: number, seed: number): Weights {
  return scope(() => {
    const parameters = Parameters.fresh(new Random(seed).fork("new columns")).at("backbone");
    new Backbone(parameters, featureCount, architecture);
    return parameters.export();
  });
}

function inputsOf({ name, state }: Named, graph: Graph, own: Encoding): Input[] {
  let row = 0;
  if (state.encoding) {
    const rowsOf = (column: ColumnEncoding) => Array.from({ length: widthOf(column) }, () => row++);
    return state.encoding.columns.map((column) => ({ name: column.name, column, rows: rowsOf(column) }));
  }
  const names = state.columns ?? own.columns.map((column) => column.name);
  if (names.length !== state.featureCount) {
    throw new InputError(
      `${name} reads ${counted(state.featureCount, "feature")}, and ${state.columns ? "the list of its columns" : graph.name} ` +
        `has ${names.length}. Name the columns that it was trained on, in their order, with ${option("pretrainedColumns")}.`,
    );
  }
  return names.map((name) => ({ name, rows: [row++] }));
}

/** The backbone's own scale and categories, and then any that only this table has. Ranks are each table's own. */
function merged({ column, rows }: Input, own: ColumnEncoding, scaling: Scaling): Required<Input> | undefined {
  const { name } = own;
  if (!column && own.kind === "number") return { name, column: own, rows };
  if (!column) {
    throw new InputError(
      `Column ${quoted(name)} holds text, and a backbone from PyG reads numbers. Code it as it was coded for PyG.`,
    );
  }
  if (isConstant(column) && !isConstant(own)) return undefined;
  if (column.kind === "number" && own.kind === "number")
    return { name, column: { ...own, scale: scaling === "rank" ? own.scale : column.scale }, rows };
  if (column.kind === "number" || own.kind === "number") return undefined;
  const keys = new Set(categoriesIn(column).map((category) => valueKey(category)));
  const added = own.indicators.filter(({ category }) => !keys.has(valueKey(category)));
  const joined = { ...column, name, indicators: [...column.indicators, ...added] };
  const counts = new Map(categoriesIn(own).map((category, slot) => [valueKey(category), own.counts?.[slot]]));
  const ownCounts = categoriesIn(joined).map((category) => counts.get(valueKey(category)) ?? 0);
  return {
    name,
    column: { ...joined, counts: [...ownCounts, coarse(sum(own.counts ?? []) - sum(ownCounts))] },
    rows: [...rows, ...added.map(() => UNTRAINED)],
  };
}

/** Rebuilds each weight that has a row per feature. */
function followRows({ settings, weights }: BackboneState, rows: readonly number[], seed: number): Weights {
  const initial = initialWeights(settings, rows.length, seed);
  const wider = initialWeights(settings, rows.length + 1, seed);
  const entries = Object.entries(initial).map(([name, { shape, values }]) => {
    if (shape[0] === wider[name].shape[0]) return [name, weights[name]];
    const width = values.length / rows.length;
    rows.forEach((from, to) => {
      if (from !== UNTRAINED)
        values.set(weights[name].values.subarray(from * width, (from + 1) * width), to * width);
    });
    return [name, { shape, values }];
  });
  return Object.fromEntries(entries);
}

/**
 * A column that only the backbone has is left out, which is to hold it at its centre. One that only the table
 * has gets seeded, untrained weights, so that what is tuned on top can still learn from it.
 */
export function transfer(backbone: Named, graph: Graph, options: EncodingOptions, seed: number) {
  const { name, state } = backbone;
  const own = fitEncoding(graph, { ...options, scaling: state.settings.scaling });
  // In a small table every category may be too rare to learn, and the backbone still knows them.
  const rare = graph.features
    .filter(({ kind, name }) => kind === "category" && !own.columns.some((column) => column.name === name))
    .map(({ name }) => ({ kind: "category" as const, name, indicators: [] }));
  const candidates = [...own.columns, ...rare];
  const available = ColumnNames.of(graph.name, candidates);
  const matched = new Map<string, Required<Input>>();
  const absent: string[] = [];
  for (const input of inputsOf(backbone, graph, own)) {
    const column = candidates[available.find(input.name) ?? -1];
    const match = column && !matched.has(column.name) && merged(input, column, own.scaling);
    if (match) matched.set(column.name, match);
    else absent.push(input.name);
  }
  if (matched.size === 0) {
    throw new InputError(
      `${graph.name} has none of the columns that ${name} was trained on: ${listed(absent)}. Rename its columns to match.`,
    );
  }

  const added = own.columns
    .filter((column) => !matched.has(column.name))
    .map((column) => ({ name: column.name, column, rows: new Array(widthOf(column)).fill(UNTRAINED) }));
  const inputs = [...matched.values(), ...added];
  const encoding = { ...own, columns: inputs.map(({ column }) => column) };
  const isSensitive = (column: string) =>
    graph.schema.sensitive.some((own) => nameKey(own) === nameKey(column));
  const by = state.encoding || state.columns ? "by name" : "in the table's order";
  const notes = [
    ...state.notes,
    `Matched ${counted(matched.size, "column")} of ${graph.name} with those of ${name}, ${by}.`,
    absent.length > 0 && `Left out ${counted(absent.length, "column")} of the backbone's: ${listed(absent)}.`,
    absent.some(isSensitive) &&
      `The backbone was trained with the sensitive column; ${option("sensitiveAsFeature")} lets it in.`,
    added.length > 0 &&
      `Gave untrained weights to ${counted(added.length, "column")} new to the backbone: ${listed(added.map(({ name }) => name))}.`,
  ].filter((note) => note !== false);
  return {
    encoding,
    weights: followRows(
      state,
      inputs.flatMap(({ rows }) => rows),
      seed,
    ),
    notes,
  };
}
