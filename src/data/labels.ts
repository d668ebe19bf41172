// Reads the label column into classes, and settles which is positive and which favourable.

import { type Categories, UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { areTruths, categoriesOf, columnOf, LIMITS, type Table, truthOf, valueKey } from "../io/index.ts";
import { counted, listed, quoted } from "../wording.ts";
import {
  cutAt,
  cutsOf,
  isAmong,
  isNumeric,
  MOST_CODES,
  placeOf,
  risingRanges,
  startOfRange,
} from "./cuts.ts";
import { usualFavourable } from "./favourable.ts";
import type { Labels } from "./graph.ts";

export interface LabelOptions {
  readonly label: string;
  readonly positive?: readonly string[];
  readonly favourable?: string;
  readonly unlabelled?: readonly string[];
  readonly cut?: readonly string[];
  readonly categorical?: readonly string[];
}

/** Equal for two spellings of a class: `1`, `1.0`, `yes` and `True`. */
export function classKey(text: string): string {
  const truth = truthOf(text.trim());
  return Number.isNaN(truth) ? valueKey(text.trim()) : String(truth);
}

export function labelsOf(table: Table, options: LabelOptions): Labels {
  const column = columnOf(table, options.label);
  const place = placeOf(table, column);
  const values = risingRanges(yesAfterNo(categoriesOf(table, column, options.unlabelled)));
  const codeOf = (field: string, { names }: Categories, value: string) => {
    for (const keyOf of [valueKey, classKey]) {
      const code = names.findIndex((name) => keyOf(name) === keyOf(value.trim()));
      if (code >= 0) return code;
    }
    // Our own predictions spell merged classes as "high|medium".
    const merged = names.findIndex((name) =>
      name
        .split("|")
        .map((part) => valueKey(part))
        .includes(valueKey(value.trim())),
    );
    if (merged >= 0) return merged;
    throw new InputError(
      `${place} has no value ${quoted(value)} for ${option(field)}. Choose among ${listed(names)}.`,
    );
  };
  checkMinusOne(place, values, options);

  const cuts = cutsOf(column, options.cut);
  const classes = cuts.length > 0 ? cutAt(table, column, cuts, values) : values;
  // Two words have no natural order, so the favourable one is the positive one.
  const unordered = classes.names.length === 2 && cuts.length === 0 && !hasOrder(classes);
  const favourable = options.favourable ?? usualFavourable(classes.names);
  const positive = options.positive ?? (unordered && favourable !== undefined ? [favourable] : undefined);
  const chosen = positive?.map((value) =>
    codeOf(options.positive ? "positive" : "favourable", classes, value),
  );
  const good = favourable === undefined ? undefined : codeOf("favourable", classes, favourable);
  if (chosen)
    return { ...binary(classes, chosen), favourable: Number(good === undefined || chosen.includes(good)) };

  const most = isNumeric(classes) && !isAmong(column, options.categorical) ? MOST_CODES : LIMITS.classes;
  if (classes.names.length > most) {
    throw new InputError(
      `${place} has ${counted(classes.names.length, "different value")}, too many for classes. ` +
        `Make two classes with ${option("positive")} or ${option("cut", `${column.name}=VALUE`)}, ` +
        `or name codes in ${option("categorical")}.`,
    );
  }
  return {
    names: classes.names,
    codes: classes.codes,
    favourable: good ?? Math.max(classes.names.length - 1, 0),
  };
}

/** Whether the names themselves say which class is the positive one. */
export const hasOrder = ({ names }: Categories) =>
  names.every((name) => Number.isFinite(Number(classKey(name))) || !Number.isNaN(startOfRange(name)));

/** Merges `1`, `yes` and `True`, and puts no before yes. */
function yesAfterNo(values: Categories): Categories {
  if (!areTruths(values.names.filter((name) => name !== "0" && name !== "1"))) return values;
  const keys = values.names.map(classKey);
  if (!keys.includes("0") || !keys.includes("1")) return values;
  const names = ["0", "1"].map((key) => values.names[keys.indexOf(key)]);
  return { names, codes: values.codes.map((code) => (code === UNKNOWN ? code : Number(keys[code]))) };
}

function checkMinusOne(place: string, { names }: Categories, { unlabelled, positive }: LabelOptions): void {
  const inDoubt = names[0] === "-1" && names[1] === "0" && names.length > 2;
  if (!inDoubt || unlabelled || positive?.some((value) => classKey(value) === "-1")) return;
  throw new InputError(
    `${place} holds ${listed(names)}. Does -1 mean that the label is not known? ` +
      `If so, pass ${option("unlabelled", -1)}. If it is a class, pass ${option("unlabelled", "none")}.`,
  );
}

function binary({ names, codes }: Categories, positive: readonly number[]): Categories {
  const sides = names.map((_, code) => Number(positive.includes(code)));
  const nameOf = (side: number) => {
    const members = names.filter((_, code) => sides[code] === side);
    return members.length > 0 && (side === 1 || members.length <= 3) ? members.join("|") : "other";
  };
  return { names: [nameOf(0), nameOf(1)], codes: codes.map((code) => sides[code] ?? UNKNOWN) };
}
