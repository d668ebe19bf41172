// Times the metrics, the audit of a file, and the command's start, on synthetic scores. Prints medians in ms.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Random } from "#lib/data/random";
import { audit } from "#lib/experiment/audit";
import { decide, evaluate } from "#lib/metrics/index";

async function medianMs(repeats: number, work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Number(times.sort((a, b) => a - b)[repeats >> 1].toPrecision(3));
}

function syntheticRows(count: number) {
  const random = new Random(1);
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
  return medianMs(501, () => evaluate(evaluation));
}

async function timeAudit(count: number): Promise<number> {
  const { scores, labels, groups } = syntheticRows(count);
  const folder = mkdtempSync(join(tmpdir(), "fprompt-"));
  const data = join(folder, "scores.csv");
  const lines = scores.map((score, row) => `${score.toFixed(9)},${labels[row]},${groups[row]}`);
  writeFileSync(data, ["score,label,group", ...lines].join("\n"));
  try {
    return await medianMs(3, () => audit({ data, label: "label", sensitive: "group" }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const timeNode = (...words: string[]) => medianMs(11, () => execFileSync(process.execPath, words));

console.log({
  "node -e 0": await timeNode("-e", "0"),
  "fprompt --help": await timeNode(join(import.meta.dirname, "../dist/cli/main.js"), "--help"),
  "evaluate, 7,500 rows": await timeEvaluate(7500),
  "audit, 10,000 rows": await timeAudit(1e4),
  "audit, 100,000 rows": await timeAudit(1e5),
  "audit, 1,000,000 rows": await timeAudit(1e6),
});
