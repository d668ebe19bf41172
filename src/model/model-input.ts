// What a model can be asked to score, and how that becomes the arrays that its network reads.
import { z } from "zod";
import {
  type Encoded,
  type Encoding,
  encode,
  type Graph,
  LEAST_DEVIATION,
  type Linking,
  type LoadGraphForOptions,
  type UnlinkedGraph,
} from "../data/index.ts";
import { InputError } from "../errors.ts";
import { watchFields } from "../io/index.ts";
import { deviceFields, profileField } from "../training/index.ts";
import { counted, quoted } from "../wording.ts";
import type { ModelState } from "./model-file.ts";
import { groupsByRule, matchGroups } from "./saved-groups.ts";

/** Files or rows, for the model to read by its own rules. */
export type TableSource = Omit<LoadGraphForOptions, keyof Linking>;

export const scoringSchema = z.strictObject({ ...deviceFields, ...watchFields });

export const predictSchema = scoringSchema.extend({
  certify: z.boolean().default(false).describe("also say whose decision is certified; for a graphpar model"),
  profile: profileField,
});

export function isGraph(source: Graph | TableSource): source is Graph {
  if (typeof source === "object" && source !== null) return "linkRule" in source;
  throw new InputError("A model scores a graph, or a table given as { nodes, edges }.");
}

/** No value of training is scaled to more than 1 / LEAST_DEVIATION. One far past that is often in another unit. */
const FAR = 2 / LEAST_DEVIATION;

export function farValueNotes({ values, names }: Encoded, { scaling }: Encoding): string[] {
  if (scaling === "none") return [];
  const counts = new Map<string, number>();
  for (let cell = 0; cell < values.length; cell++) {
    if (Math.abs(values[cell]) <= FAR) continue;
    const name = names[cell % names.length];
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts].map(
    ([name, rows]) =>
      `Column ${quoted(name)}: ${counted(rows, "row")} far outside the range of training. Check the unit.`,
  );
}

/** In the table's order. The notes count what the model did not know. */
export function inputOf(graph: UnlinkedGraph, { encoding, groupRule, groupNames }: ModelState) {
  const groups = groupRule && matchGroups(groupsByRule(graph, groupRule), groupNames);
  const encoded = encode(graph, encoding);
  const { values, names, notes } = encoded;
  return {
    ids: graph.ids,
    features: values,
    featureCount: names.length,
    groups: groups?.codes,
    notes: [...notes, ...farValueNotes(encoded, encoding), ...(groups?.notes ?? [])],
  };
}

export type ModelInput = ReturnType<typeof inputOf>;
