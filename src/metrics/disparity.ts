// How far apart the groups' embeddings lie, and FairGLite's bound on the gap in their mean scores.
import { pairsOf } from "./pairs.ts";
import { mean } from "./utility.ts";

/** No class's probability changes faster than this with the length of a change in the logits: the paper's L/2. */
const STEEPEST = Math.SQRT2 / 4;

/** Each is the largest over pairs of groups. */
export interface Disparity {
  /** The distance between two groups' mean embeddings. */
  readonly embeddingDisparity: number;
  /** The first line of the appendix's Eq. 15. It bounds the gap in the favourable class's mean score, not the gap in decisions. */
  readonly meanScoreGapBound: number;
}

type Vector = readonly number[];

export interface Member {
  readonly embedding: Vector;
  readonly logits: Vector;
}

const centreOf = (vectors: readonly Vector[]) =>
  vectors[0].map((_, i) => mean(vectors.map((each) => each[i])));
const distance = (one: Vector, other: Vector) => Math.hypot(...one.map((value, i) => value - other[i]));

/** Undefined unless two groups have members. */
export function disparityOf(
  groups: readonly (readonly Member[])[],
  favourable: number,
): Disparity | undefined {
  const score = (logits: Vector) =>
    1 / logits.reduce((sum, logit) => sum + Math.exp(logit - logits[favourable]), 0);
  const summaries = groups
    .filter((members) => members.length > 0)
    .map((members) => {
      const centre = centreOf(members.map(({ logits }) => logits));
      return {
        embedding: centreOf(members.map(({ embedding }) => embedding)),
        centreScore: score(centre),
        spread: mean(members.map(({ logits }) => distance(logits, centre))),
      };
    });
  const pairs = pairsOf(summaries);
  if (pairs.length === 0) return undefined;
  return {
    embeddingDisparity: Math.max(...pairs.map(([one, other]) => distance(one.embedding, other.embedding))),
    meanScoreGapBound: Math.max(
      ...pairs.map(
        ([one, other]) =>
          Math.abs(one.centreScore - other.centreScore) + STEEPEST * (one.spread + other.spread),
      ),
    ),
  };
}
