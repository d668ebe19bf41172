// Times the metrics, the audit of a file and its longest stall, and the report, on synthetic scores.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { type AuditOptions, audit, auditScores } from "#lib/audit/index";
import { Draws } from "#lib/draws";
import { decide, evaluate } from "#lib/metrics/index";
import { COMMAND, run, scratchFolder } from "./support/processes.ts";
import { figure } from "./support/results.ts";
import { medianMs } from "./support/timing.ts";

const RACES = ["a", "b", "c", "d", "e", "f"];

function codedDecisions(count: number) {
  const random = new Draws(1);
  const scores = Array.from({ length: count }, () => random.uniform());
  const probabilities = Float32Array.from(scores.flatMap((score) => [1 - score, score]));
  return {
    probabilities,
    predictions: decide(probabilities, 2, 0.5),
    labels: Int32Array.from(scores, (score) => Number(random.uniform() < score)),
    groups: Int32Array.from(scores, () => random.below(2)),
    classCount: 2,
    classNames: ["0", "1"],
    groupCount: 2,
    groupNames: ["a", "b"],
    favourable: 1,
  };
}

function scoresFile(count: number): string {
  const random = new Draws(1);
  const lines = Array.from({ length: count }, (_, row) => {
    const [score, race] = [random.uniform(), random.below(RACES.length)];
    const chances = RACES.map((_, group) => (group === race ? 0.75 : 0.05));
    const [label, weight] = [Number(random.uniform() < score), (1 + random.uniform()).toFixed(4)];
    return [`p${row}`, score, label, random.below(2), RACES[race], 1 + random.below(12), weight, ...chances];
  });
  const path = join(scratchFolder(), "scores.csv");
  writeFileSync(path, [`id,score,label,sex,race,month,weight,${RACES}`, ...lines].join("\n"));
  return path;
}

const AUDITS: Record<string, Partial<AuditOptions>> = {
  "one attribute": { sensitive: "sex" },
  "two attributes, at the median": { sensitive: "sex,race", threshold: "median" },
  "by month, with ids": { sensitive: "sex", by: "month", id: "id" },
  "weights and probabilities of six groups": { groupProbabilities: RACES, weight: "weight" },
};

const report = (name: string, ms: number) => console.log(`${name}: ${figure(ms, " ms")}`);

const decisions = codedDecisions(15_000);
report("evaluate, 15,000 rows", await medianMs(() => evaluate(decisions), 201));
report("every interval and curve, 15,000 rows", await medianMs(() => auditScores(decisions), 51));

const small = [
  "audit",
  scoresFile(15_000),
  "--score",
  "score",
  "--label",
  "label",
  "--favourable",
  "1",
  "--sensitive",
  "sex",
];
const timeCommand = (...words: string[]) => medianMs(() => run(process.execPath, [COMMAND, ...words]), 5);
report("fprompt audit, 15,000 rows", await timeCommand(...small));
report("the same, with its report", await timeCommand(...small, "--out", scratchFolder()));

const data = scoresFile(500_000);
for (const [name, options] of Object.entries(AUDITS)) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  // The monitor measures from one of its ticks to the next.
  await setTimeout(5);
  const work = () => audit({ data, score: "score", label: "label", favourable: 1, ...options });
  report(`audit, 500,000 rows, ${name}`, await medianMs(work, 3));
  await setTimeout(5);
  delays.disable();
  report("  longest stall", delays.max / 1e6);
}
