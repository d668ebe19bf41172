// Times scoring with a saved model, and follows memory over many loads. Applicants are rows held out of the context.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openDevice } from "#lib/autograd/index";
import type { Graph } from "#lib/data/graph";
import { createGraph } from "#lib/data/load";
import { loadModel } from "#lib/model/model";
import { train } from "#lib/study/train";
import { scratchFolder } from "./support/processes.ts";
import { timed } from "./support/timing.ts";
import { workloadNamed } from "./workloads.ts";

const APPLICANTS = 1000;
const LOADS = 1000;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { threads: { type: "string", default: "1" }, nearest: { type: "boolean" } },
});
const device = { threads: Number(flags.threads) };

/** The graph as row objects and pairs, with every so-manyth row set aside. */
function holdOut({ nodeCount, features, labels, groups, links }: Graph) {
  const isApplicant = (row: number) => row % Math.floor(nodeCount / APPLICANTS) === 0;
  const people = Array.from({ length: nodeCount }, (_, id) => {
    const cells = features.map((each) => [
      each.name,
      each.kind === "number" ? each.values[id] : each.codes[id],
    ]);
    const roles = { id, outcome: labels?.names[labels.codes[id]], group: groups?.names[groups.codes[id]] };
    const known = [...links.neighbours.subarray(links.rowStart[id], links.rowStart[id + 1])];
    return {
      row: { ...Object.fromEntries(cells), ...roles },
      links: known.filter((other) => !isApplicant(other)),
    };
  });
  const pairs = (some: typeof people) =>
    some.flatMap(({ row, links }) => links.map((other) => [row.id, other]));
  const table = (some: typeof people) => ({
    nodes: some.map(({ row }) => row),
    edges: flags.nearest ? undefined : pairs(some),
  });
  const applicants = people.filter((_, row) => isApplicant(row));
  return { applicants, batch: table(applicants), known: table(people.filter((_, row) => !isApplicant(row))) };
}

const report = (what: string, milliseconds: number) =>
  console.log(`${what.padEnd(44)}${milliseconds.toFixed(2).padStart(9)} ms`);

const { applicants, batch, known } = holdOut(await workloadNamed(positionals[0] ?? "credit-small").load());
const graph = await createGraph({ neighbours: 10, ...known, id: "id", label: "outcome", sensitive: "group" });
// The mask is on, since it is the costlier case. How long a model was trained makes no difference here.
const { model } = await train(graph, {
  ...device,
  pretrainEpochs: 10,
  epochs: 10,
  methodOptions: { epsilon: 0.6 },
});

report(`Whole graph, ${graph.nodeCount} rows`, (await timed(() => model.predict(graph, device)))[0]);
const [preparing, context] = await timed(() => model.context(graph, device));
report("Preparing the context", preparing);
report(`A batch of ${applicants.length} applicants`, (await timed(() => context.predict(batch)))[0]);
const times: number[] = [];
for (const { row, links } of applicants) {
  times.push((await timed(() => context.score(row, flags.nearest ? {} : { links })))[0]);
}
times.sort((a, b) => a - b);
report("One applicant, mean", times.reduce((sum, time) => sum + time) / times.length);
for (const share of [50, 90, 99])
  report(`One applicant, ${share}th percentile`, times[Math.floor((times.length * share) / 100)]);
model.dispose();

const path = join(scratchFolder(), "model.safetensors");
await model.save(path);
const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;
for (let load = 1; load <= LOADS; load++) {
  const [milliseconds, loaded] = await timed(() => loadModel(path));
  loaded.dispose();
  if (load % (LOADS / 4) !== 0) continue;
  globalThis.gc?.();
  const { rss, heapUsed } = process.memoryUsage();
  const native = openDevice().memory().liveBytes;
  report(`Load ${load}`, milliseconds);
  console.log(`  resident ${megabytes(rss)}, heap ${megabytes(heapUsed)}, native ${native} bytes`);
}
