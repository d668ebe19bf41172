// What a trained model leans on, and which of its inputs stand in for a group, from samples of the rows.
import { everyRow, mean, rowsWhere, sum } from "../arrays.ts";
import { type Attribute, type ColumnEncoding, rowsByKnot } from "../data/index.ts";
import { Explainer } from "./explainer.ts";
import { type Population, sampleOf, spreadOver } from "./population.ts";
import { revealed } from "./proxies.ts";
import { cellsAt, type Reference, type Value, valuesOf } from "./reference.ts";

/** Effects are in log-odds of the favourable outcome. */
export interface InputEffect {
  readonly name: string;
  /** The mean distance of its effect from the average one. */
  readonly importance: number;
  /** The reference's value. The links and the group have none. */
  readonly reference?: Value;
  /** For the most important columns: the effect of changing this one alone in the reference. */
  readonly shape?: readonly { readonly value: Value; readonly effect: number }[];
  /** Its values are days since 1970. */
  readonly dated?: true;
}

/** Of one sensitive column, the most approved group against the least approved. */
export interface AttributeEffects {
  readonly column: string;
  readonly favoured: string;
  readonly other: string;
  /** The difference of their mean log-odds, which the inputs' gaps add up to. */
  readonly gap: number;
  /** The held-out AUC of telling the two apart from all columns. */
  readonly together: number;
  /** By the size of their gaps. `reveals` is that AUC from the column alone. */
  readonly inputs: readonly {
    readonly name: string;
    readonly reveals: number | null;
    readonly gap: number;
  }[];
}

/** How much each input moves a model's scores, and each attribute's gap. */
export interface Explanation {
  /** The most important first. */
  readonly inputs: readonly InputEffect[];
  readonly attributes: readonly AttributeEffects[];
}

const SHAPES = 12;
const SHOWN_CATEGORIES = 12;
/** A group with fewer rows, or a smaller share of them, is not compared. */
const [LEAST_ROWS, LEAST_SHARE] = [30, 0.02];
/** A sample has about this many cells, so that a wide table costs little more than a narrow one. */
const [EXPLAINED_CELLS, PROXY_CELLS] = [10_000, 40_000];

const rowsFor = (cells: number, width: number, least: number) =>
  Math.round(Math.max(least, Math.min(10 * least, cells / width)));

/** For each input, its effect on each row of a sample of the nodes. */
function effectsOn(explainer: Explainer, population: Population, nodes: Int32Array): number[][] {
  const width = explainer.inputs.length;
  const count = explainer.isQuick
    ? rowsFor(EXPLAINED_CELLS, width, 100)
    : rowsFor(EXPLAINED_CELLS / 2, width, 40);
  const sample = sampleOf(population, spreadOver(nodes, count));
  const effects = explainer.effects(sample);
  const byInput = explainer.inputs.map((): number[] => []);
  for (let cell = 0; cell < effects.length; cell++) byInput[cell % width].push(effects[cell]);
  return byInput;
}

/** Every knot or the commonest categories, and a blank if training had some. */
function shownPositions(column: ColumnEncoding): number[] {
  const rows = (column.kind === "number" ? column.bins && rowsByKnot(column.bins) : column.counts) ?? [];
  const positions = [...rows.keys()];
  if (column.kind === "number") return rows.at(-1) === 0 ? positions.slice(0, -1) : positions;
  const commonest = positions.filter((position) => rows[position] > 0).sort((a, b) => rows[b] - rows[a]);
  return commonest.slice(0, SHOWN_CATEGORIES);
}

function inputEffects(explainer: Explainer, population: Population): InputEffect[] {
  const { encoding } = population.model;
  const { positions } = explainer.reference;
  const ranked = effectsOn(explainer, population, everyRow(population.graph.nodeCount))
    .map((effects, input) => {
      const usual = mean(effects);
      return { input, importance: mean(effects.map((effect) => Math.abs(effect - usual))) };
    })
    .sort((a, b) => b.importance - a.importance);
  const drawn = ranked.filter(({ input }) => input < positions.length).slice(0, SHAPES);
  const points = drawn.flatMap(({ input }) =>
    shownPositions(encoding.columns[input]).map((position) => ({ input, position })),
  );
  const rows = points.map(({ input, position }) => positions.with(input, position));
  const leads = rows.length > 0 ? explainer.lead({ count: rows.length, cells: cellsAt(encoding, rows) }) : [];

  return ranked.map(({ input, importance }) => {
    const [name, column] = [explainer.inputs[input], encoding.columns.at(input)];
    if (!column) return { name, importance };
    const values = valuesOf(column);
    const shape = points.flatMap((point, row) =>
      point.input === input ? { value: values[point.position], effect: leads[row] } : [],
    );
    return {
      name,
      importance,
      reference: values[positions[input]],
      ...(shape.length > 0 && { shape }),
      ...(column.kind === "number" && column.notation?.dated && { dated: true }),
    };
  });
}

function attributeEffects(
  explainer: Explainer,
  population: Population,
  attribute: Attribute,
): AttributeEffects[] {
  const { graph, approved, model } = population;
  const codes = graph.order.arrange(attribute.codes);
  const groups = attribute.names.map((name) => ({ name, rows: 0, approvals: 0 }));
  for (let node = 0; node < codes.length; node++) {
    if (codes[node] < 0) continue;
    groups[codes[node]].rows++;
    groups[codes[node]].approvals += approved[node];
  }
  const ranked = groups
    .filter(({ rows }) => rows >= Math.max(LEAST_ROWS, LEAST_SHARE * codes.length))
    .sort((a, b) => b.approvals / b.rows - a.approvals / a.rows);
  if (ranked.length < 2) return [];

  const pair = [ranked[0], ranked[ranked.length - 1]];
  const members = pair
    .map((group) => groups.indexOf(group))
    .map((code) => rowsWhere(codes.length, (node) => codes[node] === code));
  const [high, low] = members.map((nodes) => effectsOn(explainer, population, nodes).map(mean));
  const { columns } = model.encoding;
  const count = Math.min(rowsFor(PROXY_CELLS, columns.length, 200), ...pair.map(({ rows }) => rows));
  const { alone, together } = revealed(
    columns.map((column) => ({ positions: valuesOf(column).length, isOrdered: column.kind === "number" })),
    members.map((nodes) => graph.cells(spreadOver(nodes, count))),
  );
  const inputs = explainer.inputs
    .map((name, input) => ({ name, reveals: alone.at(input) ?? null, gap: high[input] - low[input] }))
    .sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap));
  const gap = sum(inputs.map((input) => input.gap));
  return [{ column: attribute.column, favoured: pair[0].name, other: pair[1].name, gap, together, inputs }];
}

/** The attributes are in the table's order. */
export function explanationOf(
  population: Population,
  reference: Reference,
  attributes: readonly Attribute[],
): Explanation {
  const explainer = new Explainer(population.model, reference);
  return {
    inputs: inputEffects(explainer, population),
    attributes: attributes.flatMap((attribute) => attributeEffects(explainer, population, attribute)),
  };
}
