// The part of bench:scale that trains on long tables with no links.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Draws } from "#lib/draws";
import { COMMAND, lastLineOf, run, runScript, scratchFolder } from "../support/processes.ts";
import { count, figure, times } from "../support/results.ts";
import { median, timed } from "../support/timing.ts";
import { besideBusyProcess, type Part, WITH_PEAK } from "./parts.ts";
import type { Stalls } from "./stalls.ts";

const ROWS = 333_000;
const NUMBERS = 10;
const [TOWNS, JOBS] = [500, 200];

/** The outcome follows some numbers and both categories, and one number follows the group. */
function writeTable(rows: number): string {
  const draws = new Draws(1, "table");
  const lines = Array.from({ length: rows }, () => {
    const [group, town, job] = [2, TOWNS, JOBS].map((values) => draws.below(values));
    const numbers = Array.from({ length: NUMBERS }, (_, column) => draws.normal() + (column ? 0 : group / 2));
    const merit = numbers[0] + numbers[1] * numbers[2] + Math.sin(town) + Math.cos(job) + draws.normal();
    return [
      +(merit > 0),
      "ab"[group],
      `town${town}`,
      `job${job}`,
      ...numbers.map((value) => value.toFixed(3)),
    ];
  });
  const header = [
    "label",
    "group",
    "town",
    "job",
    ...Array.from({ length: NUMBERS }, (_, column) => `x${column}`),
  ];
  const path = join(scratchFolder(), "table.csv");
  writeFileSync(path, [header, ...lines].join("\n"));
  return path;
}

async function timeCommand(nodes: string, threads: number, repeats: number) {
  const roles = ["--label", "label", "--sensitive", "group", "--max-parity-gap", 0.02];
  const words = [
    COMMAND,
    "train",
    "--nodes",
    nodes,
    ...roles,
    "--threads",
    threads,
    "--out",
    scratchFolder(),
  ];
  const runs = [];
  while (runs.length < repeats) runs.push(await timed(() => run(process.execPath, [...WITH_PEAK, ...words])));
  return {
    ms: median(runs.map(([ms]) => ms)),
    peakBytes: Math.max(...runs.map(([, output]) => lastLineOf<number>(output))),
  };
}

/** Median ms. They run in turns, so that a change in the machine's load falls on both. */
async function oneThreadAndTwo(nodes: string, turns: number) {
  const [one, two]: number[][] = [[], []];
  while (one.length < turns) {
    one.push((await timeCommand(nodes, 1, 1)).ms);
    two.push((await timeCommand(nodes, 2, 1)).ms);
  }
  return { one: median(one), two: median(two) };
}

export const longTable: Part = async ({ threads, quick }) => {
  const rows = quick ? ROWS / 10 : ROWS;
  const repeats = quick ? 1 : 3;
  const [short, long] = [rows / 10, rows].map(writeTable);
  const tenth = await timeCommand(short, threads, repeats);
  const whole = await timeCommand(long, threads, repeats);
  const stalls = runScript<Stalls>("scale/stalls.ts", [long, threads]);
  const { one, two } = await besideBusyProcess(() => oneThreadAndTwo(short, 5 * repeats));
  const section = {
    title: `A synthetic table of ${count(rows)} rows: ${NUMBERS} numbers, and categories of ${TOWNS} and ${JOBS} values`,
    header: ["Measure", "Result"],
    rows: [
      ["fprompt train --out", figure(whole.ms / 1000, " s")],
      ["Against a tenth of the rows", times(whole.ms / tenth.ms)],
      ["Peak resident memory", figure(whole.peakBytes / 1e6, " MB")],
      ...Object.entries(stalls).map(([call, ms]) => [
        `Longest stall of the event loop in ${call}`,
        figure(ms, " ms"),
      ]),
      ["Speed-up of two threads beside a busy process, on a tenth", times(one / two)],
    ],
    notes: [],
  };
  return { section, figures: { tenth, whole, stalls, besideBusyProcess: { one, two } } };
};
