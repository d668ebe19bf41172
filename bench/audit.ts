// Times the metrics, the audit of a file, and the command's start, on synthetic scores. Prints medians in ms.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { audit } from "#lib/audit/audit";
import { Draws } from "#lib/draws";
import { decide, evaluate } from "#lib/metrics/index";
import { COMMAND, run, scratchFolder } from "./support/processes.ts";
import { figure } from "./support/results.ts";
import { medianMs } from "./support/timing.ts";

function syntheticRows(count: number) {
  const random = new Draws(1);
  const scores = Array.from({ length: count }, () => random.uniform());
  const labels = Int32Array.from(scores, (score) => Number(random.uniform() < score));
  return { scores, labels, groups: Int32Array.from(scores, () => random.below(2)) };
}

function timeEvaluate(count: number): Promise<number> {
  const { scores, labels, groups } = syntheticRows(count);
  const probabilities = Float32Array.from(scores.flatMap((score) => [1 - score, score]));
  const predictions = decide(probabilities, 2, 0.5);
  const evaluation = {
    probabilities,
    predictions,
    labels,
    groups,
    classCount: 2,
    groupCount: 2,
    favourable: 1,
  };
  return medianMs(() => evaluate(evaluation), 501);
}

function timeAudit(count: number): Promise<number> {
  const { scores, labels, groups } = syntheticRows(count);
  const data = join(scratchFolder(), "scores.csv");
  const lines = scores.map((score, row) => `${score.toFixed(9)},${labels[row]},${groups[row]}`);
  writeFileSync(data, ["score,label,group", ...lines].join("\n"));
  return medianMs(() => audit({ data, label: "label", sensitive: "group" }), 3);
}

const timeNode = (...words: string[]) => medianMs(() => run(process.execPath, words), 11);

const figures = {
  "node -e 0": await timeNode("-e", "0"),
  "fprompt --help": await timeNode(COMMAND, "--help"),
  "evaluate, 7,500 rows": await timeEvaluate(7500),
  "audit, 10,000 rows": await timeAudit(1e4),
  "audit, 100,000 rows": await timeAudit(1e5),
  "audit, 1,000,000 rows": await timeAudit(1e6),
};
for (const [name, ms] of Object.entries(figures)) console.log(`${name}: ${figure(ms, " ms")}`);
