// Reads a new table by what a trained model remembers of its own. Nothing is fitted again.
import { z } from "zod";
import type { Categories } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import {
  asInTraining,
  type Column,
  ColumnNames,
  type EdgeOptions,
  findColumn,
  fitsFloat32,
  idsOf,
  nameKey,
  oneNumber,
  type ReadOptions,
  readTable,
  type Table,
  tableOfRow,
} from "../io/index.ts";
import { counted, quoted } from "../wording.ts";
import { isAmong, parseCuts } from "./cuts.ts";
import { type Encodable, NEEDED_BY_MODEL } from "./encode.ts";
import { type ColumnEncoding, type Encoding, encodesTicks, type LinkRule } from "./encoding.ts";
import type { Feature, Schema } from "./feature-table.ts";
import { categoryFeature, describeFeatures, numberFeature } from "./features.ts";
import { groupsOf } from "./groups.ts";
import type { LoadGraphForSettings } from "./options.ts";
import type { UnlinkedGraph } from "./roles.ts";

/** The sensitive columns, and where they are cut. */
export const groupRuleSchema = z.object({
  sensitive: z.array(z.string()),
  cut: z.array(z.string()),
  noGroup: z.array(z.string()).optional(),
});

export type GroupRule = z.infer<typeof groupRuleSchema>;

export interface SavedRules {
  readonly encoding: Encoding;
  readonly linkRule: LinkRule;
  /** Only for a model that reads each row's group. */
  readonly groupRule?: GroupRule;
}

export function groupRuleOf({ sensitive, cut, noGroup }: Schema): GroupRule {
  const own = parseCuts(cut).filter(({ column }) => isAmong({ name: column }, sensitive));
  return {
    sensitive: [...sensitive],
    cut: own.map(({ column, value }) => `${column}=${value}`),
    ...(noGroup && { noGroup: [...noGroup] }),
  };
}

export function groupsBy(table: Table, rule: GroupRule): Categories {
  const absent = rule.sensitive.find((name) => !findColumn(table, name));
  if (absent === undefined)
    return groupsOf(table, {
      ...rule,
      categorical: rule.sensitive,
      noGroup: rule.noGroup ?? ["NA"],
      askedBefore: true,
    });
  throw new InputError(
    `${table.name} has no column ${quoted(absent)}, and this model reads each person's group from it. ` +
      "Add it, or train a model that needs no groups, as the default one does.",
  );
}

/** The next edge list weighs by the same field as that of training, unless told otherwise. */
export const withTrainedWeight = (rule: LinkRule, options: EdgeOptions): EdgeOptions =>
  rule.kind === "given" ? { ...options, edgeWeight: options.edgeWeight ?? rule.edgeWeight } : options;

export function checkEdges({ kind }: LinkRule, hasEdges: boolean): void {
  if (hasEdges === (kind === "given")) return;
  throw new InputError(
    hasEdges
      ? `The model was trained without an edge list, and links rows by its own rule. Leave out ${option("edges")}.`
      : `The model was trained on given edges, and these rows have none. Pass their edge list with ${option("edges")}.`,
  );
}

/** Those that the network reads, and those by which rows are linked. */
function neededColumns({ encoding, linkRule }: SavedRules): ColumnEncoding[] {
  const linking = linkRule.kind === "nearest" ? linkRule.encoding.columns : [];
  return [...new Map([...linking, ...encoding.columns].map((column) => [column.name, column])).values()];
}

/** Finds the notation that a table's column had in training. */
function notationsOf(columns: readonly ColumnEncoding[]) {
  const numeric = columns.filter((column) => column.kind === "number");
  const exact = new Map(numeric.map((column) => [column.name, column]));
  const loose = new Map(numeric.map((column) => [nameKey(column.name), column]));
  return ({ name }: Column) => (exact.get(name) ?? loose.get(nameKey(name)))?.notation;
}

