// Every method at its defaults, and each fair baseline beside itself with its fairness parts off.

import type { Variant } from "#lib/study/entrants";
import type { Source } from "../sources.ts";
import { type Bench, panelsOf, resultTable, type Tables } from "../table.ts";

/** The options that turn a method's fairness parts off. */
const OFF = {
  graphpar: { epsilon: 0, lambda: 0, draws: 1 },
  fairgnn: { alpha: 0, beta: 0, estimatorSteps: 1 },
  nifty: { lambda: 0, flip: false },
  fairvgnn: { discriminatorSteps: 0, generatorSteps: 0, clamp: "none" },
};

/** A fair method also picks its epoch by the gaps. The second twin shows what that does alone. */
const WITH_TWINS = (Object.keys(OFF) as (keyof typeof OFF)[]).flatMap((method): Variant[] => [
  { method, label: `${method} twin`, methodOptions: OFF[method], gapWeight: 0 },
  { method, label: `${method} twin, fair epoch`, methodOptions: OFF[method] },
  { method },
]);

const everyMethod = async (bench: Bench, source: Source) => resultTable(await bench.compare(source, {}));

const twins = async (bench: Bench, source: Source) =>
  resultTable(await bench.compare(source, { methods: ["adapter", "threshold", ...WITH_TWINS] }));

export const tables: Tables = {
  methods: {
    title: "Every method at its defaults",
    panels: panelsOf(everyMethod, ["credit-small", "pokec-ba"]),
  },
  twins: {
    title: "The fair baselines, beside twins with no fairness parts",
    panels: panelsOf(twins, ["credit-small"]),
  },
};
