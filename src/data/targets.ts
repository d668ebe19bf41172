// Reads the columns that a model is judged by: the label, the groups and the user's split.
import { InputError } from "../errors.ts";
import { tally } from "./arrays.ts";
import { type Categories, type Labels, SPLIT_NAMES, type Split, UNKNOWN } from "./graph.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import { areTruths, nameKey, truthOf, valueKey } from "./table/cells.ts";
import type { Column } from "./table/column.ts";
import { categoriesOf, firstRowOf, numbersOf } from "./table/parse.ts";
import { cellError, columnOf, type Table } from "./table/table.ts";
import { counted, listed, quoted } from "./wording.ts";

export interface LabelOptions {
  readonly label: string;
  readonly positive?: readonly string[];
  readonly favourable?: string;
  readonly unlabelled?: readonly string[];
  readonly cut?: readonly string[];
  readonly categorical?: readonly string[];
}

export type GroupOptions = Pick<LabelOptions, "cut" | "categorical"> & {
  readonly sensitive: readonly string[];
};

/** A numeric column with more values than this is a quantity, unless it is declared categorical. */
const MOST_CODES = 20;

const placeOf = (table: Table, { name }: Column) => `${table.name}, column ${quoted(name)}`;
const isNumeric = ({ names }: Categories) => names.every((name) => Number.isFinite(Number(name)));
const isAmong = (column: Column, names: readonly string[] = []) =>
  names.some((name) => nameKey(name) === nameKey(column.name));

/** Equal for two spellings of a class: `1`, `1.0`, `yes` and `True`. */
export function classKey(text: string): string {
  const truth = truthOf(text.trim());
  return Number.isNaN(truth) ? valueKey(text.trim()) : String(truth);
}