/** Each column is read as the kind that it had in training, and no other is read. */
function planFor(columns: readonly ColumnEncoding[], remedy = NEEDED_BY_MODEL) {
  const named = (kind: string) => columns.filter((column) => column.kind === kind).map(({ name }) => name);
  return {
    numeric: named("number"),
    text: named("category"),
    others: "skip",
    remedy,
    mayHaveCommas: columns.some((column) => column.kind === "number" && column.notation?.decimal === ","),
  } satisfies ReadOptions;
}

function featuresIn(table: Table, columns: readonly ColumnEncoding[], notes: string[] = []): Feature[] {
  const available = ColumnNames.of(table.name, table.columns);
  return columns.map(({ kind, name }) => {
    const column = table.columns[available.require(name)];
    return kind === "number" ? numberFeature(table, column) : categoryFeature(table, column, notes);
  });
}

/** Reads one row object at a time, as a table of one row. */
export function rowReaderFor(saved: SavedRules) {
  const columns = neededColumns(saved);
  const notations = notationsOf(columns);
  const remedy = `${NEEDED_BY_MODEL} Give null for a missing value.`;
  const read = (row: object, written: ColumnEncoding[]) => {
    const table = tableOfRow("The row", row, planFor(written, remedy));
    // One date is too little to prove another order than that of training.
    return featuresIn(asInTraining(table, notations, { keepOrder: true }), written);
  };

  return (row: Readonly<Record<string, unknown>>): Encodable => {
    // Cells that are numbers already need no reading, and a row often has no others.
    const given = columns.map((column): Feature | undefined => {
      const { kind, name } = column;
      const cell = row[name];
      const isPlain = kind === "number" && !column.notation?.missing && fitsFloat32(cell);
      return isPlain ? { kind, name, values: oneNumber(cell) } : undefined;
    });
    const written = columns.filter((_, index) => !given[index]);
    const others = written.length > 0 ? read(row, written) : [];
    let next = 0;
    const features = given.map((feature) => feature ?? others[next++]);
    return { name: "The row", nodeCount: 1, features, sensitiveFeatures: [] };
  };
}

export async function readRowsFor(saved: SavedRules, options: LoadGraphForSettings): Promise<UnlinkedGraph> {
  const { nodes, edges, id, ...reading } = options;
  const { encoding, linkRule, groupRule } = saved;
  checkEdges(linkRule, edges !== undefined);

  const columns = neededColumns(saved);
  const plan = { ...reading, ...planFor(columns), optional: [...(groupRule?.sensitive ?? [])] };
  if (id !== undefined) plan.text.push(id);
  if (encoding.id !== undefined) plan.optional.push(encoding.id);
  const read = await readTable(nodes, { ...plan, id: id ?? encoding.id });
  const table = asInTraining(read, notationsOf(columns));
  const idName = id ?? encoding.id;
  const idColumn = idName === undefined ? undefined : findColumn(table, idName)?.name;
  const summary = [`Read ${counted(table.rowCount, "row")} from ${table.name}.`, ...table.notes];
  if (idName !== undefined && idColumn === undefined) {
    const lack = `${table.name} has no column ${quoted(idName)}`;
    if (edges !== undefined)
      throw new InputError(`${lack}, which held the ids in training. Name theirs with ${option("id")}.`);
    summary.push(`${lack}, so ids are 0-based row numbers.`);
  }

  const features = featuresIn(table, columns, summary);
  const ticks = columns.filter(encodesTicks).map(({ name }) => name);
  return {
    name: table.name,
    nodeCount: table.rowCount,
    ids: idsOf(table, idColumn),
    schema: { id: idColumn, sensitive: [], ...groupRule },
    features,
    sensitiveFeatures: [],
    groups: groupRule && groupsBy(table, groupRule),
    summary: [...summary, ...describeFeatures(features, ({ name }) => isAmong({ name }, ticks))],
    warnings: [],
  };
}
