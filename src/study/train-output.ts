// The files that a training run leaves in its folder.

import { auditScores } from "../audit/index.ts";
import { hashBytes } from "../io/index.ts";
import { predictionsCsv } from "../model/index.ts";
import { toJson } from "../printable.ts";
import { type MethodRuns, renderReport, type TrainingReport } from "../report/index.ts";
import type { TrainResult, TrainSummary } from "./train.ts";

export const TRAIN_FILES = ["model.safetensors", "predictions.csv", "result.json", "report.html"] as const;

type Hashes = TrainingReport["hashes"];

export function summaryOf({ data, config, runs, summary, yardsticks }: TrainSummary): TrainSummary {
  return { data, config, runs, summary, yardsticks };
}

/** The trained method, and then its yardsticks. */
export function methodRuns(result: Omit<TrainSummary, "data">): MethodRuns[] {
  const methods = [[result.config.method, result] as const, ...Object.entries(result.yardsticks)];
  return methods.map(([name, { runs }]) => ({ name, runs: runs.map((run) => run.test) }));
}

/** A reviewer may not know the methods by name. */
const REPORTED_NAMES = new Map([["adapter", "adapter (unmitigated)"]]);

/** "maskEstimateBalancedAccuracy" becomes "Mask estimate balanced accuracy". */
const titleOf = (name: string) =>
  name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** `files` holds the hashes of the input files, by their paths. */
export function trainingReport(result: TrainResult, files: Hashes = {}): TrainingReport {
  const { data, config, model, curve, testRows } = result;
  const [{ seed, chosen, bestEpoch, diagnostics, notes }] = result.runs;
  const { homophily, homophilyAfterMask = null, ...others } = diagnostics;
  return {
    kind: "training",
    data,
    settings: { ...config, methodOptions: chosen },
    hashes: { ...files, "data, as loaded": data.sha256, model: hashBytes(model.toBytes()) },
    notes,
    audit: auditScores(testRows, seed),
    methods: methodRuns(result).map(({ name, runs }) => ({ name: REPORTED_NAMES.get(name) ?? name, runs })),
    curves: curve,
    selectedEpoch: bestEpoch,
    homophily: { before: homophily, after: homophilyAfterMask },
    diagnostics: Object.fromEntries(Object.entries(others).map(([name, value]) => [titleOf(name), value])),
  };
}

export async function trainFiles(result: TrainResult, inputs: Hashes) {
  return {
    "model.safetensors": result.model.toBytes(),
    "predictions.csv": predictionsCsv(result.predictions, result.split),
    "result.json": toJson(summaryOf(result)),
    "report.html": await renderReport(trainingReport(result, inputs)),
  };
}
