// The threshold and the favourable outcome govern the penalty, selection, prediction and audit alike.
import { describe, expect, test } from "vitest";
import { audit } from "../../src/audit/audit.ts";
import { loadModel } from "../../src/model/model.ts";
import { trainingReport } from "../../src/study/train-output.ts";
import { lender, saved, trained } from "./support.ts";

const table = lender(800);
const THRESHOLD = 0.7;

/** Validating once, at the end, leaves selection no say: only the penalty can change the weights. */
async function scoresOf(gapPenalty, options, roles) {
  const fixed = { epochs: 20, validateEvery: 20, methodOptions: { table: false, gapPenalty } };
  return (await trained(table, { ...fixed, threshold: 0.5, ...options }, roles)).predictions.scores;
}

test.each([
  ["threshold", { threshold: THRESHOLD }, {}],
  ["favourable outcome", {}, { favourable: "no" }],
])("the %s reaches the weights through the penalty alone", async (_, options, roles) => {
  expect(await scoresOf(1, options, roles)).not.toEqual(await scoresOf(1));
  expect(await scoresOf(0, options, roles)).toEqual(await scoresOf(0));
});

describe.each(["yes", "no"])("at a threshold of 0.7, with %s favourable", async (favourable) => {
  const methodOptions = { table: false, gapPenalty: 0.5 };
  const options = {
    threshold: THRESHOLD,
    epochs: 30,
    validateEvery: 2,
    patience: 100,
    gapWeight: 2,
    methodOptions,
  };
  const result = await trained(table, options, { favourable });
  const { scores, decisions } = result.predictions;
  const data = table.nodes.map((row, i) => ({
    ...row,
    score: scores[i],
    split: ["train", "val", "test"][result.split[i]],
  }));
  const audited = (rows) =>
    audit({
      data,
      rows,
      score: "score",
      label: "repaid",
      sensitive: "group",
      favourable,
      threshold: THRESHOLD,
    });
  const GAPS = ["statisticalParity", "equalOpportunity", "positiveRate"];
  const gapsOf = (metrics) => GAPS.map((name) => expect.closeTo(metrics[name], 9));

  test("selection measures what an audit of the validation rows does", async () => {
    const [{ validation, bestEpoch }] = result.runs;
    expect(GAPS.map((name) => validation[name])).toEqual(gapsOf(await audited("val")));
    const merit = ({ auc, statisticalParity, equalOpportunity }) =>
      auc - 2 * (statisticalParity + equalOpportunity);
    const best = result.curve.reduce((one, next) =>
      merit(next.validation) > merit(one.validation) ? next : one,
    );
    expect(bestEpoch).toBe(best.epoch);
  });

  test("the result and its report measure what an audit of the test rows does", async () => {
    const expected = await audited("test");
    const reported = trainingReport(result).audit;
    for (const metrics of [result.test, reported])
      expect(GAPS.map((name) => metrics[name])).toEqual(gapsOf(expected));
    expect(reported).toMatchObject({
      threshold: THRESHOLD,
      favourable,
      fourFifthsRatio: expected.fourFifthsRatio,
    });
  });

  test("a saved model decides by it", async () => {
    expect(scores.some((score) => score >= 0.5 && score < THRESHOLD)).toBe(true);
    expect([...decisions]).toEqual([...scores].map((score) => Number(score >= THRESHOLD)));
    const loaded = await loadModel(await saved(result.model));
    expect((await loaded.predict(table)).decisions).toEqual(decisions);
    const context = await loaded.context(table);
    for (const row of table.nodes.slice(0, 30)) {
      const { score, prediction } = context.score({ ...row, id: "new" }, { links: [row.id] });
      expect(prediction).toBe(score >= THRESHOLD ? "yes" : "no");
    }
    loaded.dispose();
  });
});
