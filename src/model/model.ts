// A trained model: weights and rules on the host, with nothing about any one person.
import { z } from "zod";
import { type Device, Scope } from "../autograd/index.ts";
import type { Graph } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { inTurns, pacer } from "../io/index.ts";
import { parseOptions } from "../options.ts";
import { checkOutputFile, readSafetensors } from "../storage/index.ts";
import {
  customMethod,
  DeviceGraph,
  deviceOf,
  type Method,
  owning,
  profiled,
  Scorer,
} from "../training/index.ts";
import { Context } from "./context/context.ts";
import { readKnownGraph } from "./context/known-graph.ts";
import { type Embeddings, type EmbedOptions, embedWith } from "./embeddings.ts";
import { decodeModel, encodeModel, type ModelState } from "./model-file.ts";
import { predictSchema, readInput, scoringSchema, type TableSource } from "./model-input.ts";
import { predictionsOf, type ScoredTable } from "./predictions.ts";
import { Reasoner } from "./reasons.ts";

/** The options of `model.predict`. */
export type PredictOptions = z.input<typeof predictSchema>;

/** A trained model, from `train` or `loadModel`. It holds weights and the rules for reading a table. */
export class Model {
  readonly state: ModelState;
  /** What owns the memory of its contexts, on each device. The model itself holds none there. */
  readonly #contexts = new Map<Device, Scope>();
  #bytes: Uint8Array | undefined;

  constructor(state: ModelState) {
    this.state = state;
  }

  /** Scores every row of a graph, or of a table that it reads by the rules of its training. */
  async predict(source: Graph | TableSource, given: PredictOptions = {}): Promise<ScoredTable> {
    const options = parseOptions(predictSchema, given);
    const { blueprint, weights, classes } = this.state;
    const device = deviceOf(options);
    const { linked, input, checkRows } = await readInput(source, this.state, options);
    const pause = pacer({ signal: options.signal });
    const score = async (owner: Scope) => {
      const graph = owner.run(() => new DeviceGraph({ ...input, links: linked.links }));
      const scorer = owner.run(() => Scorer.restored(blueprint, weights));
      checkRows(scorer);
      const certified = options.certify
        ? owner.keep(() => scorer.network.certify?.(graph, scorer.decider(blueprint.threshold)))
        : undefined;
      if (options.certify && !certified) {
        throw new InputError(
          `${blueprint.method.name} gives no certificate. Train graphpar, or leave out certify.`,
        );
      }
      return {
        probabilities: graph.order.restore(await inTurns(scorer.scoring(graph), pause), blueprint.classCount),
        ...(certified && { certified: graph.order.restore(certified) }),
      };
    };
    const { probabilities, ...certificate } = await profiled(options, () => owning(device, score)).finally(
      () => device.trim(),
    );
    const scored = {
      ids: linked.ids,
      classes: classes.names,
      probabilities,
      notes: input.notes,
      outOfRange: input.far,
    };
    const predictions = predictionsOf(scored, blueprint.threshold);
    const explain = (most: number) =>
      owning(device, (owner) => {
        const scorer = owner.run(() => Scorer.restored(blueprint, weights));
        return new Reasoner(scorer, this.state).explain({ ...input, probabilities }, most, options);
      }).finally(() => device.trim());
    return {
      ...predictions,
      ...certificate,
      ...(options.reasons && (await explain(options.reasons))),
      summary: linked.summary,
      computedOn: device.describe(),
    };
  }

  /** The model's last hidden layer for every row, read as `predict` reads it. */
  embed(source: Graph | TableSource, options: EmbedOptions = {}): Promise<Embeddings> {
    return embedWith(this.state, source, options);
  }

  /** Prepares a known graph, against which newcomers can then be scored. */
  async context(source: Graph | TableSource, given: z.input<typeof scoringSchema> = {}): Promise<Context> {
    const { signal, onProgress, acceptShift, ...choice } = parseOptions(scoringSchema, given);
    const device = deviceOf(choice);
    const known = await readKnownGraph(
      source,
      this.state,
      { signal, onProgress, threads: choice.threads },
      acceptShift,
    );
    signal?.throwIfAborted();
    if (!this.#contexts.has(device)) this.#contexts.set(device, new Scope(device));
    const owner = new Scope(device).moveTo(this.#contexts.get(device));
    try {
      return new Context(this.state, known, owner);
    } catch (error) {
      owner.dispose();
      throw error;
    }
  }

  /** The file is replaced whole or not at all. */
  async save(path: string): Promise<void> {
    await (await checkOutputFile(path, "a model")).write(this.toBytes());
  }

  toBytes(): Uint8Array {
    this.#bytes ??= encodeModel(this.state);
    return new Uint8Array(this.#bytes);
  }

  /** Disposes of its contexts. */
  dispose(): void {
    for (const [device, owner] of this.#contexts) {
      owner.dispose();
      device.trim();
    }
    this.#contexts.clear();
  }
}

const loadModelSchema = z.strictObject({ method: customMethod.optional() });

/** Reads a model that `model.save` or `fprompt train` wrote. A model of your own method needs that `method` again. */
export async function loadModel(path: string, given: { readonly method?: Method } = {}): Promise<Model> {
  const { method } = parseOptions(loadModelSchema, given);
  return new Model(decodeModel(await readSafetensors(path), path, method));
}
