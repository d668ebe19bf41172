// What a model can be asked to score, and how that becomes the arrays that its network reads.
import { z } from "zod";
import {
  checkNoShift,
  firstEmptyRow,
  type Graph,
  type Linking,
  type LoadGraphForOptions,
  loadGraphFor,
  relink,
  steppedEncoder,
  type UnlinkedGraph,
} from "../data/index.ts";
import { InputError } from "../errors.ts";
import { reasonsField } from "../explain/index.ts";
import { atOnce, inTurns, pacer, watchFields } from "../io/index.ts";
import { checkRoomFor, deviceFields, profileField, type Scorer } from "../training/index.ts";
import { quoted } from "../wording.ts";
import type { ModelState } from "./model-file.ts";
import { groupsByRule, matchGroups } from "./saved-groups.ts";

/** Files or rows, for the model to read by its own rules. */
export type TableSource = Omit<LoadGraphForOptions, keyof Linking>;

export const acceptShiftField = z
  .boolean()
  .default(false)
  .describe("score a batch even if nearly all of a column lies where training had almost nothing");

export const scoringSchema = z.strictObject({
  ...deviceFields,
  acceptShift: acceptShiftField,
  ...watchFields,
});

export const predictSchema = scoringSchema.extend({
  reasons: reasonsField,
  certify: z.boolean().default(false).describe("also say whose decision is certified; for a graphpar model"),
  profile: profileField,
});

export function isGraph(source: Graph | TableSource): source is Graph {
  if (typeof source === "object" && source !== null) return "linkRule" in source;
  throw new InputError("A model scores a graph, or a table given as { nodes, edges }.");
}

/** In the table's order. The notes count what the model did not know. */
export const inputOf = (graph: UnlinkedGraph, state: ModelState) => atOnce(inputSteps(graph, state));

/** `inputOf`, in steps. */
export function* inputSteps(graph: UnlinkedGraph, { encoding, groupRule, groupNames }: ModelState) {
  const groups = groupRule && matchGroups(groupsByRule(graph, groupRule), groupNames);
  const { cells, notes, far } = yield* steppedEncoder(encoding)(graph);
  return {
    ids: graph.ids,
    cells,
    encoding,
    far,
    groups: groups?.codes,
    notes: [...notes, ...(groups?.notes ?? [])],
  };
}

export type ModelInput = ReturnType<typeof inputOf>;

/** `nameOf` says what to call a row. Links count as something to read. */
export function checkNoEmptyRow(
  { cells, encoding }: Pick<ModelInput, "cells" | "encoding">,
  nameOf: (row: number) => string,
  isLinked: (row: number) => boolean,
): void {
  const row = firstEmptyRow(cells, encoding, isLinked);
  if (row < 0) return;
  throw new InputError(
    `${nameOf(row)} has no feature that the model can use: each is blank, or unlike all that training saw. Fill it in, or leave the row out.`,
  );
}

export const rowNameIn =
  ({ name, ids }: UnlinkedGraph) =>
  (row: number) =>
    `${name}: the row with the id ${quoted(ids[row])}`;

/** Reads and links a source by a model's rules. `checkRows` refuses a row in which the scorer has nothing to read. */
export async function readInput(
  source: Graph | TableSource,
  state: ModelState,
  { signal, onProgress, threads, acceptShift }: z.output<typeof scoringSchema>,
) {
  const linking = { signal, onProgress, threads };
  const linked = await (isGraph(source)
    ? relink(source, state.linkRule, linking)
    : loadGraphFor(state, { ...source, ...linking }));
  signal?.throwIfAborted();

  checkRoomFor(linked, state.encoding);
  if (!acceptShift) checkNoShift(linked, state.encoding);
  const input = await inTurns(inputSteps(linked, state), pacer({ signal }));
  const { rowStart } = linked.links;
  const checkRows = ({ readsLinks }: Scorer) =>
    checkNoEmptyRow(input, rowNameIn(linked), (row) => readsLinks && rowStart[row + 1] > rowStart[row]);
  return { linked, input, checkRows };
}
