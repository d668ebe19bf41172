// The parts of bench:scale. All their work is in child processes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { TrainOptions } from "#lib/study/train";
import { COMMAND, lastLineOf, run, runScript } from "../support/processes.ts";
import { STEP_NAMES, STEPS, type StepName, timePeer, whyNoPyg } from "../support/pyg.ts";
import { count, figure, type Section, times } from "../support/results.ts";
import { median, timed } from "../support/timing.ts";
import type { LargeRun } from "./large-graph.ts";

export interface Flags {
  readonly threads: number;
  readonly variants: readonly string[];
  readonly quick?: boolean;
}

export type Part = (flags: Flags) => Promise<{ section: Section; figures: unknown }>;

export const WITH_PEAK = ["--import", join(import.meta.dirname, "print-peak.mjs")];

const STOCK_STEPS = 15;
const POKEC = { nodes: 1_600_000, edges: 30_000_000, features: 64 };

const megabytes = (bytes: number) => figure(bytes / 1e6, " MB");
const seconds = (ms: number) => figure(ms / 1000, " s");

export const start: Part = async ({ quick }) => {
  const [bare, help]: number[][] = [[], []];
  // In turns, so that a change in the machine's load falls on both.
  for (let turn = 0; turn < (quick ? 3 : 21); turn++) {
    bare.push((await timed(() => run(process.execPath, ["-e", "0"])))[0]);
    help.push((await timed(() => run(process.execPath, [COMMAND, "--help"])))[0]);
  }
  const [nodeMs, helpMs] = [bare, help].map(median);
  const section = {
    title: "Starting the command (median ms)",
    header: ["Command", "Time", "node -e 0", "Ratio"],
    rows: [["fprompt --help", figure(helpMs), figure(nodeMs), times(helpMs / nodeMs)]],
    notes: [],
  };
  return { section, figures: { helpMs, nodeMs } };
};

export const wholeRun: Part = async ({ threads, variants, quick }) => {
  const dataset = quick ? "credit-small" : "credit";
  const words = [...WITH_PEAK, COMMAND, "train", "--dataset", dataset, "--threads", threads];
  const runs = [];
  while (runs.length < (quick ? 1 : 3)) runs.push(await timed(() => run(process.execPath, words)));
  const ms = median(runs.map(([time]) => time));
  const peakBytes = Math.max(...runs.map(([, output]) => lastLineOf<number>(output)));

  const obstacle = whyNoPyg();
  const stockStepMs = obstacle ? {} : timePeer(dataset, variants, quick ? 1 : 3, threads).infomax;
  const section = {
    title: `A whole default run on ${dataset}, from process start to metrics`,
    header: ["Work", "Time", "Against our run", "Peak memory"],
    rows: [
      ["fprompt train", seconds(ms), times(1), megabytes(peakBytes)],
      ...Object.entries(stockStepMs).map(([variant, stepMs]) => [
        `${STOCK_STEPS} Infomax steps of stock PyG, ${variant}`,
        seconds(STOCK_STEPS * stepMs),
        times((STOCK_STEPS * stepMs) / ms),
        figure(undefined),
      ]),
    ],
    notes: [
      obstacle ? `PyG is missing: ${obstacle}.` : `PyG's time is ${STOCK_STEPS} times its median step.`,
    ],
  };
  return { section, figures: { dataset, ms, peakBytes, stockStepMs } };
};

/** The other process spins on one core. It stops by itself if this one dies. */
export async function besideBusyProcess<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  const busy = spawn(process.execPath, ["-e", `while (process.ppid === ${process.pid});`], {
    stdio: "ignore",
  });
  await once(busy, "spawn");
  try {
    return await work();
  } finally {
    busy.kill();
    await once(busy, "exit");
  }
}

export const twoThreads: Part = async ({ quick }) => {
  const workload = quick ? "credit-small" : "pokec-n";
  const timeBoth = () =>
    [1, 2].map((threads) => runScript<Record<StepName, number>>("step.ts", [workload, "--threads", threads]));
  const figures = { alone: timeBoth(), "beside a busy process": await besideBusyProcess(timeBoth) };
  const section = {
    title: `Two threads against one, on ${workload} (median ms)`,
    header: ["Step", "One thread", "Two threads", "Speed-up"],
    rows: Object.entries(figures).flatMap(([company, [one, two]]) =>
      STEP_NAMES.map((step) => [
        `${STEPS[step]}, ${company}`,
        figure(one[step]),
        figure(two[step]),
        times(one[step] / two[step]),
      ]),
    ),
    notes: [],
  };
  return { section, figures };
};

/** Runs of `train` on a graph with the sizes of Pokec divided by `shrink`. */
function runsOnSynthetic(title: string, shrink: number, threads: number, runs: Record<string, TrainOptions>) {
  const sizes = [POKEC.nodes / shrink, POKEC.edges / shrink, POKEC.features];
  const figures = Object.entries(runs).map(([name, options]) => ({
    name,
    ...runScript<LargeRun>("scale/large-graph.ts", [...sizes, JSON.stringify({ ...options, threads })]),
  }));
  const [{ nodes, edges }] = figures;
  const section = {
    title: `${title}: a synthetic graph of ${count(nodes)} nodes, ${count(edges)} edges and ${POKEC.features} features`,
    header: ["Run", "Time", "CPU time", "Peak memory", "Test AUC, %"],
    rows: figures.map(({ name, trainMs, cpuMs, peakBytes, auc }) => [
      name,
      seconds(trainMs),
      seconds(cpuMs),
      megabytes(peakBytes),
      auc === null ? figure(undefined) : (100 * auc).toFixed(2),
    ]),
    notes: ["The memory includes the generated graph. The times do not include generating it."],
  };
  return { section, figures };
}

const WITH_GRAPH_BRANCH = { methodOptions: { links: "graph" } };
const FPROMPT_ALONE = { methodOptions: { table: false } };

export const largeGraph: Part = async ({ threads, quick }) =>
  runsOnSynthetic("Whole runs", quick ? 100 : 1, threads, {
    Default: {},
    "With the graph branch": WITH_GRAPH_BRANCH,
  });

export const sampling: Part = async ({ threads, quick }) =>
  runsOnSynthetic("What sampling costs", quick ? 200 : 10, threads, {
    "With the graph branch, whole": { ...WITH_GRAPH_BRANCH, sampling: "off" },
    "With the graph branch, sampled": { ...WITH_GRAPH_BRANCH, sampling: "on" },
    "FPrompt alone, whole": { ...FPROMPT_ALONE, sampling: "off" },
    "FPrompt alone, sampled": { ...FPROMPT_ALONE, sampling: "on" },
  });
