// Reads the sensitive columns into groups.

import { type Categories, occurring, UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import {
  type Column,
  categoriesOf,
  checkLimit,
  columnOf,
  isMissing,
  isMissingNumber,
  LIMITS,
  type Table,
} from "../io/index.ts";
import { counted, listed } from "../wording.ts";
import { cutAt, cutsOf, isAmong, isNumeric, MOST_CODES, placeOf } from "./cuts.ts";
import type { Attribute, Graph } from "./graph.ts";
import { blanked, checkAllAreGroups, isAnswered, isSurelyBlank } from "./no-group.ts";
import type { TableOptions } from "./options.ts";
import { membershipsOf } from "./probabilities.ts";

interface GroupOptions extends Partial<TableOptions> {
  /** A model's saved rule needs no questions: they were answered when it was trained. */
  readonly askedBefore?: boolean;
}

export type Grouping = Pick<Graph, "attributes" | "memberships"> & { readonly groups: Categories };

/** All that the table says of who is in which group; nothing if no option names a column. */
export function groupingOf(table: Table, options: GroupOptions): Grouping | undefined {
  const attributes = attributesOf(table, options);
  if (!options.groupProbabilities)
    return attributes.length > 0 ? { attributes, groups: intersectionsOf(table, attributes) } : undefined;
  if (attributes.length < 2) return membershipsOf(table, options.groupProbabilities, attributes[0]);
  throw new InputError(
    `Beside ${option("groupProbabilities")}, ${option("sensitive")} takes one column: that of the people whose group is known.`,
  );
}

export const groupsOf = (table: Table, options: GroupOptions & { readonly sensitive: string[] }) =>
  intersectionsOf(table, attributesOf(table, options));

/** Each sensitive column by itself. */
export function attributesOf(table: Table, options: GroupOptions): Attribute[] {
  const columns = (options.sensitive ?? []).map((name) => columnOf(table, name));
  const answered =
    options.askedBefore ||
    isAnswered(
      options.noGroup,
      columns.flatMap(({ texts }) => texts),
    );
  return columns.map((column) => {
    const { names, codes } = occurring(valuesOf(table, column, options, answered));
    return { column: column.name, ...checked(table, [column.name], { names, codes }) };
  });
}

function valuesOf(table: Table, column: Column, options: GroupOptions, answered: boolean): Categories {
  const place = placeOf(table, column.name);
  const cuts = cutsOf(column, options.cut);
  const holdsNumbers = column.texts.every((text) => isMissing(text) || Number.isFinite(Number(text)));
  const isBlank = cuts.length > 0 ? isMissingNumber : holdsNumbers ? isMissing : isSurelyBlank;
  const values = categoriesOf(table, blanked(column, options.noGroup), [], { isBlank });
  if (!answered) checkAllAreGroups(place, values);
  if (cuts.length > 0) return cutAt(table, column, cuts, values);
  if (values.names.length <= MOST_CODES || !isNumeric(values) || isAmong(column, options.categorical))
    return values;
  const middle = values.names[values.names.length >> 1];
  throw new InputError(
    `${place} has ${counted(values.names.length, "different number")}, too many for groups. ` +
      `Cut it, as with ${option("cut", `${column.name}=${middle}`)}, or name codes in ${option("categorical")}.`,
  );
}

/** Each combination of the attributes' values that occurs is a group. A row that lacks one has none. */
function intersectionsOf(table: Table, attributes: readonly Attribute[]): Categories {
  const columns = attributes.map(({ column }) => column);
  return attributes
    .map(
      ({ column, names, codes }): Categories => ({
        names: attributes.length > 1 ? names.map((name) => `${column} ${name}`) : names,
        codes,
      }),
    )
    .reduce((a, b) => checked(table, columns, occurring(crossed(a, b))));
}

function checked(table: Table, columns: readonly string[], groups: Categories): Categories {
  const place = `${table.name}, grouped by ${listed(columns)},`;
  checkLimit(place, groups.names.length, LIMITS.groups, "groups", "Merge values, or use fewer columns.");
  return groups;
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
