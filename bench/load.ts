// Times loading, each measurement in a process of its own so that its peak memory is its own.
//   npm run -s bench:load -- table [ROWS] [sparse|decimal]   against papaparse alone
//   npm run -s bench:load -- dataset [NAME]
//   npm run -s bench:load -- nearest [ROWS] [FEATURES]
import { execFileSync } from "node:child_process";
import { appendFileSync, createReadStream, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import {
  encode,
  fitEncoding,
  loadDataset,
  loadGraph,
  NearestRows,
  pointsOf,
  syntheticLarge,
} from "#lib/data/index";
import { Draws } from "#lib/draws";
import { medianMs, timed } from "./support/timing.ts";

const COLUMNS = 280;
const megabytes = (bytes: number) => Math.round(bytes / 1e6);

const JOBS: Record<string, (input: string) => unknown> = {
  loadGraph: (nodes) => loadGraph({ nodes, id: "id", label: "label", sensitive: "group", neighbours: 0 }),
  loadDataset: (name) => loadDataset(name),
  "papaparse, whole file": (path) => Papa.parse(readFileSync(path, "utf8")),
  "papaparse, streamed and discarded": (path) =>
    new Promise((complete) => Papa.parse(createReadStream(path, "utf8"), { chunk() {}, complete })),
};

async function runJob(job: string, input: string) {
  const [ms] = await timed(() => JOBS[job](input));
  return {
    ms: Math.round(ms),
    peakMB: megabytes(1024 * process.resourceUsage().maxRSS),
  };
}

/** The run with the median time. */
function measure(job: string, input: string, runs: number) {
  const command = [...process.execArgv, import.meta.filename, "job", job, input];
  const results = Array.from({ length: runs }, () =>
    JSON.parse(execFileSync(process.execPath, command).toString()),
  );
  return results.sort((a, b) => a.ms - b.ms)[runs >> 1];
}

/** A synthetic table. "sparse" is like Pokec's, mostly zeros and ones; "decimal" has cells like -1.2345. */
function writeTable(path: string, rows: number, kind: string): void {
  const random = new Draws(1);
  const cell = (column: number) =>
    kind === "decimal" || column < 5 ? random.normal().toFixed(4) : Number(random.uniform() < 0.15);
  const features = (make: (column: number) => unknown) =>
    Array.from({ length: COLUMNS - 3 }, (_, at) => make(at)).join();
  appendFileSync(path, `id,label,group,${features((column) => `x${column}`)}\n`);
  const stock = Array.from({ length: 5000 }, () => features(cell));
  for (let first = 0; first < rows; first += stock.length) {
    const lines = stock
      .slice(0, rows - first)
      .map((cells, at) => `u${first + at},${random.below(2)},${random.below(2)},${cells}\n`);
    appendFileSync(path, lines.join(""));
  }
}

function table(rows: number, kind: string) {
  const folder = mkdtempSync(join(tmpdir(), "fprompt-bench-"));
  const path = join(folder, "table.csv");
  try {
    writeTable(path, rows, kind);
    // A larger table would overflow the heap if all its cells were held as strings.
    const small = rows <= 100_000;
    const jobs = [
      "loadGraph",
      "papaparse, streamed and discarded",
      ...(small ? ["papaparse, whole file"] : []),
    ];
    const results = Object.fromEntries(jobs.map((job) => [job, measure(job, path, small ? 3 : 1)]));
    return {
      rows,
      kind,
      fileMB: megabytes(statSync(path).size),
      float32MB: megabytes(4 * rows * COLUMNS),
      ...results,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function nearest(rows: number, features: number) {
  const graph = syntheticLarge({ nodes: rows, edges: 0, features });
  const encoding = fitEncoding(graph);
  const encoded = pointsOf(encode(graph, encoding), encoding);
  const search = new NearestRows(encoded, graph.ids);
  const [allRowsMs] = await timed(() => search.findAll(encoded.values, 11));
  let row = 0;
  const findNext = () => search.find(encoded.values.subarray(row * features, ++row * features), 10);
  const oneQueryMs = await medianMs(findNext, 501);
  return { rows, features, allRowsMs: Math.round(allRowsMs), oneQueryMs: Number(oneQueryMs.toFixed(3)) };
}

const [workload = "table", first, second] = process.argv.slice(2);
const WORKLOADS: Record<string, () => unknown> = {
  job: () => runJob(first, second),
  table: () => table(Number(first ?? 70_000), second ?? "decimal"),
  dataset: () => measure("loadDataset", first ?? "credit", 5),
  nearest: () => nearest(Number(first ?? 30_000), Number(second ?? 12)),
};
if (!Object.hasOwn(WORKLOADS, workload)) throw new Error("Choose table, dataset or nearest.");
console.log(JSON.stringify(await WORKLOADS[workload]()));
