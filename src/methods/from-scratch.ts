// How a network with no pre-training learns from the labels without overfitting: dropout and decay.
import { z } from "zod";
import { Adam, type Random, replayable, type Selection, type Tensor } from "../autograd/index.ts";
import type { Linear, Signal } from "../nn/index.ts";
import { type DeviceGraph, type Network, type Setup, type Task, taskLoss } from "../training/index.ts";

const rate = z.number().min(0).lt(1);

const options = z.strictObject({
  dropout: rate.default(0.5).describe("share of hidden values that each training step zeroes"),
  inputDropout: z
    .union([rate, z.literal("auto")])
    .default("auto")
    .describe("the same for features; auto is 0 on a narrow table, and rises to 0.8 on a wide one"),
  ridge: z
    .number()
    .min(0)
    .default(1.5)
    .describe("divided by the number of training nodes, and added to the L2 decay"),
});

type Options = z.output<typeof options>;

/** The part of a method's definition that goes with `fromScratch`. */
export const SCRATCH_SETTINGS = {
  options,
  defaults: { learningRate: 0.01 },
  searchSpace: { dropout: [0.2, 0.5], ridge: [0.3, 1.5, 7.5], learningRate: [0.003, 0.01, 0.03] },
};

/** A wide table overfits without input dropout, while a narrow one has no columns to spare. */
const KEPT_COLUMNS = 64;
const HIGHEST_INPUT_RATE = 0.8;

const rateFor = (columns: number) => Math.min(HIGHEST_INPUT_RATE, Math.max(0, 1 - KEPT_COLUMNS / columns));

interface Dropout {
  input(features: Signal): Signal;
  hidden(values: Tensor): Tensor;
}

const NO_DROPOUT: Dropout = { input: (features) => features, hidden: (values) => values };

export function dropoutOf({ options, featureCount }: Setup<Options>, random: Random): Dropout {
  const inputRate = options.inputDropout === "auto" ? rateFor(featureCount) : options.inputDropout;
  return {
    input: (features) => (inputRate === 0 ? features : features.dropout(random, inputRate)),
    hidden: (values) => random.dropout(values, options.dropout),
  };
}

export function adamWithRidge({ parameters, options, settings }: Setup<Options>, { train }: Task): Adam {
  const weightDecay = settings.weightDecay + options.ridge / train.nodes.length;
  return new Adam(parameters.trainable(), { ...settings, weightDecay });
}

/** The network of a linear `head` on some `hidden` layers. */
export function fromScratch(
  setup: Setup<Options>,
  head: Linear,
  hidden: (graph: DeviceGraph, rows: Selection | undefined, dropout: Dropout) => Tensor,
): Network {
  const logits: typeof hidden = (...input) => head.forward(hidden(...input));
  return {
    embed: (graph) => hidden(graph, undefined, NO_DROPOUT),
    logits: (graph, rows) => logits(graph, rows, NO_DROPOUT),
    trainer(task) {
      const dropout = dropoutOf(setup, task.random);
      const adam = adamWithRidge(setup, task);
      return replayable((batch) =>
        adam.minimise(() => taskLoss(logits(batch.graph, batch.train.rows, dropout), batch)),
      );
    },
  };
}
