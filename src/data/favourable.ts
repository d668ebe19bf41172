// Tells from a label's words which outcome is good for the person, and asks where they leave it in doubt.
import { InputError, option } from "../errors.ts";
import { nameKey, truthOf } from "../io/index.ts";
import { listed, quoted } from "../wording.ts";
import type { Labels } from "./graph.ts";

const GOOD_WORD =
  /^(approved?|accept(ed)?|admit(ted)?|granted|hired?|pass(ed)?|good|repaid|(fully)?paid|eligible|success)$/;
const BAD_WORD =
  /^(den(y|ied)|reject(ed)?|declined?|refused?|fail(ed|ure)?|bad|default(ed)?|unpaid|chargedoff|ineligible)$/;
const HARM =
  /^(default|delinquen|fraud|recid|reoffend|rearrest|bankrupt|denied$|rejected$|declined$|failed$)/;
const NEGATION = /^(no|not|non|never|without)$/;

/** Of two classes such as approved and denied, the good one. */
export function usualFavourable(names: readonly string[]): string | undefined {
  if (names.length !== 2) return undefined;
  const keys = names.map(nameKey);
  const good = keys.findIndex((key) => GOOD_WORD.test(key));
  if (good < 0) return undefined;
  const other = keys[1 - good];
  return BAD_WORD.test(other) || other === `not${keys[good]}` ? names[good] : undefined;
}

export function whichIsFavourable(place: string, { names }: Labels): InputError {
  return new InputError(
    `${place} holds ${listed(names)}. Which is good for the person? Say with ${option("favourable")}.`,
  );
}

/** Yes is the favourable outcome by default, which is wrong for a column such as `defaulted`. */
export function checkYesIsGood(place: string, column: string, { names, favourable }: Labels): void {
  const taken = names[favourable];
  if (names.length !== 2 || (Number(taken) !== 1 && truthOf(taken) !== 1)) return;
  const words = column.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  if (!words.some((word) => HARM.test(word)) || words.some((word) => NEGATION.test(word))) return;
  throw new InputError(
    `${place}: is ${quoted(taken)} good for the person? The column's name suggests not. ` +
      `Say which is with ${option("favourable", names[1 - favourable])} or ${option("favourable", taken)}.`,
  );
}
