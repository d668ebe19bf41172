// How good the decisions are, whoever gets them.
import { mean } from "../arrays.ts";
import { rateOf, type Tally } from "./tally.ts";

/** The classes that some row really belongs to. */
export const presentClasses = ({ actual }: Tally) =>
  [...actual.keys()].filter((target) => actual[target] > 0);

export function balancedAccuracy(tally: Tally): number {
  return mean(presentClasses(tally).map((target) => rateOf(tally.truePositives(target))));
}

/** Of class 1 when there are two, else the mean over the classes that occur. NaN when none does. */
export function f1({ actual, rightlyGiven, wronglyGiven }: Tally): number {
  const targets = actual.length === 2 ? [1] : [...actual.keys()];
  const scores = targets.map(
    (target) => (2 * rightlyGiven[target]) / (actual[target] + rightlyGiven[target] + wronglyGiven[target]),
  );
  return mean(scores.filter((score) => !Number.isNaN(score)));
}

/** The class that `positiveRate` counts. */
export const positiveClass = (classCount: number, favourable: number) => (classCount === 2 ? 1 : favourable);
