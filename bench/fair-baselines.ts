// Prints each fair baseline beside its twins on a named data set: the table of docs/methods.md.
import { parseArgs } from "node:util";
import { loadDataset } from "#lib/data/datasets";
import type { DatasetName } from "#lib/data/index";
import { compare } from "#lib/study/compare";
import { formatComparison } from "#lib/study/comparison-output";
import type { Variant } from "#lib/study/entrants";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { uncorrected: { type: "boolean" }, threads: { type: "string" } },
});

/** The options that turn a method's fairness parts off. */
const OFF = {
  graphpar: { epsilon: 0, lambda: 0, draws: 1 },
  fairgnn: { alpha: 0, beta: 0, estimatorSteps: 1 },
  nifty: { lambda: 0, flip: false },
  fairvgnn: { discriminatorSteps: 0, generatorSteps: 0, clamp: "none" },
};

// A fair method also picks its epoch by the gaps. The second twin shows what that does alone.
const variants = (Object.keys(OFF) as (keyof typeof OFF)[]).flatMap((method): Variant[] => [
  { method, label: `${method} twin`, methodOptions: OFF[method], gapWeight: 0 },
  { method, label: `${method} twin, fair epoch`, methodOptions: OFF[method] },
  { method },
]);

const comparison = await compare(await loadDataset((positionals[0] ?? "credit-small") as DatasetName), {
  methods: ["adapter", "threshold", ...variants],
  priorCorrection: !flags.uncorrected,
  threads: flags.threads ? Number(flags.threads) : undefined,
});
console.log(formatComparison(comparison, "markdown"));
