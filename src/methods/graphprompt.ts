// GraphPrompt (Liu et al. 2023): a node takes the class whose prototype its prompted neighbourhood resembles.
import { z } from "zod";
import {
  Adam,
  full,
  matmul,
  multiply,
  replayable,
  type Selection,
  scope,
  type Tensor,
  tensor,
  unitLength,
} from "../autograd/index.ts";
import { normalise, spmm } from "../sparse/index.ts";
import { backboneOf, type DeviceGraph, defineMethod, taskLoss } from "../training/index.ts";

/** [rows, classes]: its transpose averages over each class's rows. */
function classAverages(labels: Int32Array, classCount: number): Tensor {
  const counts = new Int32Array(classCount);
  for (const label of labels) counts[label]++;
  const weights = new Float32Array(labels.length * classCount);
  labels.forEach((label, row) => {
    weights[row * classCount + label] = 1 / counts[label];
  });
  return tensor(weights, [labels.length, classCount]);
}

export const graphPrompt = defineMethod({
  name: "graphprompt",
  ignores: () => ["skip"],
  options: z.strictObject({
    temperature: z.number().positive().default(0.1).describe("what the cosines are divided by"),
  }),
  pretrained: true,
  searchSpace: { temperature: [0.02, 0.1, 0.5, 1], learningRate: [0.001, 0.005, 0.02, 0.1] },
  create(setup) {
    const { parameters, options, settings, cache, classCount } = setup;
    const backbone = backboneOf(setup, { frozen: true });
    const prompt = parameters.weight("prompt", [backbone.width], (_, shape) => full(shape, 1));
    // The prompt commutes with a mean, so readouts and prototypes are worked out once, without it.
    const prototypes = parameters.statistic("prototypes", [classCount, backbone.width]);
    const readout = ({ features, adjacency }: DeviceGraph, rows?: Selection) =>
      cache.memo([adjacency, rows], () =>
        spmm(normalise(adjacency, "mean").selectRows(rows), backbone.forward(features, adjacency)),
      );
    const prompted = (embeddings: Tensor) => unitLength(multiply(embeddings, prompt));
    const logits = (graph: DeviceGraph, rows?: Selection) => {
      const cosines = matmul(prompted(readout(graph, rows)), prompted(prototypes), { transposeB: true });
      return multiply(cosines, 1 / options.temperature);
    };
    return {
      logits,
      embed: (graph) => prompted(readout(graph)),
      trainer({ graph, train }) {
        scope(() => {
          const averages = classAverages(train.labels, classCount);
          prototypes.assign(matmul(averages, readout(graph, train.rows), { transposeA: true }));
        });
        const adam = new Adam([prompt], settings);
        return replayable((batch) =>
          adam.minimise(() => taskLoss(logits(batch.graph, batch.train.rows), batch)),
        );
      },
    };
  },
});
