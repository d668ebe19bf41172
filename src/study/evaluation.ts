// The final evaluation: the only code that reads the test nodes' labels and groups.

import { pickRows, sum, UNKNOWN } from "../arrays.ts";
import { Selection } from "../autograd/index.ts";
import { rowsIn, type Split } from "../data/index.ts";
import { Draws } from "../draws.ts";
import { balancedAccuracyOn, estimateNotes, groupCodes, heldOutBalancedAccuracy } from "../groups/index.ts";
import { inTurns, pacer } from "../io/index.ts";
import {
  type AuditInput,
  decide,
  edgeHomophily,
  evaluate,
  isNoBetterThanConstant,
  LEAST_SKILL,
  type Metrics,
  MIN_GROUP_SIZE,
} from "../metrics/index.ts";
import { type Predictions, predictionsOf } from "../model/index.ts";
import {
  decisionsAt,
  type PolicyOutcome,
  probabilitiesOf,
  SHARE_TOLERANCE,
  shareFrom,
} from "../policy/index.ts";
import {
  type CurvePoint,
  type DeviceGraph,
  type Diagnostics,
  type Fit,
  owning,
  Scorer,
  type Task,
} from "../training/index.ts";
import type { Trained } from "./fit-recipe.ts";
import type { Run } from "./run.ts";

/** What result.json holds of one run. */
export interface RunResult {
  readonly seed: number;
  /** Without test rows, these are the figures of the held-out rows. */
  readonly test: Metrics;
  readonly measuredOn: "test" | "held-out";
  /** On those rows or on the held-out ones, the decisions do no better than giving everyone the same one. */
  readonly noBetterThanConstant: boolean;
  /** The test rows' share of approvals, only where it is further from `policy.share.given` than chance explains. */
  readonly strayShare?: number;
  readonly validation: Metrics;
  /** The method's options, with what validation chose among them. */
  readonly chosen: unknown;
  readonly bestEpoch: number;
  readonly epochs: number;
  readonly policy: PolicyOutcome;
  /** The same model before its gaps were narrowed, on the same rows and at the same share. */
  readonly unmitigated?: Metrics;
  readonly links?: Fit["links"];
  readonly diagnostics: Diagnostics;
  readonly notes: readonly string[];
}

export interface Outcome {
  readonly result: RunResult;
  readonly curve: readonly CurvePoint[];
  readonly split: Split;
  readonly predictions: Predictions;
  /** The test rows, ready for an audit. */
  readonly testRows: MeasuredRows;
}

