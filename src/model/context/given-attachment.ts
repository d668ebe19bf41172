// Attaches newcomers by the edges that the user lists.
import { z } from "zod";
import { UNKNOWN } from "../../arrays.ts";
import type { Graph } from "../../data/index.ts";
import { InputError } from "../../errors.ts";
import { EdgeList, type EdgeOptions, type Edges, type IdIndex, isWeight, readEdges } from "../../io/index.ts";
import type { Links } from "../../sparse/index.ts";
import { counted, quoted } from "../../wording.ts";
import type { Attachment } from "./neighbourhood.ts";

export const idSchema = z.union([z.string(), z.number(), z.bigint()]);

/** Ids of known rows, each alone or with a weight. */
export const linksSchema = z
  .array(
    z.union([
      idSchema,
      z.tuple([idSchema, z.number().refine(isWeight, "expected a weight from 0 up")]).readonly(),
    ]),
  )
  .readonly();

type Rows = Pick<Graph, "name" | "nodeCount" | "ids" | "schema">;

export function attachmentOf(given: z.output<typeof linksSchema>, index: IdIndex, known: Rows): Attachment {
  const links = new Map<number, number>();
  for (const link of given) {
    const [id, weight] = typeof link === "object" ? link : [link, 1];
    const row = index.rowOf(id);
    if (row === UNKNOWN) {
      throw new InputError(`The link to ${quoted(String(id))} leads to no row of ${known.name}. Remove it.`);
    }
    links.set(row, Math.max(weight, links.get(row) ?? 0));
  }
  return { links };
}

/** Calls `visit` once for each link, the lower row first. */
function forEachLink(
  { rowStart, neighbours, weights }: Links,
  visit: (low: number, high: number, weight: number) => void,
) {
  for (let row = 0; row + 1 < rowStart.length; row++) {
    for (let link = rowStart[row]; link < rowStart[row + 1]; link++) {
      if (neighbours[link] > row) visit(row, neighbours[link], weights ? weights[link] : 1);
    }
  }
}

/**
 * Sorts an edge list over both tables: links among known rows join the known graph, and those between two
 * newcomers are left out. Newcomers without ids are numbered after the known rows.
 */
export async function readAttachments(
  edges: string | Edges,
  known: Rows & Pick<Graph, "links">,
  newcomers: Rows,
  options: EdgeOptions,
) {
  const first = known.nodeCount;
  const idColumn = newcomers.schema.id;
  const ids = known.ids.concat(
    idColumn === undefined ? newcomers.ids.map((_, row) => String(first + row)) : newcomers.ids,
  );
  const read = await readEdges(
    edges,
    { name: `${known.name} and ${newcomers.name}`, ids, idColumn },
    options,
  );

  const attachments = newcomers.ids.map(() => ({ links: new Map<number, number>() }));
  const amongKnown = new EdgeList();
  let [knownCount, betweenCount] = [0, 0];
  forEachLink(read.links, (low, high, weight) => {
    if (low >= first) betweenCount++;
    else if (high >= first) attachments[high - first].links.set(low, weight);
    else {
      amongKnown.add(low, high, weight);
      knownCount++;
    }
  });
  if (knownCount > 0) forEachLink(known.links, (low, high, weight) => amongKnown.add(low, high, weight));

  const lone = attachments.filter(({ links }) => links.size === 0).length;
  if (idColumn === undefined && knownCount > 0 && lone === attachments.length) {
    throw new InputError(
      `No edge joins a row of ${newcomers.name} to ${known.name}. Without ids, its rows count on from ${first}.`,
    );
  }
  const notes = [
    knownCount > 0 && `Added ${counted(knownCount, "link")} among the rows of ${known.name} to the context.`,
    betweenCount > 0 &&
      `Left out ${counted(betweenCount, "link")} between newcomers, since each is scored alone.`,
    lone > 0 && `${counted(lone, "newcomer")} with no link to a known row.`,
  ].filter((note) => note !== false);
  return {
    attachments,
    links: knownCount > 0 ? amongKnown.finish(first).links : known.links,
    notes,
    summary: read.summary,
  };
}
