// Settles what the classes of an audit are, and reads a column of decisions as those classes.

import { recoded, UNKNOWN } from "../arrays.ts";
import {
  checkFavourable,
  classKey,
  hasOrder,
  type Labels,
  labelsOf,
  whichIsFavourable,
} from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import { type Column, categoriesOf, cellError, columnOf, type Table } from "../io/index.ts";
import { listed, quoted } from "../wording.ts";
import type { AuditSettings } from "./options.ts";

export type Classes = Pick<Labels, "names" | "favourable">;

const isBit = (key: string) => key === "0" || key === "1";

/** A column of one value, such as decisions that are all yes, still stands for a choice of two. */
function withSecondClass({ names: [name], codes }: Labels, favourable?: string): Labels {
  const key = classKey(name);
  const names = key === "0" ? [name, "1"] : [key === "1" ? "0" : "other", name];
  const own = names.indexOf(name);
  return {
    names,
    codes: codes.map((code) => (code === UNKNOWN ? code : own)),
    favourable: favourable === undefined ? 1 : own,
  };
}

/** The classes in a column of outcomes or, where there is none, of decisions. */
export function classesIn(table: Table, column: string, settings: AuditSettings): Labels {
  const labels = labelsOf(table, { ...settings, label: column });
  const place = `${table.name}, column ${quoted(column)}`;
  if (labels.names.length === 0)
    throw new InputError(`${place} is empty. Fill it, or leave it out of the audit.`);
  if (settings.favourable === undefined) {
    // Even usual words do not tell which of them someone else's score stands for.
    if (!hasOrder(labels) && settings.positive === undefined) throw whichIsFavourable(place, labels);
    checkFavourable(place, column, labels, settings);
  }
  return labels.names.length === 1 ? withSecondClass(labels, settings.favourable) : labels;
}

/** With no outcomes, the decisions name the classes. */
export function classesOfDecisions(table: Table, column: Column, settings: AuditSettings): Labels {
  const { positiveDecisions, favourable } = settings;
  if (positiveDecisions && favourable === undefined) {
    throw new InputError(
      `Is the decision ${quoted(positiveDecisions[0])} good for the person? Name one that is with ${option("favourable")}.`,
    );
  }
  return classesIn(table, column.name, { ...settings, positive: positiveDecisions ?? settings.positive });
}

/** Decisions in words of their own, such as bands of risk: 1 for those named as positive, and 0 for the rest. */
function namedDecisions(
  table: Table,
  column: Column,
  outcomes: Labels,
  positive: readonly string[],
): Int32Array {
  if (outcomes.names.length !== 2) {
    throw new InputError(
      `${option("positiveDecisions")} needs two classes, and there are ${outcomes.names.length}. Make two with ${option("positive")}.`,
    );
  }
  const { names, codes } = categoriesOf(table, column);
  const [keys, wanted] = [names.map(classKey), positive.map(classKey)];
  const stray = wanted.findIndex((key) => !keys.includes(key));
  if (stray >= 0) {
    throw new InputError(
      `${table.name}, column ${quoted(column.name)} has no value ${quoted(positive[stray])} for ${option("positiveDecisions")}. Choose among ${listed(names)}.`,
    );
  }
  return recoded(
    codes,
    keys.map((key) => Number(wanted.includes(key))),
  );
}

/** Scores alone name no classes, so the options do. */
export function classesOfScores({ positive, favourable }: AuditSettings): Classes {
  const high = positive?.join("|") ?? "1";
  if (favourable === undefined || classKey(favourable) === classKey(high)) {
    return { names: [positive ? "other" : "0", high], favourable: 1 };
  }
  if (positive || classKey(favourable) === "0") return { names: [favourable, high], favourable: 0 };
  throw new InputError(
    `Is the score that of ${quoted(favourable)}? ` +
      `Name its outcome with ${option("positive")}, or pass ${option("favourable", 0)} if a low score is good.`,
  );
}

/** The class of each spelling that a decision may have: a class's name, or an outcome that was merged into one. */
function spellingsOf(labels: Labels, outcomes: Table, label: string): Map<string, number> {
  const values = categoriesOf(outcomes, columnOf(outcomes, label));
  const classOfValue = new Int32Array(values.names.length).fill(UNKNOWN);
  values.codes.forEach((value, row) => {
    if (value !== UNKNOWN) classOfValue[value] = labels.codes[row];
  });
  const merged = values.names.map((name, value) => [classKey(name), classOfValue[value]] as const);
  return new Map([...merged, ...labels.names.map((name, code) => [classKey(name), code] as const)]);
}

/** A class per row, or UNKNOWN where the cell is empty. */
export function decisionsIn(
  table: Table,
  column: Column,
  outcomes: { readonly table: Table; readonly column: string; readonly labels: Labels },
  settings: AuditSettings,
): Int32Array {
  const { labels } = outcomes;
  if (settings.positiveDecisions) return namedDecisions(table, column, labels, settings.positiveDecisions);
  const { names, codes } = categoriesOf(table, column);
  const spellings = spellingsOf(labels, outcomes.table, outcomes.column);
  const keys = names.map(classKey);
  let classes = keys.map((key) => spellings.get(key));

  // Decisions may be 1 and 0 whatever the outcomes are called, once it is certain which class 1 stands for.
  const couldBeBits = labels.names.length === 2 && keys.every(isBit);
  const bitsAreSettled = settings.positive !== undefined || spellings.get("1") === 1;
  const fitsByName =
    !classes.includes(undefined) && !classes.includes(UNKNOWN) && new Set(classes).size === keys.length;
  if (couldBeBits && bitsAreSettled && !fitsByName) classes = keys.map(Number);

  const stray = classes.indexOf(undefined);
  if (stray >= 0) {
    const remedy = couldBeBits
      ? `Say which of them 1 stands for with ${option("positive")}.`
      : `Name the decisions that stand for ${quoted(labels.names[labels.names.length - 1])} with ${option("positiveDecisions")}, or pass scores with ${option("score")}.`;
    throw cellError(
      table,
      column,
      codes.indexOf(stray),
      `${quoted(names[stray])} is none of the outcomes ${listed(labels.names)}. ${remedy}`,
    );
  }
  return codes.map((code) => classes[code] ?? UNKNOWN);
}
