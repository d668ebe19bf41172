// Settles which outcome is good for the person, and asks wherever that would be a guess.
import { sum, tally } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { nameKey } from "../io/index.ts";
import { listed, quoted } from "../wording.ts";
import { classKey, startOfRange } from "./cuts.ts";
import type { Labels } from "./graph.ts";
import type { TableOptions } from "./options.ts";

/** In any language, a flag that few people carry is as likely a harm as a benefit. */
const COMMON = 0.4;

const GOOD_WORD =
  /^(approv(ed?|al)|accept(ed)?|admit(ted)?|granted|hired?|selected|promoted|pass(ed)?|good|ok|repaid|(fully)?paid|eligible|success|income)$/;
const BAD_WORD =
  /^(den(y|ied)|reject(ed)?|declined?|refused?|fail(ed|ure)?|bad|default\w*|unpaid|charged?(off)?|ineligible|delinquen\w+|fraud\w*|recid\w*|reoffend\w*|rearrest\w*|bankrupt\w*|risk|late|churn\w*|attrition)$/;
const NEGATION = /^(no|not|non|never|without)$/;
/** A column with such a name was coded for a model, by the convention that 1 is favourable. */
const NAMES_ITS_ROLE = /^(y(true|pred)?|(true)?labels?|target|outcome|class|prediction|decision)$/;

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

/**
 * Of two classes, a wrong guess would turn equal opportunity and the impact ratio upside down. Only yes (1, true,
 * above a cut) is taken without asking, and only if it is common or the column's name vouches for it.
 */
export function checkFavourable(
  place: string,
  column: string,
  labels: Labels,
  { favourable, positive }: Pick<TableOptions, "favourable" | "positive">,
): void {
  const { names } = labels;
  if (favourable !== undefined || names.length !== 2 || usualFavourable(names) !== undefined) return;
  const [taken, other] = [names[labels.favourable], names[1 - labels.favourable]];
  const isYes =
    (classKey(taken) === "1" && ["0", "-1"].includes(classKey(other))) ||
    startOfRange(taken) > startOfRange(other);
  if (!isYes && positive) return;
  if (!isYes) throw whichIsFavourable(place, labels);

  const counts = tally(labels);
  const isRare = counts[labels.favourable] < COMMON * sum(counts);
  const meaning = meaningOf(column);
  if (meaning === "good" || (meaning === undefined && !isRare)) return;
  const doubt = meaning ? "The column's name suggests not." : "Few people have it, as with many harms.";
  throw new InputError(
    `${place}: is ${quoted(taken)} good for the person? ${doubt} ` +
      `Say which is with ${option("favourable", other)} or ${option("favourable", taken)}.`,
  );
}

function meaningOf(column: string): "good" | "bad" | undefined {
  if (NAMES_ITS_ROLE.test(nameKey(column))) return "good";
  const words = column.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const has = (pattern: RegExp) => words.some((word) => pattern.test(word));
  if (!has(BAD_WORD) && !has(GOOD_WORD)) return undefined;
  return has(BAD_WORD) === has(NEGATION) ? "good" : "bad";
}
