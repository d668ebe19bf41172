// A trained model's last hidden layer for the rows of a table, and embeddings as CSV.
import type { z } from "zod";
import { scope } from "../autograd/index.ts";
import type { Graph } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { parseOptions } from "../options.ts";
import { csvCell } from "../storage/index.ts";
import { DeviceGraph, deviceOf, Scorer } from "../training/index.ts";
import { quoted } from "../wording.ts";
import type { ModelState } from "./model-file.ts";
import { readInput, scoringSchema, type TableSource } from "./model-input.ts";

/** A vector for each row of a table. */
export interface Embeddings {
  readonly ids: readonly string[];
  readonly width: number;
  /** Rows × width, in the order of the table. */
  readonly values: Float32Array;
  /** What the user should know about the input, such as columns or categories that training never saw. */
  readonly notes: readonly string[];
}

/** The options of `model.embed`. */
export type EmbedOptions = z.input<typeof scoringSchema>;

export async function embedWith(
  state: ModelState,
  source: Graph | TableSource,
  given: EmbedOptions,
): Promise<Embeddings> {
  const options = parseOptions(scoringSchema, given);
  const { blueprint, weights } = state;
  const device = deviceOf(options);
  const { linked, input, checkRows } = await readInput(source, state, options);
  const embed = () => {
    const scorer = Scorer.restored(blueprint, weights);
    const { network } = scorer;
    if (!network.embed) {
      throw new InputError(
        `The method ${quoted(blueprint.method.name)} gives no embeddings: its network has no embed(graph). Train another, such as fprompt or gnn.`,
      );
    }
    checkRows(scorer);
    const graph = new DeviceGraph({ ...input, links: linked.links });
    const hidden = network.embed(graph);
    if (hidden.shape.length !== 2 || hidden.rows !== graph.nodeCount) {
      throw new TypeError(`embed must give [${graph.nodeCount}, width], not [${hidden.shape.join(", ")}].`);
    }
    return { width: hidden.width, values: graph.order.restore(hidden.toArray(), hidden.width) };
  };
  try {
    return finite({ ids: linked.ids, ...scope(embed, device), notes: input.notes });
  } finally {
    device.trim();
  }
}

function finite(embeddings: Embeddings): Embeddings {
  const { ids, width, values } = embeddings;
  const cell = values.findIndex((value) => !Number.isFinite(value));
  if (cell < 0) return embeddings;
  throw new InputError(
    `Row ${quoted(ids[Math.floor(cell / width)])} has no embedding: it or a neighbour holds a value far beyond those of training. Correct it.`,
  );
}

/** Rows are written in blocks, since the whole text may be longer than a string can be. */
const BLOCK_ROWS = 1024;

/** Nine digits read back as the very float32. */
const printed = (value: number) => (value === 0 ? "0" : value.toPrecision(9));

export function* embeddingsCsv({ ids, width, values }: Embeddings): Iterable<string> {
  yield `id,${Array.from({ length: width }, (_, unit) => `embedding_${unit}`).join(",")}\n`;
  for (let first = 0; first < ids.length; first += BLOCK_ROWS) {
    const lines = ids.slice(first, first + BLOCK_ROWS).map((id, offset) => {
      const start = (first + offset) * width;
      return `${csvCell(id)},${Array.from(values.subarray(start, start + width), printed).join(",")}\n`;
    });
    yield lines.join("");
  }
}
