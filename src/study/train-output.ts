// The report and the files of a training.
import { mean } from "../arrays.ts";
import { predictionsCsv } from "../model/index.ts";
import { hasLimits } from "../policy/index.ts";
import { toJson } from "../printable.ts";
import { type MethodRuns, type PolicyRecord, renderReport, type TrainingReport } from "../report/index.ts";
import { hashBytes } from "../storage/index.ts";
import { isTwoBranched, type TrainResult, type TrainSummary } from "./train.ts";
import { withChosen } from "./used-settings.ts";

export const TRAIN_FILES = ["model.safetensors", "predictions.csv", "result.json", "report.html"] as const;

export function summaryOf({ model, test, predictions, split, ...summary }: TrainResult): TrainSummary {
  return { ...summary, hashes: { ...summary.hashes, model: hashBytes(model.toBytes()) } };
}

type MeasuredRun = TrainSummary["yardsticks"][string]["runs"][number];

export function runsOf(name: string, runs: readonly MeasuredRun[]): MethodRuns {
  const shares = runs.flatMap(({ policy }) => policy?.frontier[policy.chosen].share ?? []);
  const share = shares.length > 0 ? mean(shares) : undefined;
  const noBetterThanConstant = runs.some((run) => run.noBetterThanConstant);
  return {
    name,
    runs: runs.map((run) => run.test),
    measuredOn: runs[0].measuredOn,
    share,
    noBetterThanConstant,
  };
}

/** The trained method, and then its yardsticks. */
export function methodRuns(result: Pick<TrainSummary, "config" | "runs" | "yardsticks">): MethodRuns[] {
  const methods = [[result.config.method, result] as const, ...Object.entries(result.yardsticks)];
  return methods.map(([name, { runs }]) => runsOf(name, runs));
}

export function policyRecord({
  config,
  policy,
  runs,
}: Pick<TrainSummary, "config" | "policy" | "runs">): PolicyRecord {
  const [{ unmitigated, links, noBetterThanConstant, validation }] = runs;
  const hasGroups =
    hasLimits(policy.limits) || unmitigated !== undefined || validation.statisticalParity !== null;
  return {
    ...policy,
    stated: config,
    links,
    noBetterThanConstant,
    hasGroups,
    hasFrontier: unmitigated !== undefined,
  };
}

/** A reviewer may not know the methods by name. */
const REPORTED_NAMES = new Map([["adapter", "adapter (unmitigated)"]]);

/** "maskEstimateBalancedAccuracy" becomes "Mask estimate balanced accuracy". */
const titleOf = (name: string) =>
  name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export function trainingReport(result: TrainSummary): TrainingReport {
  const { alerts, data, config, curve, audit, explanation, hashes } = result;
  const [{ chosen, bestEpoch, diagnostics, notes }] = result.runs;
  const { homophily, homophilyAfterMask = null, ...others } = diagnostics;
  return {
    kind: "training",
    data,
    alerts,
    policy: policyRecord(result),
    settings: withChosen(config, result.runs[0]),
    hashes,
    notes,
    audit,
    explanation,
    methods: methodRuns(result).map(({ name, ...rest }, place) => ({
      ...rest,
      name: (place > 0 && REPORTED_NAMES.get(name)) || name,
    })),
    curves: curve,
    curveUnit: isTwoBranched(config.method, chosen) ? "step" : "epoch",
    selectedEpoch: bestEpoch,
    homophily: { before: homophily, after: homophilyAfterMask },
    diagnostics: Object.fromEntries(Object.entries(others).map(([name, value]) => [titleOf(name), value])),
  };
}

export async function trainFiles(result: TrainResult) {
  const summary = summaryOf(result);
  return {
    "model.safetensors": result.model.toBytes(),
    "predictions.csv": predictionsCsv(result.predictions, { split: result.split }),
    "result.json": toJson(summary),
    "report.html": await renderReport(trainingReport(summary)),
  };
}
