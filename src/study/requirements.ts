// Refuses a recipe that does not suit the data, before anything is trained.

import type { Graph } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import type { Disclosure } from "../groups/index.ts";
import { hasLimits, limitsOf } from "../policy/index.ts";
import type { Recipe } from "./recipe.ts";

export function checkRecipeFits(
  { method, options, settings }: Recipe,
  graph: Graph,
  disclosure: Disclosure,
): void {
  const { groupCount, classCount } = disclosure.supervision;
  if (method.fair && !graph.groups) {
    throw new InputError(
      `${method.name} needs groups, and ${graph.name} has none. Name their column with ${option("sensitive")}.`,
    );
  }
  if (method.fair && (graph.groups?.names.length === 1 || groupCount === 0)) {
    throw new InputError(
      `${method.name} needs two groups, and known members of them outside the test split. ${graph.name} has too few: give more groups, or raise ${option("knownGroups")}.`,
    );
  }
  if (method.needsStatedGroups?.(options) && graph.memberships) {
    throw new InputError(
      `${method.name} needs each person's own group, and ${graph.name} gives probabilities. Choose another method, or leave out ${option("groupProbabilities")}.`,
    );
  }
  if (graph.features.length === 0 && graph.links.neighbours.length === 0) {
    throw new InputError(
      `${graph.name} has no feature column and no links to learn from. Add one, or drop fewer.`,
    );
  }
  if (hasLimits(limitsOf(settings)) && !graph.groups) {
    throw new InputError(
      `A limit needs groups, and ${graph.name} has none. Name their column with ${option("sensitive")}.`,
    );
  }
  const direction = (["increasing", "decreasing"] as const).find((name) => settings[name]?.length);
  if (direction && !method.holdsDirections?.(options)) {
    throw new InputError(
      `${method.name} cannot promise a direction as it is set up. Leave out ${option(direction)}, or use the default model.`,
    );
  }
  if (direction && graph.linkRule.kind === "nearest") {
    throw new InputError(
      `Links to the nearest rows follow every column, so no direction would hold. Leave out ${option("neighbours")}.`,
    );
  }
  const found = {
    groups: { count: groupCount, remedy: "large enough to learn from. Choose another method, or regroup" },
    classes: {
      count: classCount,
      remedy: `of them. Choose another method, or name one in ${option("positive")}`,
    },
  };
  const misfit = method.onlyTwo?.find((kind) => found[kind].count !== 2);
  if (misfit) {
    const { count, remedy } = found[misfit];
    throw new InputError(
      `${method.name} is defined for two ${misfit}, and ${graph.name} has ${count} ${remedy}.`,
    );
  }
  if (classCount !== 2 && ((settings.threshold ?? 0.5) !== 0.5 || settings.falseApprovalCost)) {
    throw new InputError(
      `${option(settings.falseApprovalCost ? "falseApprovalCost" : "threshold")} decides between two classes, and ${graph.name} has ${classCount}. Leave it out, or make two with ${option("positive")}.`,
    );
  }
}
