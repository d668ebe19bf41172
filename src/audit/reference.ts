// Finds the groups that the user named to measure impact ratios against.

import type { Attribute } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import { nameKey, valueKey } from "../io/index.ts";
import { listed, quoted } from "../wording.ts";

const keyOf = (text: string) => valueKey(text.trim().replace(/,\s*/g, ","));

/** Every attribute and value that `White` or `race=White` could stand for. */
function matchesOf(text: string, attributes: readonly Attribute[]) {
  const equals = text.indexOf("=");
  return attributes.flatMap(({ column, names }, attribute) => {
    const isOwn = equals > 0 && nameKey(text.slice(0, equals)) === nameKey(column);
    const key = keyOf(isOwn ? text.slice(equals + 1) : text);
    const group = names.findIndex((name) => keyOf(name) === key);
    return group < 0 ? [] : [{ attribute, group }];
  });
}

/** For each attribute, the group that is named, if one is. */
export function referencesOf(
  wanted: readonly string[],
  attributes: readonly Attribute[],
): (number | undefined)[] {
  const references: (number | undefined)[] = attributes.map(() => undefined);
  for (let start = 0, end = wanted.length; start < wanted.length; start = end, end = wanted.length) {
    // A name such as "White, non-Hispanic" arrives in pieces, so the longest run that fits is taken.
    const text = () => wanted.slice(start, end).join(",");
    while (end > start + 1 && matchesOf(text(), attributes).length === 0) end--;
    const [match, rival] = matchesOf(text(), attributes);
    const given = option("reference", text());
    if (!match) {
      const names = attributes.flatMap((attribute) => attribute.names);
      throw new InputError(`${given} is no group. Choose among ${listed(names, 20)}.`);
    }
    const { column } = attributes[match.attribute];
    if (rival)
      throw new InputError(
        `${given} is a value of several columns. Say which, as in ${option("reference", `${column}=${text()}`)}.`,
      );
    if (references[match.attribute] !== undefined)
      throw new InputError(`${given} is a second reference group for ${quoted(column)}. Name one.`);
    references[match.attribute] = match.group;
  }
  return references;
}
