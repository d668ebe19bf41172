// npm run bench:contest: fprompt against a LightGBM pipeline, from files to decisions.

import { basename, join, resolve } from "node:path";
import { program } from "commander";
import { mean } from "#lib/arrays";
import { threadsFlag } from "../support/flags.ts";
import { COMMAND, lastLineOf, run } from "../support/processes.ts";
import { progress, publish, type Section, times } from "../support/results.ts";
import { geometricMean } from "../support/timing.ts";

const QUALITIES = {
  auc: "AUC",
  balancedAccuracy: "Balanced accuracy",
  gap: "Parity gap",
  shareError: "Error of the share",
  flips: "Flips",
};

type Quality = keyof typeof QUALITIES;
type Side = Record<Quality | "seconds", number>;
type Match = Record<"fprompt" | "peer", Side>;

const flags = program
  .argument("<folders...>", "each with nodes.csv and perhaps edges.txt, gzipped or not")
  .option("--seeds <list>", "one for each split", "0,1,2")
  .option("--limit <gap>", "on the parity gap", "0.02")
  .option("--python <path>", "with requirements.txt installed", process.env.FPROMPT_PYTHON ?? "python3")
  .addOption(threadsFlag(2))
  .parse()
  .opts<{ seeds: string; limit: string; python: string; threads: number }>();

function play(folder: string): [name: string, Match] {
  const name = basename(resolve(folder));
  progress(name);
  const output = run(flags.python, [
    join(import.meta.dirname, "referee.py"),
    folder,
    ...["--command", process.execPath, COMMAND],
    ...["--seeds", ...flags.seeds.split(",")],
    ...["--limit", flags.limit, "--threads", flags.threads],
  ]);
  return [name, lastLineOf<Match>(output)];
}

const named = program.args.map(play);
const matches = named.map(([, match]) => match);

function qualityCells(some: readonly Match[]): string[] {
  const meanOf = (side: keyof Match, quality: Quality) =>
    mean(some.map((match) => match[side][quality])).toFixed(2);
  const qualities = Object.keys(QUALITIES) as Quality[];
  return qualities.map((quality) => `${meanOf("fprompt", quality)} / ${meanOf("peer", quality)}`);
}

function timeCells(some: readonly Match[]): string[] {
  const secondsOf = (side: keyof Match) => geometricMean(some.map((match) => match[side].seconds));
  const [ours, theirs] = [secondsOf("fprompt"), secondsOf("peer")];
  return [ours.toFixed(2), theirs.toFixed(2), times(theirs / ours)];
}

const rowsOf = (cellsOf: (some: readonly Match[]) => string[], summary: string) => [
  ...named.map(([name, match]) => [name, ...cellsOf([match])]),
  [summary, ...cellsOf(matches)],
];

const sections: Section[] = [
  {
    title: "Quality on test rows, fprompt / LightGBM (%)",
    header: ["Data", ...Object.values(QUALITIES)],
    rows: rowsOf(qualityCells, "Mean"),
    notes: [
      `Means over the splits of seeds ${flags.seeds}. AUC is with no limit, and the rest under a limit of ${flags.limit} ` +
        "on the parity gap. Flips are the decisions that change when the first split is trained on with another seed.",
    ],
  },
  {
    title: "From process start to written files (s)",
    header: ["Data", "fprompt", "LightGBM", "Speed-up"],
    rows: rowsOf(timeCells, "Geometric mean"),
    notes: [],
  },
];
publish("contest", flags, sections, Object.fromEntries(named));
