// Finds an audit's scores and decisions, and checks that they tell one story.
import { UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import {
  type Column,
  cellError,
  columnOf,
  findColumn,
  LIMITS,
  nameKey,
  numbersOf,
  type Table,
} from "../io/index.ts";
import { decide } from "../metrics/index.ts";
import { counted, listed, quoted } from "../wording.ts";
import type { AuditSettings } from "./options.ts";

const DEFAULT_THRESHOLD = 0.5;

const namesNoColumn = ({ score, prediction }: AuditSettings) =>
  score === undefined && prediction === undefined;

/** The column of decisions, unless they are to be made from scores. */
export function decisionColumn(table: Table, settings: AuditSettings): Column | undefined {
  const { prediction, positiveDecisions, threshold, top } = settings;
  const ways = Object.entries({ threshold, top, prediction: prediction ?? positiveDecisions }).filter(
    ([, value]) => value !== undefined,
  );
  if (ways.length > 1) {
    const [first, second] = ways.map(([name]) =>
      option(name === "prediction" && !prediction ? "positiveDecisions" : name),
    );
    throw new InputError(`${first} and ${second} are two ways to make the decisions. Choose one.`);
  }
  if (prediction !== undefined || positiveDecisions) return columnOf(table, prediction ?? "prediction");
  return namesNoColumn(settings) && ways.length === 0 ? findColumn(table, "prediction") : undefined;
}

/** None, one for the positive class, or one per class in the classes' order. */
export function scoreColumns(table: Table, classNames: readonly string[], settings: AuditSettings): Column[] {
  if (namesNoColumn(settings)) {
    const names = classNames.length === 2 ? ["score"] : classNames.map((name) => `score_${name}`);
    const found = names.flatMap((name) => findColumn(table, name) ?? []);
    return found.length === names.length ? found : [];
  }
  const columns = (settings.score ?? []).map((name) => columnOf(table, name));
  if (columns.length === 0 || (columns.length === 1 && classNames.length === 2)) return columns;
  if (columns.length !== classNames.length) {
    throw new InputError(
      `There are ${counted(classNames.length, "class", "classes")} (${listed(classNames)}) and ${counted(columns.length, "score column")}. ` +
        `Name a column per class, or make two classes with ${option("positive")}.`,
    );
  }
  const byName = classNames.flatMap(
    (name) => columns.find((column) => nameKey(column.name).endsWith(nameKey(name))) ?? [],
  );
  return new Set(byName).size === columns.length ? byName : columns;
}

/** Rows × classes, with NaN for an empty cell. */
export function probabilitiesIn(table: Table, columns: readonly Column[], classCount: number): Float64Array {
  const probabilities = new Float64Array(table.rowCount * classCount);
  columns.forEach((column, index) => {
    const scores = numbersOf(
      table,
      column,
      `A score is a number; for decisions in words, use ${option("prediction")}.`,
    );
    const target = columns.length === 1 ? 1 : index;
    for (let row = 0; row < scores.length; row++) {
      probabilities[row * classCount + target] = scores[row];
      if (columns.length === 1) probabilities[row * classCount] = 1 - scores[row];
    }
  });
  return probabilities;
}

export function rowsWithoutScore(probabilities: Float64Array, classCount: number): number[] {
  const rows: number[] = [];
  for (let cell = 0; cell < probabilities.length; cell++) {
    if (!Number.isNaN(probabilities[cell])) continue;
    const row = Math.floor(cell / classCount);
    if (rows.at(-1) !== row) rows.push(row);
  }
  return rows;
}

/** The default threshold suits only scores that are probabilities. */
function thresholdFor(table: Table, column: Column, probabilities: Float64Array, threshold?: number): number {
  let outside = 1;
  while (outside < probabilities.length && !(probabilities[outside] < 0 || probabilities[outside] > 1))
    outside += 2;
  const areProbabilities = outside >= probabilities.length;
  if (threshold === undefined && !areProbabilities) {
    const problem =
      `${probabilities[outside]} is no probability. ` +
      `Say which score makes a positive decision with ${option("threshold")} or ${option("top")}.`;
    throw cellError(table, column, outside >> 1, problem);
  }
  const used = threshold ?? DEFAULT_THRESHOLD;
  if (areProbabilities && (used < 0 || used > 1)) {
    throw new InputError(
      `${option("threshold", used)} is outside the scores, which lie between 0 and 1. Give it as a fraction.`,
    );
  }
  return used;
}

/** UNKNOWN where a score is missing. A threshold by rank is found later, among the rows that are audited. */
export function decideFrom(
  table: Table,
  columns: readonly Column[],
  probabilities: Float64Array,
  settings: AuditSettings,
) {
  const { threshold: asked, top } = settings;
  const classCount = probabilities.length / table.rowCount;
  if (classCount > 2 && (asked ?? top) !== undefined) {
    throw new InputError(
      `${option(top === undefined ? "threshold" : "top")} needs two classes, and there are ${classCount}. ` +
        `Make two with ${option("positive")}, or leave it out.`,
    );
  }
  const isFixed = classCount === 2 && asked !== "median" && top === undefined;
  const threshold = isFixed
    ? thresholdFor(table, columns[columns.length - 1], probabilities, asked)
    : undefined;
  const predictions = decide(probabilities, classCount, threshold ?? DEFAULT_THRESHOLD);
  for (const row of rowsWithoutScore(probabilities, classCount)) predictions[row] = UNKNOWN;
  return { predictions, threshold };
}

/** Scores that fall where decisions are positive belong to the other class, and would turn AUC upside down. */
export function checkDirection(
  column: Column,
  probabilities: Float64Array,
  predictions: Int32Array,
  positive: string,
): void {
  const meanScore = (decision: number) => {
    let [total, count] = [0, 0];
    for (let row = 0; row < predictions.length; row++) {
      if (predictions[row] !== decision || Number.isNaN(probabilities[2 * row + 1])) continue;
      total += probabilities[2 * row + 1];
      count++;
    }
    return total / count;
  };
  if (meanScore(1) < meanScore(0)) {
    throw new InputError(
      `Column ${quoted(column.name)} is lower where the decision is ${quoted(positive)}, so it is not that outcome's score. ` +
        `Name its outcome with ${option("positive")}.`,
    );
  }
}

/** Whether a column named "prediction" divides the rows otherwise than `predictions` does. */
export function hasOtherDecisions(table: Table, predictions: Int32Array): boolean {
  const codes = findColumn(table, "prediction")?.codes;
  if (!codes) return false;
  const pairs = new Set(codes.map((code, row) => code * (LIMITS.classes + 1) + predictions[row]));
  return pairs.size > Math.min(new Set(codes).size, new Set(predictions).size);
}
