// How far apart the groups' embeddings lie, and FairGLite's bound on the gap in their mean scores.

import { mean } from "../../arrays.ts";
import type { Tensor } from "../../autograd/index.ts";
import { pairsOf } from "../../metrics/index.ts";
import type { Diagnostics, Examination } from "../../training/index.ts";

/** No class's probability changes faster than this with the length of a change in the logits: the paper's L/2. */
const STEEPEST = Math.SQRT2 / 4;

type Vector = readonly number[];

export interface Member {
  readonly embedding: Vector;
  readonly logits: Vector;
}

const centreOf = (vectors: readonly Vector[]) =>
  vectors[0].map((_, i) => mean(vectors.map((each) => each[i])));
const distance = (one: Vector, other: Vector) => Math.hypot(...one.map((value, i) => value - other[i]));

/**
 * `embeddingDisparity` is the distance between two groups' mean embeddings. `meanScoreGapBound` is the first line of the
 * appendix's Eq. 15: it bounds the gap in the favourable class's mean score. Each is the largest over pairs of groups.
 */
export function disparityOf(groups: readonly (readonly Member[])[], favourable: number): Diagnostics {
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
  if (pairs.length === 0) return {};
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

export function testDisparity(embedding: Tensor, examination: Examination): Diagnostics {
  const { logits, groups, groupCount, testNodes, favourable } = examination;
  const [embeddingOf, logitsOf] = [embedding, logits()].map((table) => {
    const values = table.toArray();
    return (node: number) => [...values.subarray(node * table.width, (node + 1) * table.width)];
  });
  const members = Array.from({ length: groupCount }, (): Member[] => []);
  for (const node of testNodes)
    members[groups[node]]?.push({ embedding: embeddingOf(node), logits: logitsOf(node) });
  return disparityOf(members, favourable);
}
