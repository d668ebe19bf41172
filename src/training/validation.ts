// Judges models on held-out nodes.

import { pickRows } from "../arrays.ts";
import { Membership } from "../groups/index.ts";
import type { Weights } from "../nn/index.ts";
import {
  choose,
  excessOf,
  frontierPoint,
  halfOf,
  hasLimits,
  type Limits,
  limitsOf,
  type OperatingPoint,
  Panel,
  type Partition,
  type PolicyOutcome,
  type Reading,
  reasonFor,
  savedCut,
} from "../policy/index.ts";
import type { Blueprint, Validation } from "./method.ts";
import type { Settings } from "./settings.ts";
import { type Task, weightsAt } from "./task.ts";

function partitionsOf(task: Task, nodes: Int32Array, { limitBy }: Settings): Partition[] {
  const { attributes, hidden, memberships } = task.supervision;
  const each = attributes.length > 1 && limitBy !== "intersections" && !memberships ? attributes : [];
  const divide =
    (membership: Membership): Partition =>
    (importance) =>
      membership.averages(nodes, (row) => importance[row]);
  // Where most groups are hidden, the estimate is of the intersections, and the few known rows would give mostly noise.
  const isEstimated = 2 * hidden.length > task.train.nodes.length + task.validation.nodes.length;
  const alone = isEstimated
    ? []
    : each.map(({ codes, names }) => divide(new Membership(codes, names.length)));
  return limitBy === "each" && alone.length > 0 ? alone : [divide(task.membership()), ...alone];
}

/** Only a method that aims at fairness, or one under limits, has its gaps followed. */
export function panelOf(
  task: Task,
  { method, settings }: Blueprint,
  nodes: Int32Array,
  weights = weightsAt(nodes, task.supervision),
): Panel {
  const { classCount, groupCount, favourable, point } = task;
  const { labels, knownGroups, memberships } = task.supervision;
  const limits = limitsOf(settings);
  return new Panel({
    nodes,
    labels: pickRows(labels, nodes),
    classCount,
    favourable,
    people: {
      groups: pickRows(knownGroups, nodes),
      groupCount,
      weights,
      memberships: memberships && pickRows(memberships, nodes, groupCount),
    },
    partitions: method.fair || hasLimits(limits) ? partitionsOf(task, nodes, settings) : [],
    point,
    withOdds: limits.odds !== undefined,
  });
}

export function validate(panel: Panel, logits: Float32Array, reading = panel.read(logits)): Validation {
  return { reading, metrics: panel.metrics(logits, reading.cut), nodes: panel.rows.nodes, logits };
}

/** Under limits, the best AUC within them wins. Without, the best AUC − gapWeight × (parity gap + opportunity gap). */
export function chooseAmong(
  validations: readonly Validation[],
  { limits = {}, gapWeight = 0 }: { readonly limits?: Limits; readonly gapWeight?: number },
  mostSkill = Math.max(...validations.map(({ reading }) => reading.skill)),
): number {
  const weight = hasLimits(limits) ? 0 : gapWeight;
  const standings = validations.map(({ metrics, reading: { skill, gaps } }) => ({
    skill,
    excess: excessOf(gaps, limits),
    merit: (metrics.auc ?? metrics.accuracy ?? 0) - weight * (gaps.parity + gaps.opportunity),
  }));
  return choose(standings, hasLimits(limits) || weight > 0 ? { leastSkill: halfOf(mostSkill) } : {});
}

/** The record of a choice among `readings`, which is the frontier where there is more than one. */
export function policyOutcome(
  task: Task,
  { method, settings, threshold }: Blueprint,
  panel: Panel,
  readings: readonly Reading[],
  chosen?: number,
  given = readings[chosen ?? 0].share,
): PolicyOutcome {
  const limits = limitsOf(settings);
  const { gaps, share } = readings[chosen ?? 0];
  const met = excessOf(gaps, limits) === 0;
  const { nodes } = panel.rows;
  const { incumbent } = task.supervision;
  const logits = incumbent && new Float32Array(nodes.length * task.classCount);
  if (logits) {
    const scored = task.classCount === 2 ? 1 : task.favourable;
    for (const [row, node] of nodes.entries()) logits[row * task.classCount + scored] = incumbent[node];
  }
  return {
    met,
    limits,
    threshold,
    share: { ...("share" in task.point && { asked: task.point.share }), given },
    rows: nodes.length,
    reason:
      method.fair || !hasLimits(limits)
        ? reasonFor(limits, met, chosen ?? 0, chosen !== undefined)
        : `${method.name} does not aim at fairness, so the limits did not choose its epoch.`,
    frontier: readings.map((reading) => frontierPoint(reading, limits)),
    chosen: chosen ?? 0,
    ...(logits && { incumbent: frontierPoint(panel.read(logits, { share }), limits) }),
  };
}

/** The blueprint and the weights of a model that decides at this cut. */
export function deciding(
  fit: { blueprint: Blueprint; weights: Weights },
  point: OperatingPoint,
  cut: number,
  favourable: number,
) {
  const { blueprint, weights } = fit;
  const { threshold, shift } = savedCut(point, cut, blueprint.classCount, favourable);
  const { shape, values } = weights.priorShift;
  const priorShift = { shape, values: values.map((value, label) => value + shift[label]) };
  return { blueprint: { ...blueprint, threshold }, weights: { ...weights, priorShift } };
}
