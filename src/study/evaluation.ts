// The final evaluation: the only code that reads the test nodes' labels and groups.

import { pickRows, UNKNOWN } from "../arrays.ts";
import { Selection } from "../autograd/index.ts";
import { type Graph, rowsIn, type Split } from "../data/index.ts";
import { type Disclosure, estimateNotes, groupCodes } from "../groups/index.ts";
import { type AuditInput, evaluate, type Metrics } from "../metrics/index.ts";
import { type Predictions, predictionsOf } from "../model/index.ts";
import type { CurvePoint, Fit, Scorer, Task } from "../training/index.ts";
import { type Diagnostics, diagnose, diagnoseEmbedding, diagnoseEstimate } from "./diagnostics.ts";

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

const shareOf = (flags: Uint8Array) =>
  flags.length > 0 ? flags.reduce((count, flag) => count + flag, 0) / flags.length : null;

/** With no test row's group in sight, a threshold per group is the unmitigated model under another name. */
function unseenGroupNotes(method: string, seen: Int32Array | undefined, testNodes: Int32Array): string[] {
  if (!seen || testNodes.some((node) => seen[node] !== UNKNOWN)) return [];
  return [
    `${method} decides by each person's group where it is known, and no test row's is. So the test figures are those of the model without that step.`,
  ];
}

export function evaluateRun(
  source: Graph,
  disclosure: Disclosure,
  fit: Fit,
  scorer: Scorer,
  task: Task,
): Outcome {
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
  const certified = scorer.certified(graph, threshold, Selection.of(testNodes, graph.nodeCount));
  const { fair } = blueprint.method;
  const estimate = fair ? task.membership().estimate : undefined;
  const inspection = scorer.network.inspect?.(graph) ?? {};
  const { embedding } = inspection;
  const result = {
    seed: blueprint.seed,
    test: evaluate(testRows),
    validation: validation.metrics,
    chosen: blueprint.options,
    bestEpoch,
    epochs: curve.at(-1)?.epoch ?? 0,
    diagnostics: {
      ...diagnose(inspection, graph, trueGroups, testNodes, testRows),
      ...(certified && { certifiedShare: shareOf(certified) }),
      ...(embedding && diagnoseEmbedding(embedding, scorer.logits(graph), task, trueGroups, testNodes)),
      ...(estimate && diagnoseEstimate(estimate, trueGroups, testNodes)),
    },
    notes: fair
      ? [
          ...unseenGroupNotes(blueprint.method.name, graph.groups, testNodes),
          ...disclosure.notes,
          ...(estimate ? estimateNotes(estimate.heldOut) : []),
        ]
      : [],
  };
  return { result, curve, split, predictions, testRows };
}
