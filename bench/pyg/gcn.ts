// Both steps on a GCN: step.ts beside the variants of peer.py.
import { runScript } from "../support/processes.ts";
import { fastest, STEP_NAMES, STEPS, type StepName, timePeer } from "../support/pyg.ts";
import { figure, progress, type Section, times } from "../support/results.ts";
import { geometricMean } from "../support/timing.ts";

interface Effort {
  readonly threads: number;
  /** Stock steps are slow, and so get fewer repeats than tuned ones. */
  readonly stockSteps: number;
  readonly tunedSteps: number;
}

function timeWorkload(workload: string, variants: readonly string[], effort: Effort) {
  const { threads, stockSteps, tunedSteps } = effort;
  const stockVariants = variants.filter((variant) => variant !== "tuned");
  progress(`GCN on ${workload}`);
  const ours = runScript<Record<StepName, number>>("step.ts", [workload, "--threads", threads]);
  const tuned = variants.includes("tuned") ? timePeer(workload, ["tuned"], tunedSteps, threads) : undefined;
  const stock = stockVariants.length > 0 ? timePeer(workload, stockVariants, stockSteps, threads) : undefined;
  return STEP_NAMES.map((step) => ({
    workload,
    step,
    ms: ours[step],
    peerMs: { ...stock?.[step], ...tuned?.[step] },
    overStock: stock && fastest(stock[step]) / ours[step],
    overTuned: tuned && fastest(tuned[step]) / ours[step],
  }));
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
