// A backbone that was trained earlier, here or in PyG, ready for any graph that shares some of its columns.
import { z } from "zod";
import { Random, scope } from "../../autograd/index.ts";
import { encodedNames, encodingSchema, type Graph, scalingSchema } from "../../data/index.ts";
import { InputError } from "../../errors.ts";
import { Backbone, Parameters, type Weights } from "../../nn/index.ts";
import { parseOptions } from "../../options.ts";
import { checkOutputFile, hashBytes, readSafetensors, type TensorFile } from "../../storage/index.ts";
import {
  architectureFields,
  deviceFields,
  deviceOf,
  inputFields,
  uploadGraph,
} from "../../training/index.ts";
import type { Embeddings } from "../embeddings.ts";
import { descriptionOf, encodeSaved, isSavedByUs, naming, parseSaved, weightsOf } from "../saved-file.ts";
import { fromPyg, pygFields } from "./pyg-backbone.ts";
import { type BackboneState, transfer } from "./transfer.ts";

const descriptionSchema = z.object({
  settings: z.object({ ...architectureFields, scaling: scalingSchema }),
  encoding: encodingSchema.optional(),
  columns: z.array(z.string()).optional(),
  featureCount: z.int().min(1),
  notes: z.array(z.string()),
});

const embedSchema = z.strictObject({
  sensitiveAsFeature: inputFields.sensitiveAsFeature,
  ...deviceFields,
});

/** A backbone from `pretrain` or `loadBackbone`. Pass it to `train` as `pretrained`, or take its embeddings. */
export class PretrainedBackbone {
  /** Its file, for messages. */
  readonly name: string;
  readonly state: BackboneState;

  constructor(name: string, state: BackboneState) {
    this.name = name;
    this.state = state;
  }

  async save(path: string): Promise<void> {
    await (await checkOutputFile(path, "a backbone")).write(this.toBytes());
  }

  toBytes(): Uint8Array {
    const { weights, ...description } = this.state;
    return encodeSaved("backbone", descriptionSchema.parse(description), weights);
  }

  embed(source: Graph, given: z.input<typeof embedSchema> = {}): Embeddings {
    const options = parseOptions(embedSchema, given);
    const { settings } = this.state;
    return scope(() => {
      const { encoding, weights, notes } = transfer(this, source, options, 0);
      const graph = uploadGraph(source, encoding);
      const backbone = restore(weights, graph.features.width, settings);
      const values = backbone.forward(graph.features, graph.adjacency).toArray();
      return {
        ids: source.ids,
        width: backbone.width,
        values: graph.order.restore(values, backbone.width),
        notes,
      };
    }, deviceOf(options));
  }

  /** What a result records of it. */
  describe() {
    return { name: this.name, sha256: hashBytes(this.toBytes()) };
  }
}

function restore(weights: Weights, featureCount: number, settings: BackboneState["settings"]): Backbone {
  return new Backbone(Parameters.restored(new Random(0), weights).at("backbone"), featureCount, settings);
}

function decodeBackbone(file: TensorFile, source: string): BackboneState {
  const description = parseSaved(descriptionSchema, descriptionOf(file, "backbone", source), source);
  const { settings, encoding, featureCount } = description;
  const weights = weightsOf(file, source);
  const width = encoding ? encodedNames(encoding).length : featureCount;
  naming(source, () => scope(() => void restore(weights, width, settings)));
  return { ...description, weights };
}

export const notFromPyg = () =>
  new InputError(
    "A backbone's keys and columns are given only for a PyG file, beside its path. Leave them out.",
  );

export const loadBackboneSchema = z.strictObject(pygFields);

/** The options of `loadBackbone`, which describe a file from PyG. */
export type LoadBackboneOptions = z.input<typeof loadBackboneSchema>;

/** Reads a file that `pretrain` wrote, which says all about itself, or a PyG state dict, which the options describe. */
export async function loadBackbone(
  path: string,
  given: LoadBackboneOptions = {},
): Promise<PretrainedBackbone> {
  const options = parseOptions(loadBackboneSchema, given);
  const file = await readSafetensors(path);
  if (isSavedByUs(file) && (options.keys || options.columns)) throw notFromPyg();
  return new PretrainedBackbone(
    path,
    isSavedByUs(file) ? decodeBackbone(file, path) : fromPyg(file, path, options),
  );
}
