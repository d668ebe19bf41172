// Trains on one generated graph for a few epochs, in a process of its own so that its peak memory is its own.
import { syntheticLarge } from "#lib/data/index";
import { train } from "#lib/study/train";
import type { Progress } from "#lib/training/execution";
import { timed } from "../support/timing.ts";

export interface LargeRun {
  readonly nodes: number;
  readonly edges: number;
  readonly trainMs: number;
  readonly pretrainStepMs: number;
  /** Of each candidate, with its share of a validation. */
  readonly tuningStepMs: readonly number[];
  readonly peakBytes: number;
  /** The peak so far, once the graph is made and after each stage. It shows where the memory goes. */
  readonly peaksAlongTheWay: readonly { after: string; bytes: number }[];
}

/** Pre-training first reports after ten epochs. Steps are timed from one report to the next. */
const EPOCHS = { pretrainEpochs: 12, epochs: 6, validateEvery: 3 };

const [nodes, edges, features, threads] = process.argv.slice(2).map(Number);
const graph = syntheticLarge({ nodes, edges, features });

const peakSoFar = () => 1024 * process.resourceUsage().maxRSS;
const peaksAlongTheWay = [{ after: "generating", bytes: peakSoFar() }];
const stepMs: number[] = [];
let last = { epoch: 0, at: 0 };
function onProgress({ stage, epoch, epochs }: Progress): void {
  const at = performance.now();
  if (epoch === epochs && stage !== "constant") {
    stepMs.push((at - last.at) / (epoch - last.epoch));
    peaksAlongTheWay.push({ after: stage, bytes: peakSoFar() });
  }
  last = { epoch, at };
}

const [trainMs] = await timed(() => train(graph, { ...EPOCHS, threads, onProgress }));
const [pretrainStepMs, ...tuningStepMs] = stepMs;
const result: LargeRun = {
  nodes,
  edges: graph.links.neighbours.length / 2,
  trainMs,
  pretrainStepMs,
  tuningStepMs,
  peakBytes: peakSoFar(),
  peaksAlongTheWay,
};
console.log(JSON.stringify(result));
