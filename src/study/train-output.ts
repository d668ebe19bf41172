import { predictionsCsv } from "../model/index.ts";
import { toJson } from "../printable.ts";
import { type MethodRuns, renderReport, type TrainingReport } from "../report/index.ts";
import { hashBytes } from "../storage/index.ts";
import type { TrainResult, TrainSummary } from "./train.ts";

export const TRAIN_FILES = ["model.safetensors", "predictions.csv", "result.json", "report.html"] as const;

export function summaryOf({ model, test, predictions, split, ...summary }: TrainResult): TrainSummary {
  return { ...summary, hashes: { ...summary.hashes, model: hashBytes(model.toBytes()) } };
}

/** The trained method, and then its yardsticks. */
export function methodRuns(result: Pick<TrainSummary, "config" | "runs" | "yardsticks">): MethodRuns[] {
  const methods = [[result.config.method, result] as const, ...Object.entries(result.yardsticks)];
  return methods.map(([name, { runs }]) => ({ name, runs: runs.map((run) => run.test) }));
}

/** A reviewer may not know the methods by name. */
const REPORTED_NAMES = new Map([["adapter", "adapter (unmitigated)"]]);

/** "maskEstimateBalancedAccuracy" becomes "Mask estimate balanced accuracy". */
const titleOf = (name: string) =>
  name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export function trainingReport(result: TrainSummary): TrainingReport {
  const { data, config, curve, audit, hashes } = result;
  const [{ chosen, bestEpoch, diagnostics, notes }] = result.runs;
  const { homophily, homophilyAfterMask = null, ...others } = diagnostics;
  return {
    kind: "training",
    data,
    settings: { ...config, methodOptions: chosen },
    hashes,
    notes,
    audit,
    methods: methodRuns(result).map(({ name, runs }) => ({ name: REPORTED_NAMES.get(name) ?? name, runs })),
    curves: curve,
    selectedEpoch: bestEpoch,
    homophily: { before: homophily, after: homophilyAfterMask },
    diagnostics: Object.fromEntries(Object.entries(others).map(([name, value]) => [titleOf(name), value])),
  };
}

export async function trainFiles(result: TrainResult) {
  const summary = summaryOf(result);
  return {
    "model.safetensors": result.model.toBytes(),
    "predictions.csv": predictionsCsv(result.predictions, result.split),
    "result.json": toJson(summary),
    "report.html": await renderReport(trainingReport(summary)),
  };
}