export function labelsOf(table: Table, options: LabelOptions): Labels {
  const column = columnOf(table, options.label);
  const place = placeOf(table, column);
  const values = yesAfterNo(categoriesOf(table, column, options.unlabelled));
  const codeOf = (flag: string, { names }: Categories, value: string) => {
    for (const keyOf of [valueKey, classKey]) {
      const code = names.findIndex((name) => keyOf(name) === keyOf(value.trim()));
      if (code >= 0) return code;
    }
    throw new InputError(
      `${place} has no value ${quoted(value)} for ${flag}. Choose among ${listed(names)}.`,
    );
  };
  checkMinusOne(place, values, options);

  const cuts = cutsOf(column, options.cut);
  const classes = cuts.length > 0 ? cutAt(table, column, cuts, values) : values;
  // Two words have no natural order, so the favourable one is the positive one.
  const unordered = classes.names.length === 2 && cuts.length === 0 && !hasOrder(classes);
  const positive =
    options.positive ?? (unordered && options.favourable !== undefined ? [options.favourable] : undefined);
  const chosen = positive?.map((value) =>
    codeOf(options.positive ? "--positive" : "--favourable", classes, value),
  );
  const good =
    options.favourable === undefined ? undefined : codeOf("--favourable", classes, options.favourable);
  if (chosen)
    return { ...binary(classes, chosen), favourable: Number(good === undefined || chosen.includes(good)) };

  const most = isNumeric(classes) && !isAmong(column, options.categorical) ? MOST_CODES : LIMITS.classes;
  if (classes.names.length > most) {
    throw new InputError(
      `${place} has ${counted(classes.names.length, "different value")}, too many for classes. ` +
        `Make two classes with --positive VALUES or --cut ${column.name}=VALUE, or name codes in --categorical.`,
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
  names.every((name) => Number.isFinite(Number(classKey(name))) || /^under |and over$/.test(name));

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
      "If so, pass --unlabelled -1. If it is a class, pass --unlabelled none.",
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

/** Each combination of the sensitive columns' values that occurs is a group. A row that lacks one has none. */
export function groupsOf(table: Table, options: GroupOptions): Categories {
  const columns = options.sensitive.map((name) => columnOf(table, name));
  const parts = columns.map((column) => {
    const values = categoriesOf(table, column);
    const cuts = cutsOf(column, options.cut);
    if (cuts.length > 0) return cutAt(table, column, cuts, values);
    if (values.names.length > MOST_CODES && isNumeric(values) && !isAmong(column, options.categorical)) {
      throw new InputError(
        `${placeOf(table, column)} has ${counted(values.names.length, "different number")}, too many for groups. ` +
          `Cut it, as with --cut ${column.name}=${values.names[values.names.length >> 1]}, or name codes in --categorical.`,
      );
    }
    return values;
  });

  const place = `${table.name}, grouped by ${listed(options.sensitive)},`;
  const checked = (groups: Categories) => {
    checkLimit(place, groups.names.length, LIMITS.groups, "groups", "Merge values, or use fewer columns.");
    return groups;
  };
  const titled = (part: Categories, index: number) => ({
    ...part,
    names: part.names.map((name) => `${columns[index].name} ${name}`),
  });
  return (parts.length > 1 ? parts.map(titled) : parts)
    .map((part) => checked(occurring(part)))
    .reduce((a, b) => checked(occurring(crossed(a, b))));
}

function crossed(a: Categories, b: Categories): Categories {
  const width = b.names.length;
  return {
    names: a.names.flatMap((first) => b.names.map((second) => `${first} & ${second}`)),
    codes: a.codes.map((code, row) =>
      code === UNKNOWN || b.codes[row] === UNKNOWN ? UNKNOWN : code * width + b.codes[row],
    ),
  };
}

function occurring(categories: Categories): Categories {
  const counts = tally(categories);
  let next = 0;
  const recode = counts.map((count) => (count > 0 ? next++ : UNKNOWN));
  return {
    names: categories.names.filter((_, code) => counts[code] > 0),
    codes: categories.codes.map((code) => recode[code] ?? UNKNOWN),
  };
}

/** Reads `age=25`, `age=60`. A bare number continues the column before it, as in `age=25,60`. */
export function parseCuts(cuts: readonly string[] = []): { column: string; value: number }[] {
  let column = "";
  return cuts.map((cut) => {
    const equals = cut.lastIndexOf("=");
    if (equals > 0) column = cut.slice(0, equals);
    const value = Number(cut.slice(equals + 1).trim() || Number.NaN);
    if (column !== "" && Number.isFinite(value)) return { column, value };
    throw new InputError(`Option cut: ${quoted(cut)} is not a column and a number. Write it as age=25.`);
  });
}

function cutsOf(column: Column, cuts?: readonly string[]): number[] {
  const own = parseCuts(cuts).filter((cut) => isAmong(column, [cut.column]));
  return [...new Set(own.map(({ value }) => value))].sort((a, b) => a - b);
}

/** A value equal to a cut goes above it. Rows that `known` leaves unknown stay so. */
function cutAt(table: Table, column: Column, cuts: number[], known: Categories): Categories {
  const codes = column.codes?.map((code, row) => (known.codes[row] === UNKNOWN ? 0 : code));
  const used = new Set(codes);
  const texts = column.texts.map((text, code) => (used.has(code) ? text : ""));
  const values = numbersOf(table, { ...column, texts, codes }, "Only numbers can be cut.");
  const between = cuts.slice(1).map((cut, index) => `${cuts[index]} to under ${cut}`);
  return {
    names: [`under ${cuts[0]}`, ...between, `${cuts.at(-1)} and over`],
    codes: Int32Array.from(values, (value) =>
      Number.isNaN(value) ? UNKNOWN : cuts.findLastIndex((cut) => value >= cut) + 1,
    ),
  };
}

const SPLIT_WORDS = [
  /^train(ing)?$/i,
  /^(val|valid|validation|dev)$/i,
  /^test(ing)?$/i,
  /^(|none|unused|unlabell?ed|na|null|nan)$/i,
];

/** The codes are those of SPLIT_NAMES. A row with no label is unlabelled, whatever its cell says. */
export function splitOf(table: Table, name: string, labels?: Labels): Split {
  const column = columnOf(table, name);
  const parts = column.texts.map((text, code) => {
    const part = SPLIT_WORDS.findIndex((words) => words.test(text));
    if (part >= 0) return part;
    throw cellError(
      table,
      column,
      firstRowOf(column, code),
      `${quoted(text)} is no split. Use train, val or test, or leave it empty.`,
    );
  });
  return new Uint8Array(table.rowCount).map((_, row) =>
    labels?.codes[row] === UNKNOWN ? SPLIT_NAMES.indexOf("unlabelled") : parts[column.codes?.[row] ?? 0],
  );
}
