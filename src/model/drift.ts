// `drift`: whether new rows are still like those that a model was trained on.
import { z } from "zod";
import { scope } from "../autograd/index.ts";
import { type Graph, loadGraphForSchema, readRowsFor, type UnlinkedGraph } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import {
  type Baseline,
  type ColumnDrift,
  columnDrift,
  type ScoreDrift,
  SHIFTED_INDEX,
  scoreDrift,
} from "../explain/index.ts";
import { parseOptions } from "../options.ts";
import { hashBytes } from "../storage/index.ts";
import { Scorer } from "../training/index.ts";
import { counted } from "../wording.ts";
import { Context } from "./context/context.ts";
import { Model } from "./model.ts";
import { isGraph, scoringSchema, type TableSource } from "./model-input.ts";
import type { Predictions } from "./predictions.ts";

export const driftSchema = scoringSchema.omit({ acceptShift: true });

export const driftOptionsSchema = driftSchema.extend({
  context: z.instanceof(Context, { error: "expected what model.context returns" }).optional(),
});

/** The options of `drift`. */
export type DriftOptions = z.input<typeof driftOptionsSchema>;

/** `score` and `approved` are null where the rows could not be scored, and a warning says why. */
export interface DriftResult {
  readonly data: Pick<Graph, "name" | "summary" | "warnings">;
  readonly rows: number;
  /** The columns whose population stability index is over 0.25, the largest first. */
  readonly shifted: readonly string[];
  readonly score: ScoreDrift["score"] | null;
  readonly approved: ScoreDrift["approved"] | null;
  readonly columns: readonly ColumnDrift[];
  readonly config: { readonly method: string; readonly favourable: string; readonly threshold: number };
  /** SHA-256, by what was hashed. */
  readonly hashes: Readonly<Record<string, string>>;
}

/** Chance alone gives ten bins an index of about 9 / rows. */
const FEW_ROWS = 200;

/** Columns can be compared without their links. */
function readColumns({ state }: Model, source: TableSource, { signal, onProgress }: DriftOptions) {
  const reading = { ...parseOptions(loadGraphForSchema, source), edges: undefined, signal, onProgress };
  return readRowsFor({ encoding: state.encoding, linkRule: { kind: "none" } }, reading);
}

/** A model that was given edges and found no use for them scores as well without. */
function modelFor(model: Model, source: Graph | TableSource): Model {
  const { blueprint, weights } = model.state;
  if (isGraph(source) || source.edges !== undefined) return model;
  const readsLinks = scope(() => Scorer.restored(blueprint, weights).readsLinks);
  return readsLinks ? model : new Model({ ...model.state, linkRule: { kind: "none" } });
}

/** The predictions, or why there are none. Rows that have drifted too far to score are the ones most worth a report. */
async function scored(model: Model, source: Graph | TableSource, { context, ...options }: DriftOptions) {
  const { signal, onProgress } = options;
  if (context && isGraph(source))
    throw new InputError(`With ${option("context")}, give the new rows as { nodes, edges }.`);
  try {
    return await (context && !isGraph(source)
      ? context.predict(source, { signal, onProgress, acceptShift: true })
      : modelFor(model, source).predict(source, { ...options, acceptShift: true }));
  } catch (error) {
    if (error instanceof InputError) return `The scores were not compared. ${error.message}`;
    throw error;
  }
}

function compareScores(
  baseline: Baseline,
  { probabilities, decisions, classes }: Predictions,
  favourable: number,
) {
  const scores = new Float32Array(decisions.length).map(
    (_, row) => probabilities[row * classes.length + favourable],
  );
  return scoreDrift(baseline, scores, decisions.filter((decision) => decision === favourable).length);
}

/** Measures how far new rows, and their scores, have moved from those that the model was trained on. */
export async function drift(
  model: Model,
  source: Graph | TableSource,
  given: DriftOptions = {},
): Promise<DriftResult> {
  const options = parseOptions(driftOptionsSchema, given);
  if (!(model instanceof Model))
    throw new InputError("The first argument is no model. Await loadModel for one.");
  const { baseline, encoding, classes, blueprint } = model.state;
  if (!baseline) {
    throw new InputError(
      "This model was saved by an earlier version, which kept no counts of its training rows. Train it again to measure drift.",
    );
  }
  const rows: UnlinkedGraph = isGraph(source) ? source : await readColumns(model, source, options);
  const columns = columnDrift(rows, encoding);
  const predictions = await scored(model, source, options);
  const warnings = [
    rows.nodeCount < FEW_ROWS &&
      `With only ${counted(rows.nodeCount, "row")}, chance alone can give a large index.`,
    typeof predictions === "string" && predictions,
  ].filter((warning) => warning !== false);
  return {
    data: { name: rows.name, summary: rows.summary, warnings },
    rows: rows.nodeCount,
    shifted: columns.filter(({ psi }) => psi > SHIFTED_INDEX).map(({ name }) => name),
    ...(typeof predictions === "string"
      ? { score: null, approved: null }
      : compareScores(baseline, predictions, classes.favourable)),
    columns,
    config: {
      method: blueprint.method.name,
      favourable: classes.names[classes.favourable],
      threshold: blueprint.threshold,
    },
    hashes: { model: hashBytes(model.toBytes()) },
  };
}
