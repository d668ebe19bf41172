// `pretrain`: a backbone from a graph's features and links alone.
import { z } from "zod";
import { Scope } from "../autograd/index.ts";
import { checkGraph, earlierRows, fitEncoding, type Graph } from "../data/index.ts";
import { PretrainedBackbone } from "../model/index.ts";
import { parseOptions } from "../options.ts";
import { pretrainBackbone, pretrainingSchema } from "../pretrain/index.ts";
import {
  architectureFields,
  deviceOf,
  executionFields,
  inputFields,
  profiled,
  profileField,
  seedField,
  uploadGraph,
  watcherOf,
} from "../training/index.ts";
import { resolveRecipe, sharedFields } from "./recipe.ts";

export const pretrainSchema = z.strictObject({
  preset: sharedFields.preset,
  ...pretrainingSchema.shape,
  ...inputFields,
  seed: seedField.describe("seed of the weights"),
  ...executionFields,
  profile: profileField,
});

/** The options of `pretrain`. */
export type PretrainOptions = z.input<typeof pretrainSchema>;

/** Trains a backbone without labels or groups, to tune on this graph or another. */
export async function pretrain(source: Graph, given: PretrainOptions = {}): Promise<PretrainedBackbone> {
  checkGraph(source);
  const options = parseOptions(pretrainSchema, given);
  const { seed } = options;
  const { settings, pretraining } = resolveRecipe(given);
  const watcher = watcherOf(options, "pre-training");
  const earlier = earlierRows(source);
  const encoding = fitEncoding(earlier, settings);
  const owner = new Scope(deviceOf(options));
  try {
    const graph = owner.keep(() => uploadGraph(earlier, encoding));
    return new PretrainedBackbone(`the backbone of ${source.name}`, {
      settings: { ...z.object(architectureFields).parse(pretraining), scaling: settings.scaling },
      weights: await profiled(options, () => pretrainBackbone(graph, pretraining, seed, watcher)),
      featureCount: graph.features.width,
      encoding,
      notes: [],
    });
  } finally {
    owner.dispose();
    owner.device.trim();
  }
}
