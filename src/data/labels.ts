// Reads the label column into classes, and settles which is positive and which favourable.

import { type Categories, recoded } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { areTruths, categoriesOf, columnOf, LIMITS, type Table, valueKey } from "../io/index.ts";
import { counted, listed, quoted } from "../wording.ts";
import {
  classKey,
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
import type { TableOptions } from "./options.ts";

type LabelOptions = Partial<TableOptions> & { readonly label: string };

export function labelsOf(table: Table, options: LabelOptions): Labels {
  const column = columnOf(table, options.label);
  const place = placeOf(table, column.name);
  const values = risingRanges(yesAfterNo(categoriesOf(table, column, options.unlabelled)));
  checkMinusOne(place, values, options);

  const cuts = cutsOf(column, options.cut);
  const classes = cuts.length > 0 ? cutAt(table, column, cuts, values) : values;
  // Two words have no natural order, so the favourable one is the positive one.
  const unordered = classes.names.length === 2 && cuts.length === 0 && !hasOrder(classes);
  const favourable = options.favourable ?? usualFavourable(classes.names);
  const positive = options.positive ?? (unordered && favourable !== undefined ? [favourable] : undefined);
  const field = options.positive ? "positive" : "favourable";
  const chosen = positive?.map((value) => codeOf(place, field, classes, value));
  const good = favourable === undefined ? undefined : codeOf(place, "favourable", classes, favourable);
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
  const { names, codes } = classes;
  return { names, codes, favourable: good ?? Math.max(names.length - 1, 0) };
}

/** The class that an option names. Our own predictions spell merged classes as "high|medium". */
function codeOf(place: string, field: string, { names }: Categories, value: string): number {
  const key = valueKey(value.trim());
  const code = [
    names.findIndex((name) => valueKey(name) === key),
    names.findIndex((name) => classKey(name) === classKey(value)),
    names.findIndex((name) => name.split("|").some((part) => valueKey(part) === key)),
  ].find((found) => found >= 0);
  if (code !== undefined) return code;
  const choices = `Choose among ${listed(names)}.`;
  throw new InputError(`${place} has no value ${quoted(value)} for ${option(field)}. ${choices}`);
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
  return { names, codes: recoded(values.codes, keys.map(Number)) };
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
  return { names: [nameOf(0), nameOf(1)], codes: recoded(codes, sides) };
}
