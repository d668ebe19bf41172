// Finds columns that number or name the rows, and so say nothing about a person.

import { sum, tally } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import type { Links } from "../sparse/index.ts";
import { listed, quoted } from "../wording.ts";
import type { CategoryFeature, Feature, NumberFeature } from "./feature-table.ts";

/** What fewer people share is personal: no model learns it, and no message quotes it. */
export const FEWEST_PEOPLE = 10;
/** So few values are a list of choices, however few rows hold each. */
const MOST_CHOICES = 20;

/** Whether the column has a different whole number in every row. */
function numbersRows({ values }: NumberFeature): boolean {
  const seen = new Set<number>();
  const isNew = (value: number) => Number.isInteger(value) && seen.size < seen.add(value).size;
  // The first rows clear nearly every column, and sorting is far quicker than a large set.
  if (!values.subarray(0, 2000).every(isNew) || !values.every(Number.isInteger)) return false;
  return values.toSorted().every((value, at, sorted) => value !== sorted[at - 1]);
}

function isNumberedId(feature: NumberFeature): boolean {
  const { name, values } = feature;
  if (values.length < FEWEST_PEOPLE || feature.notation?.dated || !numbersRows(feature)) return false;
  const [least, most] = [Math.min, Math.max].map((pick) =>
    (values as Float64Array).reduce((a, b) => pick(a, b)),
  );
  const named = /(^|[^a-z])(id|key|index|no|number)$/i.test(name) || /[a-z](Id|ID)$/.test(name);
  return named || most - least < 2 * values.length;
}

/** Names, addresses and remarks: many values, of which none is shared widely enough to learn from. */
function isPersonalText(feature: CategoryFeature): boolean {
  const counts = tally(feature);
  return counts.length > MOST_CHOICES && counts.every((count) => count < FEWEST_PEOPLE);
}

const judged = new WeakMap<Feature, boolean>();

export function looksLikeId(feature: Feature): boolean {
  if (!judged.has(feature))
    judged.set(feature, feature.kind === "number" ? isNumberedId(feature) : differsOnMostRows(feature));
  return judged.get(feature) === true;
}

function differsOnMostRows(feature: CategoryFeature): boolean {
  const counts = tally(feature);
  return counts.length > MOST_CHOICES && counts.filter((count) => count === 1).length > sum(counts) / 2;
}

export function idWarnings(features: readonly Feature[]): string[] {
  const remedy = `Name it in ${option("id")} or ${option("drop")}.`;
  const warnings = features
    .filter((feature) => feature.kind === "number" && looksLikeId(feature))
    .map(({ name }) => `Column ${quoted(name)} looks like an id, but is used as a feature. ${remedy}`);
  const personal = features
    .filter((feature) => feature.kind === "category" && isPersonalText(feature))
    .map(({ name }) => name);
  if (personal.length === 0) return warnings;
  return [
    ...warnings,
    `Models leave out the text of ${listed(personal, personal.length)}: as with ids and names, no value is shared by ${FEWEST_PEOPLE} rows.`,
  ];
}

/** Edges read as row numbers would join the wrong people if they were meant as a column's ids. */
export function checkRowNumbers(tableName: string, features: readonly Feature[], { rowStart }: Links): void {
  const isLinked = (row: number) => rowStart[row + 1] > rowStart[row];
  for (const feature of features) {
    if (feature.kind !== "number" || !numbersRows(feature)) continue;
    const { values } = feature;
    const isId = new Uint8Array(values.length);
    for (const id of values) if (id >= 0 && id < values.length) isId[id] = 1;
    const fits = isId.every((found, row) => found || !isLinked(row));
    if (!fits || values.every((id, row) => !isLinked(row) || id === row)) continue;
    throw new InputError(
      `${tableName}: do the edges refer to row numbers, or to column ${quoted(feature.name)}? Both fit. ` +
        `For the column, pass ${option("id", feature.name)}; for 0-based rows, name it in ${option("drop")}.`,
    );
  }
}