export interface MeasuredRows extends AuditInput {
  /** Each of several sensitive columns by itself. */
  readonly attributes?: readonly Pick<AuditInput, "attribute" | "groups" | "groupNames" | "groupCount">[];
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

/** A threshold keeps its share only among people like those that set it. Later rows often are not. */
function strayShareOf({ predictions, weights, favourable }: MeasuredRows, { share, rows }: PolicyOutcome) {
  const found = shareFrom(
    1,
    Float32Array.from(predictions, (decision) => +(decision === favourable)),
    weights,
  );
  const each = weights ? [...weights] : undefined;
  const size = each ? sum(each) ** 2 / sum(each.map((weight) => weight ** 2)) : predictions.length;
  const error = Math.sqrt(share.given * (1 - share.given) * (1 / size + 1 / rows));
  return Math.abs(found - share.given) > SHARE_TOLERANCE + 3 * error ? { strayShare: found } : {};
}

/** With no test row's group in sight, a threshold per group is the unmitigated model under another name. */
function unseenGroupNotes(method: string, seen: Int32Array | undefined, testNodes: Int32Array): string[] {
  if (!seen || testNodes.some((node) => seen[node] !== UNKNOWN)) return [];
  return [
    `${method} decides by each person's group where it is known, and no test row's is. So the test figures are those of the model without that step.`,
  ];
}

/** The network is rebuilt from its weights, just as a saved model would be. */
export function evaluateRun(run: Run, trained: Trained, pause = pacer({})): Promise<Outcome> {
  return owning(run.device, async (owner) => {
    const scorer = owner.run(() => Scorer.restored(trained.blueprint, trained.weights));
    const graph = run.wholeGraph(trained.recipe, scorer.readsLinks);
    const probabilities = await inTurns(scorer.scoring(graph), pause);
    await pause();
    const outcome = owner.keep(() => outcomeOf(run, trained, scorer, probabilities));
    await pause();
    const unmitigated = owner.keep(() => twinMetrics(run, trained, graph, outcome.result.test));
    return { ...outcome, result: { ...outcome.result, ...(unmitigated && { unmitigated }) } };
  });
}

/** Of the model before its gaps were narrowed. Where none had to be, they are the model's `own`. */
function twinMetrics(run: Run, fit: Trained, graph: DeviceGraph, own: Metrics): Metrics | undefined {
  const { unmitigated, weights, recipe } = fit;
  if (!unmitigated) return undefined;
  if (unmitigated.weights === weights) return own;
  const scorer = Scorer.restored(unmitigated.blueprint, unmitigated.weights);
  const probabilitiesAt = (rows: Int32Array) =>
    scorer.probabilities(graph, Selection.of(pickRows(graph.order.positions, rows), graph.nodeCount));
  return evaluate(measuredRows(run, run.prepare(recipe).task, unmitigated, probabilitiesAt));
}

/** The test rows with the model's decisions. A final model has none, and takes the rows that it was judged on. */
function measuredRows(
  run: Run,
  task: Task,
  fit: NonNullable<Fit["unmitigated"]>,
  probabilitiesAt: (rows: Int32Array) => Float32Array,
): MeasuredRows {
  const { labels, groups, attributes = [], weights, memberships, schema } = run.graph;
  const { split, classCount, favourable } = run.disclosure.supervision;
  const {
    blueprint: { threshold },
    validation,
  } = fit;
  const test = rowsIn(split, "test");
  const rows = test.length > 0 ? test : pickRows(task.graph.order.rows, validation.nodes);
  const probabilities =
    test.length > 0 ? probabilitiesAt(test) : probabilitiesOf(validation.logits, classCount);
  const own = (codes?: Int32Array) => (codes ? pickRows(codes, rows) : rows.map(() => UNKNOWN));
  const groupNames = groups?.names ?? [];
  return {
    probabilities,
    predictions:
      test.length > 0
        ? decide(probabilities, classCount, threshold)
        : decisionsAt(validation.reading.cut, validation.logits, classCount, favourable),
    labels: own(labels?.codes),
    groups: own(groups?.codes),
    weights: weights && pickRows(weights, rows),
    memberships: memberships && pickRows(memberships, rows, groupNames.length),
    classCount,
    classNames: labels?.names ?? [],
    groupCount: groupNames.length,
    groupNames,
    attribute: schema.sensitive.length === 1 ? schema.sensitive[0] : undefined,
    favourable,
    threshold,
    ...(attributes.length > 1 &&
      !memberships && {
        attributes: attributes.map(({ column, codes, names }) => ({
          attribute: column,
          groups: own(codes),
          groupNames: names,
          groupCount: names.length,
        })),
      }),
  };
}

function outcomeOf(run: Run, fit: Trained, scorer: Scorer, byNode: Float32Array): Outcome {
  const { graph: source, disclosure } = run;
  const { task, transferred } = run.prepare(fit.recipe);
  const graph = run.wholeGraph(fit.recipe, scorer.readsLinks);
  const { split, classCount, favourable } = disclosure.supervision;
  const { blueprint, validation, bestEpoch, curve, policy, links } = fit;
  const { threshold } = blueprint;
  const probabilities = graph.order.restore(byNode, classCount);
  const scored = {
    ids: source.ids,
    classes: source.labels?.names ?? [],
    probabilities,
    notes: [],
    outOfRange: graph.far,
  };
  const predictions = predictionsOf(scored, threshold);
  const test = rowsIn(split, "test");
  const testRows = measuredRows(run, task, fit, (rows) => pickRows(probabilities, rows, classCount));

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
  const metrics = evaluate(testRows);
  const draws = new Draws(blueprint.seed, "audit");
  const result = {
    seed: blueprint.seed,
    test: metrics,
    measuredOn: test.length > 0 ? ("test" as const) : ("held-out" as const),
    noBetterThanConstant:
      validation.reading.skill < LEAST_SKILL ||
      isNoBetterThanConstant(testRows, metrics.balancedAccuracy, draws),
    ...(test.length > 0 && strayShareOf(testRows, policy)),
    validation: validation.metrics,
    chosen: blueprint.options,
    bestEpoch,
    epochs: curve.at(-1)?.epoch ?? 0,
    policy,
    ...(links && { links }),
    diagnostics: {
      homophily: edgeHomophily(source.links, groupCodes(source, disclosure.groupNames)),
      generalisedParityGap: generalisedParityGap(testRows),
      ...scorer.network.diagnostics?.(examination),
      ...(estimate && { groupEstimateBalancedAccuracy: heldOutBalancedAccuracy(estimate.heldOut) }),
      ...(estimate &&
        disclosure.visible === disclosure.training.graph && {
          groupEstimateTestBalancedAccuracy: balancedAccuracyOn(
            testNodes,
            graph.order.arrange(task.graph.order.restore(estimate.decisions)),
            trueGroups,
          ),
        }),
    },
    notes: [...(transferred?.notes ?? []), ...(fair ? groupNotes : [])],
  };
  return { result, curve, split, predictions, testRows };
}
