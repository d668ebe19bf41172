// Finds columns that give away the label or the group.

import { type Categories, sum, tally, UNKNOWN } from "../arrays.ts";
import { Draws } from "../draws.ts";
import { option } from "../errors.ts";
import { listed, quoted } from "../wording.ts";
import { exclusiveValueTest } from "./exclusive-values.ts";
import type { Feature } from "./feature-table.ts";
import type { Graph } from "./graph.ts";
import { FEWEST_PEOPLE } from "./id-columns.ts";

/** The balanced accuracy from which one split on a column is said to give its target away. */
const GIVEAWAY = 0.95;
const SAMPLE_ROWS = 400;
const GLANCE_ROWS = 32;
/** Only the largest classes or groups are tried against the rest. */
const MOST_CLASSES = 6;

const OF_THE_LABEL = `If it is not known when the decision is made, name it in ${option("drop")}.`;
const OF_THE_GROUP = `A model sees the group through it; consider ${option("drop")}.`;

export async function revealingWarnings(
  features: readonly Feature[],
  { labels, groups, attributes = [] }: Pick<Graph, "labels" | "groups" | "attributes">,
  pause: () => Promise<void>,
): Promise<string[]> {
  const [ofLabel, ofGroup] = [labels, groups].map((target) => (target ? giveaways(features, target) : []));
  const describe =
    (role: string, remedy: string) =>
    ({ name, accuracy }: Giveaway) =>
      `Column ${quoted(name)} by itself gives away the ${role} (${Math.floor(100 * accuracy)}% balanced accuracy). ${remedy}`;
  const warnings = [
    ...ofLabel.map(describe("label", OF_THE_LABEL)),
    ...ofGroup.map(describe("group", OF_THE_GROUP)),
  ];

  const others = features.filter((feature) => !ofGroup.some(({ name }) => name === feature.name));
  for (const attribute of attributes) {
    const test = exclusiveValueTest(attribute);
    const names: string[] = [];
    for (const feature of others) {
      await pause();
      if (test(feature)) names.push(feature.name);
    }
    if (names.length > 0)
      warnings.push(
        `In ${listed(names)}, some value is held by one group of ${quoted(attribute.column)} alone. ${OF_THE_GROUP}`,
      );
  }
  return warnings;
}

interface Giveaway {
  readonly name: string;
  readonly accuracy: number;
}

function giveaways(features: readonly Feature[], target: Categories): Giveaway[] {
  const contrasts = contrastsOf(target);
  const accuracyOf = (feature: Feature) =>
    Math.max(0, ...contrasts.map((sides) => bestSplit(feature, ...sides)));
  return features
    .map((feature) => ({ name: feature.name, accuracy: accuracyOf(feature) }))
    .filter(({ accuracy }) => accuracy >= GIVEAWAY);
}

/** For each class, a sample of its rows and a sample of the other classes' rows. */
function contrastsOf(target: Categories): [inside: number[], outside: number[]][] {
  const counts = tally(target);
  const total = sum(counts);
  const random = new Draws(0, "warnings");
  /** One from each run of so many wanted rows, so that a sorted table is covered from end to end. */
  const sample = (code: number, isInside: boolean) => {
    const step = Math.max(1, (isInside ? counts[code] : total - counts[code]) / SAMPLE_ROWS);
    const { codes } = target;
    const chosen: number[] = [];
    for (let row = 0, passed = 0, next = 0; row < codes.length; row++) {
      if (codes[row] === UNKNOWN || (codes[row] === code) !== isInside || passed++ < next) continue;
      next = Math.floor(step * chosen.push(row)) + random.below(Math.floor(step));
    }
    return random.shuffle(chosen);
  };
  return [...counts.keys()]
    .filter((code) => Math.min(counts[code], total - counts[code]) >= FEWEST_PEOPLE)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, counts.length === 2 ? 1 : MOST_CLASSES)
    .map((code) => [sample(code, true), sample(code, false)]);
}

/** The balanced accuracy of the best threshold, or the best set of categories. Missing is a value too. */
function bestSplit(feature: Feature, inside: number[], outside: number[]): number {
  if (feature.kind === "category") {
    // Many categories can separate any few rows.
    if (feature.names.length > (inside.length + outside.length) / 5) return 0;
    const excess = new Float64Array(feature.names.length + 1);
    for (const row of inside) excess[feature.codes[row] + 1] += 1 / inside.length;
    for (const row of outside) excess[feature.codes[row] + 1] -= 1 / outside.length;
    return 0.5 + excess.reduce((total, share) => total + Math.abs(share), 1e-9) / 4;
  }

  // A glance at a few rows clears nearly every column.
  const glance = () => bestSplit(feature, inside.slice(0, GLANCE_ROWS), outside.slice(0, GLANCE_ROWS));
  if (inside.length > GLANCE_ROWS && glance() < 0.75) return 0;

  const sorted = (rows: number[]) => {
    const values = new Float32Array(rows.length);
    for (let at = 0; at < rows.length; at++) {
      const value = feature.values[rows[at]];
      values[at] = Number.isNaN(value) ? Number.POSITIVE_INFINITY : value;
    }
    return values.sort();
  };
  const [a, b] = [sorted(inside), sorted(outside)];
  let widest = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const threshold = Math.min(a[i], b[j]);
    while (a[i] === threshold) i++;
    while (b[j] === threshold) j++;
    widest = Math.max(widest, Math.abs(i / a.length - j / b.length));
  }
  return 0.5 + widest / 2;
}
