// A threshold per group (Hardt et al. 2016), on the scores of the `adapter` model.
import { z } from "zod";
import { UNKNOWN } from "../arrays.ts";
import { add, gather, indices, lookUp, matmul, tensor } from "../autograd/index.ts";
import { MIN_GROUP_SIZE } from "../metrics/index.ts";
import { decisionShift, defineMethod, type Task } from "../training/index.ts";
import { adapter } from "./adapter.ts";

const thresholdOptions = z.strictObject({
  equalise: z
    .enum(["parity", "opportunity"])
    .default("parity")
    .describe("the rate of favourable decisions to equalise: among everyone, or among those who earn one"),
});

/** The common rate is chosen to within one part in this many. */
const RATE_STEPS = 500;

/** Interpolated, so that a threshold falls between two people. */
function quantile(sorted: Float32Array, share: number): number {
  const place = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}

/**
 * Of the thresholds that give every group the same rate, those that approve the stated share, or else those whose
 * decisions the model expects to be right most often. A margin is a logit that is 0 at the shared threshold, which a group with few rows keeps.
 */
function groupThresholds(margins: Float32Array, task: Task, isCounted: (row: number) => boolean): number[] {
  const { validation, groupCount, threshold, point, favourable } = task;
  const share = "share" in point ? Math.abs(1 - favourable - point.share) : undefined;
  const counted = Array.from({ length: groupCount }, (_, group) =>
    margins.filter((_, row) => validation.groups[row] === group && isCounted(row)).sort(),
  );
  const oddsAgainst = (1 - threshold) / threshold;
  const gains = margins.map((margin) => 1 / (1 + oddsAgainst * Math.exp(-margin)) - threshold);

  let best = { cuts: counted.map(() => 0), gain: -Infinity };
  for (let step = 0; step <= RATE_STEPS; step++) {
    const cuts = counted.map((own) => (own.length < MIN_GROUP_SIZE ? 0 : quantile(own, step / RATE_STEPS)));
    let [gain, positives, counts] = [0, 0, 0];
    for (let row = 0; row < margins.length; row++) {
      const group = validation.groups[row];
      if (group === UNKNOWN) continue;
      const isPositive = +(margins[row] >= cuts[group]);
      [gain, positives, counts] = [gain + isPositive * gains[row], positives + isPositive, counts + 1];
    }
    const merit = share === undefined ? gain : -Math.abs(positives / counts - share);
    if (merit > best.gain) best = { cuts, gain: merit };
  }
  return best.cuts;
}

export const threshold = defineMethod({
  name: "threshold",
  options: thresholdOptions,
  // The epoch is chosen as the adapter's is, since the gaps are closed afterwards.
  defaults: { gapWeight: 0 },
  pretrained: true,
  fair: true,
  needsStatedGroups: () => true,
  onlyTwo: ["classes"],
  needsGroupsToPredict: () => true,
  create(setup) {
    const { parameters, options, cache, groupCount } = setup;
    const base = adapter.create(setup);
    // To raise a group's threshold is to lower its logit, and so one threshold still decides for all.
    const offsets = parameters.statistic("groupOffsets", [groupCount, 2]);
    return {
      logits(graph, rows) {
        const groups = cache.memo([graph, "groups"], () => indices(graph.groups ?? []));
        return add(base.logits(graph, rows), gather(lookUp(offsets, groups), rows));
      },
      trainer: (task) => base.trainer(task),
      embed: base.embed,
      calibrate(task) {
        const { graph, validation, favourable } = task;
        const logits = add(base.logits(graph, validation.rows), tensor(decisionShift(task)));
        const margins = matmul(logits, tensor([-1, 1], [2, 1])).toArray();
        const isCounted = (row: number) =>
          options.equalise === "parity" || validation.labels[row] === favourable;
        const cuts = groupThresholds(margins, task, isCounted);
        offsets.assign(
          tensor(
            cuts.flatMap((cut) => [0, -cut]),
            offsets.shape,
          ),
        );
      },
    };
  },
});
