// Finds the values of a sensitive column that could be a group or the lack of one, and asks which they are.

import type { Categories } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { type Column, isMissing, isMissingNumber, valueKey } from "../io/index.ts";
import { listed } from "../wording.ts";

/** A match only ever leads to a question, so these err on the side of matching. */
const NOT_KNOWN = [
  /^(u|unk|nk|dk|ns|nr|nd|pnts|tbd|blank|empty|no (answer|response|data|record|info\w*))$/,
  /\b(unknown|missing|declin\w+|refus\w+|withheld|redacted|suppressed|opt(ed)? out)\b/,
  /\bun(disclosed|specified|stated|reported|recorded|declared|determined|identified|available|answered|sure)\b/,
  /\b(not|don t|didn t) (\w+ )*(know|say|answer|stat|disclos|specif|provid|report|record|given|declar|collect|ask|avail|applic|identif|determin|set\b|sure)/,
  /\b(unbekannt|keine angabe|k a|inconnue?|non renseignée?|desconocid[oa]|no consta|sconosciut[oa]|onbekend|desconhecid[oa]|não informad[oa])(?!\p{L})/u,
];
const SENTINEL = /^-(1|7|8|9+)$/;

/** NA is also North America, Namibia and Native American. The other marks of a missing cell name no one. */
export const isSurelyBlank = (text: string) => isMissing(text) && !/^na$/i.test(text);

function doubtfulValues({ names }: Categories): string[] {
  const negative = names.filter((name) => Number(name) < 0);
  const isSentinel = (name: string) => SENTINEL.test(name) && negative.length === 1 && names.length > 2;
  return names.filter((name) => {
    const words = name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim();
    return isMissingNumber(name) || isSentinel(name) || NOT_KNOWN.some((pattern) => pattern.test(words));
  });
}

/** Whether `noGroup` is an answer: a value that is nowhere in the sensitive columns may be a slip of the hand. */
export function isAnswered(noGroup: readonly string[] | undefined, cells: readonly string[]): boolean {
  if (!noGroup) return false;
  const present = new Set(["", "none", ...cells.map((cell) => valueKey(cell))]);
  return noGroup.every((value) => present.has(valueKey(value.trim())));
}

export function checkAllAreGroups(place: string, values: Categories): void {
  const doubtful = doubtfulValues(values);
  if (doubtful.length === 0) return;
  const nothing = doubtful.some((name) => valueKey(name) === "none") ? "" : "none";
  throw new InputError(
    `${place} holds ${listed(doubtful)}. Does that mean that the group is not known? ` +
      `If so, pass ${option("noGroup", doubtful.join(","))}. If every value is a group, pass ${option("noGroup", nothing)}.`,
  );
}

/** The column with the cells that `noGroup` names emptied. */
export function blanked(column: Column, noGroup: readonly string[] = []): Column {
  const keys = noGroup.map((value) => valueKey(value.trim()));
  if (keys.length === 0) return column;
  return { ...column, texts: column.texts.map((text) => (keys.includes(valueKey(text)) ? "" : text)) };
}
