// Reads the sensitive columns into groups.

import { type Categories, recoded, tally, UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { categoriesOf, checkLimit, columnOf, LIMITS, type Table } from "../io/index.ts";
import { counted, listed } from "../wording.ts";
import { cutAt, cutsOf, isAmong, isNumeric, MOST_CODES, placeOf } from "./cuts.ts";
import type { TableOptions } from "./options.ts";

type GroupOptions = Partial<TableOptions> & { readonly sensitive: string[] };

/** Each combination of the sensitive columns' values that occurs is a group. A row that lacks one has none. */
export function groupsOf(table: Table, options: GroupOptions): Categories {
  const columns = options.sensitive.map((name) => columnOf(table, name));
  const parts = columns.map((column) => {
    const values = categoriesOf(table, column);
    const cuts = cutsOf(column, options.cut);
    if (cuts.length > 0) return cutAt(table, column, cuts, values);
    if (values.names.length > MOST_CODES && isNumeric(values) && !isAmong(column, options.categorical)) {
      const middle = values.names[values.names.length >> 1];
      throw new InputError(
        `${placeOf(table, column.name)} has ${counted(values.names.length, "different number")}, too many for groups. ` +
          `Cut it, as with ${option("cut", `${column.name}=${middle}`)}, or name codes in ${option("categorical")}.`,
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
  const names = categories.names.filter((_, code) => counts[code] > 0);
  return { names, codes: recoded(categories.codes, recode) };
}
