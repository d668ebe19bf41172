// Empties the cells that hold the user's own words for "no value", such as Exempt or -999.

import { cleanCell, nameKey, valueKey, writtenNumber } from "./cells.ts";
import type { Column } from "./column.ts";
import { dayOf } from "./dates.ts";
import { keptNumber } from "./precision.ts";
import type { ReadOptions } from "./table.ts";

/** A word counts in every column but that of the ids, or in one column when it is written `income=-999`. */
export function withoutMissingWords(columns: readonly Column[], { missing, id = "id" }: ReadOptions) {
  if (!missing) return columns;
  return columns.map((column) => {
    const key = nameKey(column.name);
    const words = missing.flatMap((given) => {
      const [, name, word] = /^([^=<>]+)=(.+)$/.exec(given) ?? [];
      if (name === undefined) return key === nameKey(id) ? [] : given;
      return nameKey(name) === key ? word : [];
    });
    return emptied(column, words);
  });
}

export function emptied(column: Column, words: readonly string[] = []): Column {
  if (words.length === 0) return column;
  const keys = new Set(words.map((word) => valueKey(cleanCell(word))));
  const texts: string[] = [];
  const recode = column.texts.map((text, code) =>
    code > 0 && keys.has(valueKey(text, column.mark)) ? 0 : texts.push(text) - 1,
  );
  const values = new Set(
    words.map((word) => {
      if (column.dateCount) return dayOf(word);
      const number = writtenNumber(word, ".");
      return column.isExact ? number : keptNumber(number);
    }),
  );
  return {
    ...column,
    texts,
    codes: texts.length > 1 ? column.codes?.map((code) => recode[code]) : undefined,
    numbers: column.numbers?.map((value) => (values.has(value) ? Number.NaN : value)),
    missing: [...new Set([...(column.missing ?? []), ...words])],
  };
}
