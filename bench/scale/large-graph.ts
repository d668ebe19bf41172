// One whole run on a generated graph, in a process of its own so that its peak memory is its own.
import { syntheticLarge } from "#lib/data/index";
import { type TrainOptions, train } from "#lib/study/train";
import { timed } from "../support/timing.ts";

export interface LargeRun {
  readonly nodes: number;
  readonly edges: number;
  readonly trainMs: number;
  /** Of all threads. On a busy machine it says more than the time on the clock. */
  readonly cpuMs: number;
  readonly peakBytes: number;
  readonly auc: number | null;
  /** At each stage's first report. They show where the time and the memory go. */
  readonly stages: readonly { stage: string; cpuMs: number; peakBytes: number }[];
}

const [nodes, edges, features] = process.argv.slice(2, 5).map(Number);
const options: TrainOptions = JSON.parse(process.argv[5] ?? "{}");
const graph = syntheticLarge({ nodes, edges, features });

const atStart = process.cpuUsage();
function soFar() {
  const { user, system } = process.cpuUsage(atStart);
  return { cpuMs: (user + system) / 1000, peakBytes: 1024 * process.resourceUsage().maxRSS };
}
const stages = [{ stage: "generated", ...soFar() }];
function onProgress({ stage }: { readonly stage: string }): void {
  if (stage !== stages.at(-1)?.stage) stages.push({ stage, ...soFar() });
}

const [trainMs, { test }] = await timed(() => train(graph, { ...options, onProgress }));
const result: LargeRun = {
  nodes,
  edges: graph.links.neighbours.length / 2,
  trainMs,
  ...soFar(),
  auc: test.auc,
  stages,
};
console.log(JSON.stringify(result));
