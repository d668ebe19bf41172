// The files that a training run leaves in its folder.
import { type MethodRuns, toJson } from "../report/index.ts";
import { predictionsCsv } from "./predictions-csv.ts";
import type { TrainResult, TrainSummary } from "./train.ts";

export const TRAIN_FILES = ["predictions.csv", "result.json"] as const;

export function summaryOf({ data, config, runs, summary, yardsticks }: TrainSummary): TrainSummary {
  return { data, config, runs, summary, yardsticks };
}

/** The trained method, and then its yardsticks. */
export function methodRuns(result: TrainSummary): MethodRuns[] {
  const methods = [[result.config.method, result] as const, ...Object.entries(result.yardsticks)];
  return methods.map(([name, { runs }]) => ({ name, runs: runs.map((run) => run.test) }));
}

export async function trainFiles(result: TrainResult) {
  return {
    "predictions.csv": predictionsCsv(result.predictions, result.split),
    "result.json": toJson(summaryOf(result)),
  };
}
