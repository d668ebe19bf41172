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
  const { prediction, threshold } = settings;
  if (prediction !== undefined && threshold !== undefined) {
    throw new InputError(
      `${option("threshold")} makes decisions from scores, and ${option("prediction")} gives them ready-made. Choose one.`,
    );
  }
  if (prediction !== undefined) return columnOf(table, prediction);
  return namesNoColumn(settings) && threshold === undefined ? findColumn(table, "prediction") : undefined;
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

/** UNKNOWN where a score is missing. The default threshold suits only scores that are probabilities. */
export function decideFrom(
  table: Table,
  columns: readonly Column[],
  probabilities: Float64Array,
  { threshold }: AuditSettings,
) {
  const classCount = probabilities.length / table.rowCount;
  if (classCount > 2 && threshold !== undefined) {
    throw new InputError(
      `${option("threshold")} needs two classes, and there are ${classCount}. ` +
        `Make two with ${option("positive")}, or leave it out.`,
    );
  }
  const outside = probabilities.findIndex((score, index) => index % 2 === 1 && (score < 0 || score > 1));
  if (classCount === 2 && threshold === undefined && outside >= 0) {
    const problem =
      `${probabilities[outside]} is no probability. ` +
      `Say which score makes a positive decision with ${option("threshold")}.`;
    throw cellError(table, columns[columns.length - 1], outside >> 1, problem);
  }
  const used = threshold ?? DEFAULT_THRESHOLD;
  if (classCount === 2 && outside < 0 && (used < 0 || used > 1)) {
    throw new InputError(
      `${option("threshold", used)} is outside the scores, which lie between 0 and 1. Give it as a fraction.`,
    );
  }
  const predictions = decide(probabilities, classCount, used);
  probabilities.forEach((score, index) => {
    if (Number.isNaN(score)) predictions[Math.floor(index / classCount)] = UNKNOWN;
  });
  return { predictions, threshold: used };
}

/** Scores that fall where decisions are positive belong to the other class, and would turn AUC upside down. */
export function checkDirection(
  column: Column,
  probabilities: Float64Array,
  predictions: Int32Array,
  positive: string,
): void {
  const meanScore = (decision: number) => {
    const scores = probabilities.filter(
      (score, index) => index % 2 === 1 && predictions[index >> 1] === decision && !Number.isNaN(score),
    );
    return scores.reduce((sum, score) => sum + score, 0) / scores.length;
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
