// npm run bench: our kernels and whole steps, beside tfjs, plain JavaScript and the machine's ceilings.
import { program } from "commander";
import { openDevice, Scope } from "#lib/autograd/index";
import { percent } from "#lib/wording";
import { filterOf, quickFlag, threadsFlag } from "../support/flags.ts";
import { figure, progress, publish, type Section, times } from "../support/results.ts";
import { medianMs } from "../support/timing.ts";
import { type Case, cases } from "./cases.ts";
import { ceilings } from "./ceiling.ts";
import { installTfjs, PLAIN, timePeers } from "./peers.ts";
import { digest } from "./problem.ts";

const flags = program
  .argument("[filter...]", "patterns for the rows to time, such as gemm or step")
  .option("--peers <patterns...>", "the peers to time, such as wasm or node", [])
  .addOption(threadsFlag(1))
  .addOption(quickFlag())
  .parse()
  .opts<{ peers: string[]; threads: number; quick?: boolean }>();
const { threads, quick } = flags;
const budgetMs = quick ? 20 : 400;

async function timeOurs({ name, open, checkedCalls, tolerance }: Case) {
  const owner = new Scope(openDevice({ device: "cpu", threads }));
  const { kind, inputs, ours, cost } = owner.run(open);
  const check = () => owner.keep(() => digest(inputs, ours().toArray()));
  const expected = Array.from({ length: checkedCalls }, check);
  const ms = await medianMs(() => owner.keep(() => void ours()), 5, budgetMs);
  owner.dispose();
  return { problem: { name, kind, inputs, expected, tolerance }, ms, cost };
}

const chosen = cases(quick ? 10 : 1, threads).filter(({ name }) => filterOf(program.args)(name));
if (chosen.length === 0) program.error("No row matches the filter.");
installTfjs();

progress("fprompt");
const ours: Awaited<ReturnType<typeof timeOurs>>[] = [];
for (const each of chosen) ours.push(await timeOurs(each));

progress("The machine's ceilings");
const costs = ours.flatMap(({ cost }) => cost ?? []);
const limits = ceilings(costs, threads);

const problems = ours.map(({ problem }) => problem);
const peers = Object.entries(timePeers({ problems, budgetMs }, threads, filterOf(flags.peers)));

const figures = ours.map(({ problem: { name }, ms, cost }) => {
  const peerMs = Object.fromEntries(peers.map(([peer, result]) => [peer, result.times[name]]));
  const tfjsMs = Object.entries(peerMs).flatMap(([peer, time]) => (peer !== PLAIN && time ? time : []));
  return {
    name,
    ms,
    peerMs,
    overTfjs: tfjsMs.length > 0 ? Math.min(...tfjsMs) / ms : undefined,
    overPlain: peerMs[PLAIN] && peerMs[PLAIN] / ms,
    ceiling: cost && limits[costs.indexOf(cost)],
  };
});

const sideBySide: Section = {
  title: "Beside tfjs and plain JavaScript, on synthetic data (median ms)",
  header: ["Work", "fprompt", ...peers.map(([peer]) => peer), "Over the fastest tfjs", `Over ${PLAIN}`],
  rows: figures.map(({ name, ms, peerMs, overTfjs, overPlain }) => [
    name,
    ...[ms, ...Object.values(peerMs)].map((time) => figure(time)),
    times(overTfjs),
    times(overPlain),
  ]),
  notes: [
    "Each peer gave our result before it was timed: for a step, the losses before and after an update; " +
      "for the mask, which is drawn at random, the shares kept. Backward is the product with the stored transpose.",
    ...(threads > 1 ? ["Of the peers, only tfjs-node can use more than one thread."] : []),
    ...peers.flatMap(([peer, { missing }]) => (missing ? `${peer} is missing: ${missing}.` : [])),
    ...peers.flatMap(([peer, { sparseProduct }]) =>
      sparseProduct ? `The fastest sparse product on ${peer} was ${sparseProduct}.` : [],
    ),
  ],
};

const againstCeilings: Section = {
  title: "Our kernels against this machine's ceilings",
  header: ["Kernel", "Reached", "Ceiling", "Share"],
  rows: figures.flatMap(({ name, ms, ceiling }) => {
    if (!ceiling) return [];
    const share = ceiling.ms / ms;
    const rates = [share * ceiling.rate, ceiling.rate].map((rate) => figure(rate, ` ${ceiling.unit}`));
    return [[name, ...rates, `${percent(share)}%`]];
  }),
  notes: [
    "The ceiling is the tighter of two that a separate C++ program measures: float32 multiply-adds in registers, " +
      "and streaming through as much memory as the kernel touches. Each byte counts once, however often it is gathered.",
  ],
};

publish("kernels", flags, [sideBySide, againstCeilings], figures);
