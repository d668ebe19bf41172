// The scale on which scores are explained, and the scores of people who stand alone.
import { UNKNOWN } from "../arrays.ts";
import type { Encoding, LinkRule } from "../data/index.ts";
import { marginsOf } from "../policy/index.ts";
import { type Blueprint, DeviceGraph, type Scorer } from "../training/index.ts";

/** A trained model, as an explanation sees it. */
export interface Explained {
  readonly scorer: Scorer;
  readonly encoding: Encoding;
  readonly classCount: number;
  readonly favourable: number;
  readonly readsLinks: boolean;
  readonly readsGroups: boolean;
}

/** Rows as `encode` gives them. */
export interface EncodedRows {
  readonly count: number;
  readonly cells: Float32Array;
  readonly groups?: Int32Array;
}

export function explainedOf(
  scorer: Scorer,
  blueprint: Blueprint,
  favourable: number,
  { kind }: LinkRule,
): Explained {
  const { encoding, classCount, method, options } = blueprint;
  const readsGroups = method.needsGroupsToPredict?.(options) ?? false;
  return {
    scorer,
    encoding,
    classCount,
    favourable,
    readsGroups,
    readsLinks: scorer.readsLinks && kind !== "none",
  };
}

const SMALLEST_FLOAT32 = 2 ** -149;

/** The log-odds of the favourable class against the likeliest other one. */
export function logOddsOf(probabilities: Float32Array, { classCount, favourable }: Explained): Float32Array {
  const logs = probabilities.map((probability) => Math.log(Math.max(probability, SMALLEST_FLOAT32)));
  return marginsOf(logs, classCount, favourable);
}

/** Nobody in it has a link, so its nodes stay in the order of the rows. */
export function loneGraph({ encoding, readsGroups }: Explained, { count, cells, groups }: EncodedRows) {
  return new DeviceGraph({
    ids: new Array<string>(count).fill(""),
    links: { rowStart: new Int32Array(count + 1), neighbours: new Int32Array() },
    cells,
    encoding,
    groups: readsGroups ? (groups ?? new Int32Array(count).fill(UNKNOWN)) : undefined,
  });
}

export function logOddsAlone(model: Explained, rows: EncodedRows): Float32Array {
  const { scorer } = model;
  return logOddsOf(
    scorer.keep(() => scorer.probabilities(loneGraph(model, rows))),
    model,
  );
}
