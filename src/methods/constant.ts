// The same scores for everyone: the class shares. It is perfectly fair and useless, which makes it a yardstick.
import { add, full, tensor, zeros } from "../autograd/index.ts";
import { architectureFields, defineMethod } from "../training/index.ts";

export const constant = defineMethod({
  name: "constant",
  defaults: { epochs: 1 },
  searchSpace: {},
  ignores: () => [...Object.keys(architectureFields), "learningRate", "weightDecay", "skip"],
  create({ parameters, classCount }) {
    const logShares = parameters.statistic("logShares", [classCount]);
    return {
      logits: (graph, rows) => add(zeros([rows?.count ?? graph.nodeCount, classCount]), logShares),
      trainer({ train }) {
        const counts = new Array<number>(classCount).fill(0.5);
        for (const label of train.labels) counts[label]++;
        logShares.assign(tensor(counts.map((count) => Math.log(count / train.labels.length))));
        return () => full([], 0);
      },
    };
  },
});
