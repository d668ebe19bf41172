// Decides whether a column holds numbers or categories, and says what was done to it.

import { sum, tally } from "../arrays.ts";
import { option } from "../errors.ts";
import {
  asInTraining,
  type Column,
  categoriesOf,
  checkLimit,
  couldBeNumber,
  featureNumbersOf,
  isMissingNumber,
  LIMITS,
  type Notation,
  notationOf,
  type Table,
  tableOfColumns,
  textError,
  truthOf,
} from "../io/index.ts";
import { counted, listed, quoted } from "../wording.ts";
import { placeOf } from "./cuts.ts";
import { type CategoryFeature, type Feature, isTickBox, type NumberFeature } from "./feature-table.ts";
import { FEWEST_PEOPLE, LONG_LIST, looksLikeId } from "./id-columns.ts";

const SHORT_DATE = /^\d\d?([/.-])(\d\d?|[a-z]{3})\1\d\d\b/i;
const STRAY_TEXT =
  `Correct the cell or leave it empty, ` +
  `or name the column in ${option("categorical")} or ${option("drop")}.`;

export function numberFeature(table: Table, column: Column, remedy?: string): NumberFeature {
  const values = featureNumbersOf(table, column, remedy);
  const percent = column.texts.some((text) => text.includes("%"));
  const notation = notationOf(table, column);
  const { name } = column;
  return { kind: "number", name, values, ...(percent && { percent }), ...(notation && { notation }) };
}

/** Reads the names of categories as the cells that they came from. */
export function numbersOfCategories(place: string, feature: CategoryFeature, trained?: Notation) {
  const codes = feature.codes.map((code) => code + 1);
  const column = { name: feature.name, texts: ["", ...feature.names], codes };
  const table = asInTraining(tableOfColumns(place, [column], codes.length), () => trained);
  return numberFeature(table, table.columns[0]);
}

export function categoryFeature(table: Table, column: Column, notes: string[]): CategoryFeature {
  const { merged, ...categories } = categoriesOf(table, column, [], { asSpelled: !column.numbers });
  if (merged.length > 0) {
    const spellings = counted(merged.length, "other spelling");
    notes.push(`Column ${quoted(column.name)}: merged ${spellings}, such as another case or spacing.`);
  }
  return { kind: "category", name: column.name, ...categories };
}

/** `declared` says that the user called the column categorical. */
export function featureOf(table: Table, column: Column, declared: boolean, notes: string[]): Feature {
  if (!declared && holdsNumbers(table, column)) return numberFeature(table, column, STRAY_TEXT);

  const date = declared ? -1 : column.texts.findIndex((text) => SHORT_DATE.test(text));
  if (date >= 0 && column.texts.every((text) => SHORT_DATE.test(text) || isMissingNumber(text))) {
    const remedy = `Write dates as 2024-01-31, or name the column in ${option("drop")}.`;
    throw textError(table, column, date, `is a date with no century. ${remedy}`);
  }
  const feature = categoryFeature(table, column, notes);
  const common = tally(feature).filter((count) => count >= FEWEST_PEOPLE).length;
  const remedy = `Group them, or name the column in ${option("drop")}.`;
  checkLimit(placeOf(table, column.name), common, LIMITS.categories, "categories", remedy);
  return feature;
}

/** A column of nothing but rare values draws a warning instead. */
export function describeRareValues(feature: Feature): string[] {
  if (feature.kind === "number" || looksLikeId(feature)) return [];
  const rare = tally(feature).filter((count) => count < FEWEST_PEOPLE);
  if (rare.length === 0 || rare.length === feature.names.length) return [];
  const values = `${counted(rare.length, "value")}, in ${counted(sum(rare), "row")}`;
  return [`Column ${quoted(feature.name)}: too rare to learn from, and read as missing: ${values}.`];
}

/**
 * Numbers with a few stray words are numbers, and the words are then refused. Mostly words, or a short
 * scale such as 0, 1, 2, "3+", are categories.
 */
function holdsNumbers(table: Table, { texts, codes, numbers }: Column): boolean {
  if (!codes) return true;
  if (texts.length >= LONG_LIST && texts.slice(1, 1000).every(couldBeNumber)) return true;
  const rows = tally({ names: texts, codes });
  const distinct = new Set<number | string>();
  let [numberRows, truthRows, wordRows] = [0, 0, 0];
  numbers?.forEach((value, row) => {
    if (codes[row] > 0 || Number.isNaN(value)) return;
    numberRows++;
    if (distinct.size <= 20) distinct.add(value);
  });
  texts.forEach((text, code) => {
    if (isMissingNumber(text)) return;
    if (!Number.isNaN(truthOf(text))) truthRows += rows[code];
    else if (!couldBeNumber(text)) wordRows += rows[code];
    else {
      numberRows += rows[code];
      distinct.add(text);
    }
  });
  if (numberRows === 0) return false;
  const zeroOrOne = [...distinct].every((value) => Number(value) === 0 || Number(value) === 1);
  if (!zeroOrOne) wordRows += truthRows;
  const shortScale =
    distinct.size <= Math.min(20, numberRows / 3) && wordRows > Math.max(1, table.rowCount / 50);
  return wordRows <= numberRows && !shortScale && (zeroOrOne || truthRows < numberRows);
}

function missingCount(feature: Feature): number {
  if (feature.kind === "category") return feature.codes.length - sum(tally(feature));
  const { values } = feature;
  let missing = 0;
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) missing++;
  return missing;
}

/** Lines for the summary: the kinds of the features, and their missing cells. */
export function describeFeatures(features: readonly Feature[], blankIsValue = isTickBox): string[] {
  const categorical = features.filter(({ kind }) => kind === "category").map(({ name }) => name);
  const kinds = `${features.length - categorical.length} numeric, ${categorical.length} categorical`;
  const lines = [`Features: ${kinds}${categorical.length > 0 ? ` (${listed(categorical)})` : ""}.`];

  const missing = features.map((feature) =>
    feature.kind === "category" && blankIsValue(feature) ? 0 : missingCount(feature),
  );
  const incomplete = features.filter((_, index) => missing[index] > 0).map(({ name }) => name);
  if (incomplete.length > 0) {
    lines.push(`${counted(sum(missing), "missing cell")}, in ${listed(incomplete)}.`);
  }
  return lines;
}
