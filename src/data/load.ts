// Makes a graph from files or from memory: for training, or by a trained model's saved rules.
import { InputError } from "../errors.ts";
import { parseOptions } from "../options.ts";
import { EdgeList } from "./edges/list.ts";
import { readEdges } from "./edges/read.ts";
import { NEEDED_BY_MODEL } from "./encode.ts";
import { type Encoding, fitEncoding, type LinkRule } from "./encoding.ts";
import { categoryFeature, describeFeatures, numberFeature } from "./features.ts";
import type { Graph } from "./graph.ts";
import { idsOf } from "./ids.ts";
import { nearestLinks } from "./nearest.ts";
import {
  type CreateGraphOptions,
  createGraphSchema,
  type Edges,
  type LoadGraphForOptions,
  type LoadGraphOptions,
  loadGraphForSchema,
  loadGraphSchema,
  type TableOptions,
  type Watch,
} from "./options.ts";
import { readOptionsFor, type UnlinkedGraph, withRoles } from "./roles.ts";
import { readTable } from "./table/read.ts";
import { columnOf, findColumn, type ReadOptions, type Table } from "./table/table.ts";
import { tableOf } from "./table/values.ts";
import { checkRowNumbers } from "./warnings.ts";
import { counted, quoted } from "./wording.ts";

/** What a trained model remembers about its data. */
export interface SavedRules {
  readonly encoding: Encoding;
  readonly linkRule: LinkRule;
}

/** Reads a table of people and, if there is one, a list of links between them. */
export async function loadGraph(given: LoadGraphOptions): Promise<Graph> {
  const options = parseOptions(loadGraphSchema, given);
  return fromTable(await readTable(options.nodes, readOptionsFor(options)), options.edges, options);
}

/** As `loadGraph`, from row objects or an array per column. */
export async function createGraph(given: CreateGraphOptions): Promise<Graph> {
  const options = parseOptions(createGraphSchema, given);
  return fromTable(tableOf(options.name, options.nodes, readOptionsFor(options)), options.edges, options);
}

/** Reads only the columns that a model needs, each as the kind that it had in training, and links by its rule. */
export async function loadGraphFor(saved: SavedRules, given: LoadGraphForOptions): Promise<Graph> {
  const { nodes, edges, id, ...reading } = parseOptions(loadGraphForSchema, given);
  const { encoding, linkRule } = saved;
  if (linkRule.kind === "given" && edges === undefined) throw missingEdges();
  if (linkRule.kind !== "given" && edges !== undefined) throw unwantedEdges();

  const named = (kind: string) =>
    encoding.columns.filter((column) => column.kind === kind).map(({ name }) => name);
  const plan: ReadOptions = {
    ...reading,
    numeric: named("number"),
    text: [...named("category"), ...(id === undefined ? [] : [id])],
    optional: encoding.id === undefined ? [] : [encoding.id],
    others: "skip",
    remedy: NEEDED_BY_MODEL,
  };
  const table = typeof nodes === "string" ? await readTable(nodes, plan) : tableOf("The table", nodes, plan);
  const idName = id ?? encoding.id;
  const idColumn = idName === undefined ? undefined : findColumn(table, idName)?.name;
  const summary = [`Read ${counted(table.rowCount, "row")} from ${table.name}.`, ...table.notes];
  if (idName !== undefined && idColumn === undefined) {
    const lack = `${table.name} has no column ${quoted(idName)}`;
    if (edges !== undefined)
      throw new InputError(`${lack}, which held the ids in training. Name theirs with --id.`);
    summary.push(`${lack}, so ids are 0-based row numbers.`);
  }

  const features = encoding.columns.map(({ kind, name }) => {
    const column = columnOf(table, name);
    return kind === "number" ? numberFeature(table, column) : categoryFeature(table, column, summary);
  });
  const graph: UnlinkedGraph = {
    name: table.name,
    nodeCount: table.rowCount,
    ids: idsOf(table, idColumn),
    schema: { id: idColumn, sensitive: [] },
    features,
    sensitiveFeatures: [],
    summary: [...summary, ...describeFeatures(features)],
    warnings: [],
  };
  return linked(graph, linkRule, edges, reading);
}

/** The same rows, linked as a model's training graph was. */
export async function relink(graph: Graph, linkRule: LinkRule, watch: Watch = {}): Promise<Graph> {
  if (linkRule.kind === "given" && graph.linkRule.kind !== "given") throw missingEdges();
  if (linkRule.kind !== "given" && graph.linkRule.kind === "given") throw unwantedEdges();
  const same = JSON.stringify(graph.linkRule) === JSON.stringify(linkRule);
  return same ? graph : linked(graph, linkRule, undefined, watch);
}

const missingEdges = () =>
  new InputError(
    "The model was trained on given edges, and these rows have none. Pass their edge list with --edges.",
  );

const unwantedEdges = () =>
  new InputError(
    "The model was trained without an edge list, and links rows by its own rule. Leave out --edges.",
  );

async function fromTable(
  table: Table,
  edges: string | Edges | undefined,
  options: TableOptions,
): Promise<Graph> {
  const unlinked = withRoles(table, options);
  const k = options.neighbours;
  if (edges === undefined) {
    const rule: LinkRule =
      k === 0 ? { kind: "none" } : { kind: "nearest", k, encoding: fitEncoding(unlinked) };
    return linked(unlinked, rule, undefined, options);
  }
  const graph = await linked(unlinked, { kind: "given" }, edges, options);
  if (options.id === undefined) checkRowNumbers(table.name, graph.features, graph.links);
  return graph;
}

async function linked(
  graph: UnlinkedGraph,
  linkRule: LinkRule,
  edges: string | Edges | undefined,
  { signal, onProgress }: Watch,
): Promise<Graph> {
  signal?.throwIfAborted();
  const { name, ids, schema } = graph;
  const { links, summary } =
    edges !== undefined
      ? await readEdges(edges, { name, ids, idColumn: schema.id }, { signal, onProgress })
      : linkRule.kind === "nearest"
        ? await nearestLinks(graph, linkRule, { signal, onProgress })
        : { links: new EdgeList(graph.nodeCount).finish().links, summary: ["Rows are not linked."] };
  const lone = edges !== undefined && links.neighbours.length === 0;
  const warnings = lone
    ? [...graph.warnings, "The edge list holds no edge, so every row stands alone."]
    : graph.warnings;
  // A graph holds no native memory, so the collector frees all of it.
  return { ...graph, links, linkRule, summary: [...graph.summary, ...summary], warnings, dispose() {} };
}
