// What a model remembers of the people it was trained among, for reasons and for drift. None of it is anyone's row.
import { z } from "zod";
import { binsSchema, fitBins } from "../data/index.ts";
import type { Population } from "./population.ts";
import { fitReference, referenceSchema } from "./reference.ts";

export const baselineSchema = z.strictObject({
  reference: referenceSchema,
  /** Of the probability of the favourable class. */
  scores: binsSchema,
  /** The share that got the favourable decision. */
  approved: z.number().min(0).max(1),
});

export type Baseline = z.infer<typeof baselineSchema>;

/** `nodes` are those outside the test rows. */
export function fitBaseline(population: Population, nodes: Int32Array): Baseline {
  const { probabilities, approved, model } = population;
  const scores = new Float32Array(nodes.length);
  let approvals = 0;
  for (let row = 0; row < nodes.length; row++) {
    scores[row] = probabilities[nodes[row] * model.classCount + model.favourable];
    approvals += approved[nodes[row]];
  }
  return {
    reference: fitReference(population, nodes),
    scores: fitBins(scores),
    approved: approvals / nodes.length,
  };
}
