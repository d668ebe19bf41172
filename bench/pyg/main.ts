// npm run bench:pyg: our training steps beside PyTorch Geometric's, on real graphs, at equal thread counts.
import { Argument, Option, program } from "commander";
import { defaultThreads } from "#lib/autograd/machine";
import { quickFlag, threadsFlag } from "../support/flags.ts";
import { STOCK_VARIANTS, whyNoPyg } from "../support/pyg.ts";
import { publish } from "../support/results.ts";
import { WORKLOADS } from "../workloads.ts";
import { BACKBONE_WORKLOADS, compareBackbones } from "./backbones.ts";
import { compareGcn } from "./gcn.ts";

const ALL_WORKLOADS = Object.keys(WORKLOADS);
const ALL_VARIANTS = [...STOCK_VARIANTS, "tuned"];

const flags = program
  .addArgument(new Argument("[workloads...]", "graphs to time on").choices(ALL_WORKLOADS))
  .addOption(new Option("--variants <names...>", "of peer.py, for the GCN").choices(ALL_VARIANTS))
  .addOption(new Option("--only <part>", "time one of the two tables").choices(["gcn", "backbones"]))
  .addOption(threadsFlag(defaultThreads()))
  .addOption(quickFlag())
  .parse()
  .opts<{ variants?: string[]; only?: string; threads: number; quick?: boolean }>();
const { only, threads, quick, variants = quick ? ["csr", "tuned"] : ALL_VARIANTS } = flags;

const obstacle = whyNoPyg();
if (obstacle) program.error(`The peer is missing: ${obstacle}.`);

const workloadsOr = (usual: string[]) =>
  program.args.length > 0 ? program.args : quick ? ["credit-small"] : usual;
const effort = quick
  ? { threads, stockSteps: 1, tunedSteps: 1, rounds: 1, peerSteps: 1, budgetMs: 0 }
  : { threads, stockSteps: 3, tunedSteps: 41, rounds: 3, peerSteps: 3, budgetMs: 500 };

const gcn = only === "backbones" ? undefined : compareGcn(workloadsOr(ALL_WORKLOADS), variants, effort);
const backbones =
  only === "gcn" ? undefined : await compareBackbones(workloadsOr(BACKBONE_WORKLOADS), effort);

const sections = [gcn, backbones].flatMap((part) => part?.section ?? []);
publish("pyg", flags, sections, { gcn: gcn?.figures, backbones: backbones?.figures });
