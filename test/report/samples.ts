import { auditScores } from "../../src/audit/scores.ts";
import { Draws } from "../../src/draws.ts";
import { decide, evaluate } from "../../src/metrics/index.ts";

/** Synthetic scores that lean towards later groups by `bias`. */
export function syntheticScores({
  rows = 2000,
  groupNames = ["under 25", "25 and over"],
  bias = 0.4,
  noise = 0.5,
  seed = 1,
} = {}) {
  const random = new Draws(seed);
  const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));
  const groups = Int32Array.from({ length: rows }, () =>
    Math.floor(Math.sqrt(random.uniform()) * groupNames.length),
  );
  const merits = Array.from(groups, () => 0.6 + 1.3 * random.normal());
  const scores = merits.map((merit, row) =>
    sigmoid(merit + noise * random.normal() + (bias * groups[row]) / (groupNames.length - 1)),
  );
  const probabilities = Float32Array.from(scores.flatMap((score) => [1 - score, score]));
  return {
    probabilities,
    predictions: decide(probabilities, 2, 0.5),
    labels: Int32Array.from(merits, (merit) => Number(random.uniform() < sigmoid(merit))),
    groups,
    classCount: 2,
    groupCount: groupNames.length,
    favourable: 1,
    classNames: ["defaulted", "repaid"],
    groupNames,
    threshold: 0.5,
  };
}

const measured = (options) => evaluate(syntheticScores(options));

/** One report of each kind, on synthetic scores. `named` may change every piece of users' text. */
export function sampleReports(named = (text) => text, groupNames = ["under 25", "25 and over"]) {
  const audit = auditScores({
    ...syntheticScores({ groupNames }),
    classNames: ["defaulted", "repaid"].map(named),
  });
  const methods = Object.entries({
    fprompt: [0.4, 0.5],
    adapter: [1, 0.3],
    fairgnn: [0.5, 0.6],
    nifty: [0.6, 0.6],
    mlp: [0.8, 1.2],
  }).map(([name, [bias, noise]]) => ({
    name: named(name),
    runs: [1, 2, 3].map((seed) => measured({ bias, noise, seed })),
  }));
  const record = {
    data: {
      name: named("Synthetic lending network"),
      summary: [named("Read 8,000 rows and 14 columns.")],
      warnings: [named('Column "postcode" gives away the group.')],
    },
    settings: {
      method: named("fprompt"),
      seed: 1,
      drop: ["a", "b"],
      [named("tuning")]: { epochs: 400, rate: 0.005 },
    },
    hashes: { data: "0123456789abcdef".repeat(4), [named("model")]: "fedcba9876543210".repeat(4) },
    notes: [named("The data is synthetic.")],
  };
  const curves = Array.from({ length: 12 }, (_, step) => ({
    epoch: 10 * step,
    loss: 0.4 + 1 / (step + 2),
    validation: measured({ bias: 1 / (step + 1), noise: 3 / (step + 1) }),
  }));
  const trials = Array.from({ length: 12 }, (_, trial) => ({
    settings: { penalty: trial / 10, mask: named("auto") },
    validation: measured({ bias: 1 - trial / 12, noise: trial / 10, seed: trial }),
  }));
  const frontier = Array.from({ length: 25 }, (_, step) => ({
    balancedAccuracy: 0.75 - step / 1000,
    share: 0.6,
    parity: 0.1 - step / 250,
    opportunity: 0.08 - step / 400,
    ratio: 0.8 + step / 125,
  }));
  const policy = {
    met: true,
    limits: { parity: 0.02 },
    threshold: 0.5,
    rows: 6000,
    reason: "It is the nearest to the unmitigated model.",
    frontier,
    chosen: 20,
    incumbent: { ...frontier[3], balancedAccuracy: 0.7 },
    stated: { approve: 0.6 },
    hasGroups: true,
    hasFrontier: true,
    noBetterThanConstant: false,
  };
  const shapeOf = (values) => values.map((value, place) => ({ value, effect: (place - 1) / 4 }));
  const explanation = {
    inputs: [
      { name: named("income"), importance: 0.9, reference: 20, shape: shapeOf([10, 20, 40, 90, 1e6, null]) },
      {
        name: named("job"),
        importance: 0.5,
        reference: named("clerk"),
        shape: shapeOf(["nurse", "clerk", "miner"].map(named)),
      },
      { name: "(links)", importance: 0.3 },
      {
        name: named("joined"),
        importance: 0.2,
        reference: 19_001,
        shape: shapeOf([19_000, 19_001, 19_100, 19_200]),
        dated: true,
      },
      { name: named("noise"), importance: 0.001, reference: 1, shape: shapeOf([0, 1]) },
    ],
    attributes: [
      {
        column: named("sex"),
        favoured: "1",
        other: "0",
        gap: 0.4,
        together: 0.8,
        inputs: [
          { name: named("income"), reveals: 0.55, gap: 0.5 },
          { name: "(links)", reveals: null, gap: -0.15 },
          { name: named("job"), reveals: 0.75, gap: 0.05 },
        ],
      },
    ],
  };
  return {
    audit: { kind: "audit", ...record, audit },
    training: {
      kind: "training",
      explanation,
      policy,
      ...record,
      audit,
      methods: methods.slice(0, 2),
      curves,
      selectedEpoch: 80,
      homophily: { before: 0.96, after: 0.91 },
      diagnostics: { [named("Group estimate, balanced accuracy")]: 0.7213, Bound: null },
    },
    comparison: { kind: "comparison", ...record, methods },
    search: {
      kind: "search",
      policy,
      ...record,
      rule: named("the best AUC with gaps under 5%"),
      trials,
      chosen: 8,
      methods: methods.slice(0, 2),
    },
  };
}
