// Both steps on a GCN: step.ts beside the variants of peer.py.
import { runScript } from "../support/processes.ts";
import { fastest, STEP_NAMES, STEPS, type StepName, timePeer } from "../support/pyg.ts";
import { figure, progress, type Section, times } from "../support/results.ts";
import { geometricMean, median } from "../support/timing.ts";

interface Effort {
  readonly threads: number;
  /** Stock steps are slow, and so get fewer repeats than tuned ones. */
  readonly stockSteps: number;
  readonly tunedSteps: number;
  /** How often our steps and the tuned ones are timed, each in a new process. */
  readonly rounds: number;
}

function timeWorkload(workload: string, variants: readonly string[], effort: Effort) {
  const { threads, stockSteps, tunedSteps, rounds } = effort;
  const stockVariants = variants.filter((variant) => variant !== "tuned");
  progress(`GCN on ${workload}`);
  // In turns, so that a change in the machine's load falls on both.
  const turns = Array.from({ length: rounds }, () => ({
    ours: runScript<Record<StepName, number>>("step.ts", [workload, "--threads", threads]),
    tuned: variants.includes("tuned") ? timePeer(workload, ["tuned"], tunedSteps, threads) : undefined,
  }));
  const stock = stockVariants.length > 0 ? timePeer(workload, stockVariants, stockSteps, threads) : undefined;
  return STEP_NAMES.map((step) => {
    const ms = median(turns.map(({ ours }) => ours[step]));
    const tunedTimes = turns.flatMap(({ tuned }) => tuned?.[step].tuned ?? []);
    const tuned = tunedTimes.length > 0 ? median(tunedTimes) : undefined;
    const peerMs: Record<string, number | undefined> = { ...stock?.[step], tuned };
    return {
      workload,
      step,
      ms,
      peerMs,
      overStock: stock && fastest(stock[step]) / ms,
      overTuned: tuned && tuned / ms,
    };
  });
}

export function compareGcn(workloads: readonly string[], variants: readonly string[], effort: Effort) {
  const steps = workloads.flatMap((workload) => timeWorkload(workload, variants, effort));
  const [overStock, overTuned] = (["overStock", "overTuned"] as const).map((ratio) => {
    const ratios = steps.flatMap((step) => step[ratio] ?? []);
    return ratios.length > 0 ? geometricMean(ratios) : undefined;
  });

  const rows = steps.map((row) => [
    `${STEPS[row.step]} on ${row.workload}`,
    ...[row.ms, ...variants.map((variant) => row.peerMs[variant])].map((time) => figure(time)),
    times(row.overStock),
    times(row.overTuned),
  ]);
  const means = ["Geometric mean", "", ...variants.map(() => ""), times(overStock), times(overTuned)];
  const section: Section = {
    title: "GCN steps beside PyTorch Geometric (median ms)",
    header: ["Step", "fprompt", ...variants, "Over the best stock variant", "Over tuned"],
    rows: [...rows, means],
    notes: [
      "A step is forward, backward and Adam, full batch. Tuned is PyTorch rewritten by hand for this one model. " +
        "The features of pokec-n repeat those of a sample of its rows.",
    ],
  };
  return { section, figures: { steps, geometricMeans: { overStock, overTuned } } };
}
