// A trained model: weights and rules on the host, with nothing about any one person.
import { z } from "zod";
import { scope } from "../autograd/index.ts";
import { type Encoding, type Graph, type LinkRule, relink } from "../data/index.ts";
import type { Weights } from "../nn/index.ts";
import { parseOptions } from "../options.ts";
import { type Blueprint, Scorer } from "../training/scorer.ts";
import { deviceFields, deviceOf } from "./execution.ts";
import { type Predictions, predictionsOf } from "./predictions.ts";
import { uploadGraph } from "./upload.ts";

export interface ModelState {
  readonly blueprint: Blueprint;
  readonly weights: Weights;
  readonly encoding: Encoding;
  readonly linkRule: LinkRule;
  readonly classes: { readonly names: readonly string[]; readonly favourable: number };
  readonly groupNames: readonly string[];
}

const predictSchema = z.strictObject(deviceFields);

export class Model {
  readonly state: ModelState;

  constructor(state: ModelState) {
    this.state = state;
  }

  async predict(source: Graph, options: z.input<typeof predictSchema> = {}): Promise<Predictions> {
    const { blueprint, weights, encoding, linkRule, classes, groupNames } = this.state;
    const device = deviceOf(parseOptions(predictSchema, options));
    const linked = await relink(source, linkRule);
    const needsGroups = blueprint.method.needsGroupsToPredict?.(blueprint.options);
    const scored = scope(() => {
      const { graph, notes } = uploadGraph(linked, encoding, needsGroups ? groupNames : undefined);
      const probabilities = Scorer.restored(blueprint, weights).probabilities(graph);
      return { probabilities: graph.order.restore(probabilities, blueprint.classCount), notes };
    }, device);
    device.trim();
    return predictionsOf(
      { ...scored, ids: source.ids, classes: classes.names },
      blueprint.settings.threshold,
    );
  }
}
