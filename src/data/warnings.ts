// Finds columns that give away the label or the group.

import { type Categories, sum, tally, UNKNOWN } from "../arrays.ts";
import { Draws } from "../draws.ts";
import { option } from "../errors.ts";
import { quoted } from "../wording.ts";
import type { Feature } from "./feature-table.ts";

/** The balanced accuracy from which one split on a column is said to give its target away. */
const GIVEAWAY = 0.95;
const FEWEST_ROWS = 10;
const SAMPLE_ROWS = 400;
const GLANCE_ROWS = 32;
/** Only the largest classes or groups are tried against the rest. */
const MOST_CLASSES = 6;

export function giveawayWarnings(features: readonly Feature[], target: Categories, role: "label" | "group") {
  const remedy =
    role === "label"
      ? `If it is not known when the decision is made, name it in ${option("drop")}.`
      : `A model sees the group through it; consider ${option("drop")}.`;
  const contrasts = contrastsOf(target);
  return features.flatMap((feature) => {
    const accuracy = Math.max(0, ...contrasts.map((sides) => bestSplit(feature, ...sides)));
    if (accuracy < GIVEAWAY) return [];
    const figure = `${Math.floor(100 * accuracy)}% balanced accuracy`;
    return `Column ${quoted(feature.name)} by itself gives away the ${role} (${figure}). ${remedy}`;
  });
}

/** For each class, a sample of its rows and a sample of the other classes' rows. */
function contrastsOf(target: Categories): [inside: number[], outside: number[]][] {
  const counts = tally(target);
  const rows = new Draws(0, "warnings").shuffle(target.codes.map((_, row) => row));
  const sample = (wanted: (code: number) => boolean) => {
    const chosen: number[] = [];
    for (let at = 0; at < rows.length && chosen.length < SAMPLE_ROWS; at++) {
      const code = target.codes[rows[at]];
      if (code !== UNKNOWN && wanted(code)) chosen.push(rows[at]);
    }
    return chosen;
  };
  return [...counts.keys()]
    .filter((code) => Math.min(counts[code], sum(counts) - counts[code]) >= FEWEST_ROWS)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, counts.length === 2 ? 1 : MOST_CLASSES)
    .map((code) => [sample((other) => other === code), sample((other) => other !== code)]);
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
