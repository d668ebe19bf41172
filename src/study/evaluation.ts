// The final evaluation: the only code that reads the test nodes' labels and groups.

import { pickRows, UNKNOWN } from "../arrays.ts";
import { scope } from "../autograd/index.ts";
import { rowsIn, type Split } from "../data/index.ts";
import {
  balancedAccuracyOn,
  estimateNotes,
  groupCodes,
  heldOutBalancedAccuracy,
  homophilyOf,
} from "../groups/index.ts";
import { type AuditInput, evaluate, type Metrics, MIN_GROUP_SIZE } from "../metrics/index.ts";
import { type Predictions, predictionsOf } from "../model/index.ts";
import { type CurvePoint, type Diagnostics, Scorer } from "../training/index.ts";
import type { Trained } from "./fit-recipe.ts";
import type { Run } from "./run.ts";

/** What result.json holds of one run. */
export interface RunResult {
  readonly seed: number;
  readonly test: Metrics;
  readonly validation: Metrics;
  /** The method's options, with what validation chose among them. */
  readonly chosen: unknown;
  readonly bestEpoch: number;
  readonly epochs: number;
  readonly diagnostics: Diagnostics;
  readonly notes: readonly string[];
}

export interface Outcome {
  readonly result: RunResult;
  readonly curve: readonly CurvePoint[];
  readonly split: Split;
  readonly predictions: Predictions;
  /** The test rows, ready for an audit. */
  readonly testRows: AuditInput;
}

/** The paper's Eq. 18: the largest difference between two groups' mean scores. */
function generalisedParityGap({
  probabilities = new Float32Array(),
  groups,
  groupCount,
  classCount,
  favourable,
}: AuditInput) {
  const totals = Array.from({ length: groupCount }, () => ({ score: 0, rows: 0 }));
  groups?.forEach((group, row) => {
    if (group < 0) return;
    totals[group].score += probabilities[row * classCount + favourable];
    totals[group].rows++;
  });
  const means = totals.filter(({ rows }) => rows >= MIN_GROUP_SIZE).map(({ score, rows }) => score / rows);
  return means.length > 1 ? Math.max(...means) - Math.min(...means) : null;
}

/** With no test row's group in sight, a threshold per group is the unmitigated model under another name. */
function unseenGroupNotes(method: string, seen: Int32Array | undefined, testNodes: Int32Array): string[] {
  if (!seen || testNodes.some((node) => seen[node] !== UNKNOWN)) return [];
  return [
    `${method} decides by each person's group where it is known, and no test row's is. So the test figures are those of the model without that step.`,
  ];
}

/** The network is rebuilt from its weights, just as a saved model would be. */
export function evaluateRun(run: Run, trained: Trained): Outcome {
  return scope(
    () => outcomeOf(run, trained, Scorer.restored(trained.blueprint, trained.weights)),
    run.device,
  );
}

function outcomeOf(run: Run, fit: Trained, scorer: Scorer): Outcome {
  const { graph: source, disclosure } = run;
  const { task, transferred } = run.prepare(fit.recipe);
  const { graph } = task;
  const { ids, labels, groups } = source;
  const { split, classCount, favourable } = disclosure.supervision;
  const { blueprint, validation, bestEpoch, curve } = fit;
  const { threshold } = blueprint.settings;
  const classes = labels?.names ?? [];
  const probabilities = graph.order.restore(scorer.probabilities(graph), classCount);
  const predictions = predictionsOf({ ids, classes, probabilities, notes: [] }, threshold);

  const test = rowsIn(split, "test");
  const onTest = (codes?: Int32Array) => (codes ? pickRows(codes, test) : test.map(() => UNKNOWN));
  const testRows = {
    probabilities: pickRows(probabilities, test, classCount),
    predictions: onTest(predictions.decisions),
    labels: onTest(labels?.codes),
    groups: onTest(groups?.codes),
    classCount,
    classNames: classes,
    groupCount: groups?.names.length ?? 0,
    groupNames: groups?.names ?? [],
    favourable,
    threshold,
  };

  const trueGroups = graph.order.arrange(groupCodes(source, disclosure.groupNames));
  const testNodes = pickRows(graph.order.positions, test);
  const { fair, name } = blueprint.method;
  const estimate = fair ? task.membership().estimate : undefined;
  const examination = {
    graph,
    groupCount: task.groupCount,
    favourable,
    groups: trueGroups,
    testNodes,
    logits: () => scorer.logits(graph),
    decide: scorer.decider(threshold),
  };
  const groupNotes = [
    ...unseenGroupNotes(name, graph.groups, testNodes),
    ...disclosure.notes,
    ...(estimate ? estimateNotes(estimate.heldOut) : []),
  ];
  const result = {
    seed: blueprint.seed,
    test: evaluate(testRows),
    validation: validation.metrics,
    chosen: blueprint.options,
    bestEpoch,
    epochs: curve.at(-1)?.epoch ?? 0,
    diagnostics: {
      homophily: homophilyOf(graph.adjacency, trueGroups),
      generalisedParityGap: generalisedParityGap(testRows),
      ...scorer.network.diagnostics?.(examination),
      ...(estimate && {
        groupEstimateBalancedAccuracy: heldOutBalancedAccuracy(estimate.heldOut),
        groupEstimateTestBalancedAccuracy: balancedAccuracyOn(testNodes, estimate.decisions, trueGroups),
      }),
    },
    notes: [...(transferred?.notes ?? []), ...(fair ? groupNotes : [])],
  };
  return { result, curve, split, predictions, testRows };
}
