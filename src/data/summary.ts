// Says what was loaded. It gives counts, and quotes no value that describes only a few people.

import { type Categories, sum, tally } from "../arrays.ts";
import { counted, listed, quoted } from "../wording.ts";
import { type Graph, type Labels, SPLIT_NAMES } from "./graph.ts";
import { FEWEST_PEOPLE } from "./id-columns.ts";
import { expectedSizes } from "./probabilities.ts";

const MOST_NAMED = 8;

type Roles = Pick<Graph, "schema" | "labels" | "groups" | "memberships" | "weights" | "split" | "final">;

export function describeRoles(roles: Roles): string[] {
  const { schema, labels, groups, memberships, split, final } = roles;
  const { label = "", sensitive, weight, splitBy } = schema;
  const lines = [
    labels && `Label ${quoted(label)}: ${describeLabels(labels)}.`,
    groups &&
      sensitive.length > 0 &&
      `Groups by ${listed(sensitive)}: ${describe(groups, memberships ? "not stated" : "with no group")}.`,
    groups && memberships && `Groups by their probabilities: ${describeExpected(groups.names, memberships)}.`,
    weight !== undefined && `Rows are weighted by ${quoted(weight)}.`,
    split && splitBy !== undefined && `Split by ${quoted(splitBy)}, earliest first: ${describeSplit(split)}.`,
    final && "This is a final model: no row is held out to test it.",
  ];
  return lines.filter((line) => typeof line === "string");
}

function describe(categories: Categories, unknown: string): string {
  const counts = tally(categories);
  const parts = categories.names
    .flatMap((name, code) =>
      counts[code] < FEWEST_PEOPLE ? [] : `${quoted(name)} ${counted(counts[code], "row")}`,
    )
    .slice(0, MOST_NAMED);
  const small = counts.filter((count) => count < FEWEST_PEOPLE).length;
  const unnamed = counts.length - parts.length - small;
  const rest = categories.codes.length - sum(counts);
  if (unnamed > 0) parts.push(`${unnamed} more`);
  if (small > 0) parts.push(`${small} with under ${FEWEST_PEOPLE} rows`);
  if (rest > 0) parts.push(counted(rest, unknown, unknown));
  return parts.join(", ");
}

function describeLabels(labels: Labels): string {
  const { names, favourable } = labels;
  const counts = tally(labels);
  const nameOf = (code: number) =>
    counts[code] < FEWEST_PEOPLE ? `class ${code + 1} of ${names.length}` : quoted(names[code]);
  const positive = names.length === 2 ? `positive ${nameOf(1)}, ` : "";
  return `${describe(labels, "unlabelled")}; ${positive}favourable ${nameOf(favourable)}`;
}

function describeExpected(names: readonly string[], memberships: Float32Array): string {
  const sizes = expectedSizes(memberships, names.length);
  return names
    .map((name, group) => `${quoted(name)} about ${counted(Math.round(sizes[group]), "row")}`)
    .join(", ");
}

function describeSplit(split: Uint8Array): string {
  const counts = tally({ names: SPLIT_NAMES, codes: new Int32Array(split) }).slice(0, 3);
  return counts
    .flatMap((count, part) => (count > 0 ? `${SPLIT_NAMES[part]} ${counted(count, "row")}` : []))
    .join(", ");
}
