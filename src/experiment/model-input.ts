// What a model can be asked to score, and how that becomes the arrays that its network reads.
import { z } from "zod";
import { encode, type Graph, type LoadGraphForOptions } from "../data/index.ts";
import { watchFields } from "../data/options.ts";
import type { UnlinkedGraph } from "../data/roles.ts";
import { InputError } from "../errors.ts";
import { deviceFields } from "./execution.ts";
import type { ModelState } from "./model-file.ts";
import { profileField } from "./profile.ts";
import { groupsByRule, matchGroups } from "./saved-groups.ts";

/** Files or rows, for the model to read by its own rules. */
export type TableSource = Omit<LoadGraphForOptions, "signal" | "onProgress">;

export const scoringSchema = z.strictObject({ ...deviceFields, ...watchFields });

export const predictSchema = scoringSchema.extend({ profile: profileField });

export function isGraph(source: Graph | TableSource): source is Graph {
  if (typeof source === "object" && source !== null) return "linkRule" in source;
  throw new InputError("A model scores a graph, or a table given as { nodes, edges }.");
}

/** In the table's order. The notes count what the model did not know. */
export function inputOf(graph: UnlinkedGraph, { encoding, groupRule, groupNames }: ModelState) {
  const groups = groupRule && matchGroups(groupsByRule(graph, groupRule), groupNames);
  const { values, names, notes } = encode(graph, encoding);
  return {
    ids: graph.ids,
    features: values,
    featureCount: names.length,
    groups: groups?.codes,
    notes: [...notes, ...(groups?.notes ?? [])],
  };
}

export type ModelInput = ReturnType<typeof inputOf>;
