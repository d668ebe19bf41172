// Finds columns that number or name the rows, and so say nothing about a person.

import { tally } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { type Column, couldBeNumber, type Table, unnamedColumn } from "../io/index.ts";
import type { Links } from "../sparse/index.ts";
import { listed, quoted } from "../wording.ts";
import { type Feature, type NumberFeature, namesPeople } from "./feature-table.ts";

/** What fewer people share is personal: no model learns it, and no message quotes it. */
export const FEWEST_PEOPLE = 10;
/** So few values are a list of choices, however few rows hold each. */
const MOST_CHOICES = 20;
/** From so many different texts on, a column is judged by its first ones. */
export const LONG_LIST = 10_000;

/** Whether the column has a different whole number in every row. */
function numbersRows(values: NumberFeature["values"]): boolean {
  const seen = new Set<number>();
  const isNew = (value: number) => Number.isInteger(value) && seen.size < seen.add(value).size;
  // The first rows clear nearly every column, and sorting is far quicker than a large set.
  if (!values.subarray(0, 2000).every(isNew) || !values.every(Number.isInteger)) return false;
  return values.toSorted().every((value, at, sorted) => value !== sorted[at - 1]);
}

function isNumberedId(feature: NumberFeature): boolean {
  const { name, values } = feature;
  if (values.length < FEWEST_PEOPLE || feature.notation?.dated || !numbersRows(values)) return false;
  const sorted = values.toSorted();
  const named = /(^|[^a-z])(id|key|index|no|number)$/i.test(name) || /[a-z](Id|ID)$/.test(name);
  return named || sorted[sorted.length - 1] - sorted[0] < 2 * values.length;
}

const judged = new WeakMap<Feature, boolean>();

export function looksLikeId(feature: Feature): boolean {
  if (!judged.has(feature))
    judged.set(feature, feature.kind === "number" ? isNumberedId(feature) : namesPeople(feature));
  return judged.get(feature) === true;
}

/** Tells a long column of names or remarks from its cells as they were read: sorting them would take seconds. */
export function listsPeople({ texts, codes, numbers }: Column): boolean {
  if (!codes || texts.length < LONG_LIST || texts.slice(0, 100).filter(couldBeNumber).length > 50)
    return false;
  const written = codes.map((code) => code - 1);
  const isMostlyText = !numbers || numbers.filter((value) => !Number.isNaN(value)).length < texts.length;
  return isMostlyText && namesPeople({ names: texts.slice(1), codes: written });
}

/** The index that pandas or R writes before the first column. After sorting, it may give away the label. */
export function isRowIndex({ columns }: Table, column: Column): boolean {
  const { name, codes, numbers } = column;
  const leads = column === columns[0] && name === unnamedColumn(0) && columns[1]?.name !== unnamedColumn(1);
  const isUnnamed = leads || /^(Unnamed: 0|__index_level_0__)$/.test(name);
  return isUnnamed && !codes && numbers !== undefined && numbersRows(numbers);
}

/** Names, addresses and remarks: many values, of which none is shared widely enough to learn from. */
function isPersonalText(feature: Feature): boolean {
  if (feature.kind === "number" || feature.names.length <= MOST_CHOICES) return false;
  return looksLikeId(feature) || tally(feature).every((count) => count < FEWEST_PEOPLE);
}

/** `unread` names the columns that `listsPeople` found. */
export function idWarnings(features: readonly Feature[], unread: readonly string[]): string[] {
  const remedy = `Name it in ${option("id")} or ${option("drop")}.`;
  const warnings = features
    .filter((feature) => feature.kind === "number" && looksLikeId(feature))
    .map(({ name }) => `Column ${quoted(name)} looks like an id, but is used as a feature. ${remedy}`);
  const personal = [...unread, ...features.filter(isPersonalText).map(({ name }) => name)];
  if (personal.length === 0) return warnings;
  return [
    ...warnings,
    `Models leave out the text of ${listed(personal, personal.length)}: as with ids and names, few rows share a value.`,
  ];
}

/** Edges read as row numbers would join the wrong people if they were meant as a column's ids. */
export function checkRowNumbers({ name: place, columns }: Table, { rowStart }: Links): void {
  const isLinked = (row: number) => rowStart[row + 1] > rowStart[row];
  for (const { name, numbers, codes } of columns) {
    if (!numbers || codes || !numbersRows(numbers)) continue;
    const isId = new Uint8Array(numbers.length);
    for (const id of numbers) if (id >= 0 && id < numbers.length) isId[id] = 1;
    const fits = isId.every((found, row) => found || !isLinked(row));
    if (!fits || numbers.every((id, row) => !isLinked(row) || id === row)) continue;
    throw new InputError(
      `${place}: do the edges refer to row numbers, or to column ${quoted(name)}? Both fit. ` +
        `For the column, pass ${option("id", name)}; for 0-based rows, name it in ${option("drop")}.`,
    );
  }
}
