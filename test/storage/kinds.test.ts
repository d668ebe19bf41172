import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { audit } from "../../src/audit/audit.ts";
import { embeddingsCsv } from "../../src/model/embeddings.ts";
import { predictionsCsv } from "../../src/model/predictions-csv.ts";
import { checkOutputFile, checkOutputFolder } from "../../src/storage/output.ts";
import { pretrain } from "../../src/study/pretrain.ts";
import { writeReport } from "../../src/study/write-report.ts";
import { lender, QUICK, trained } from "../models/support.ts";
import { scratchFolder } from "../support/scratch.ts";

const table = lender(120);
const { graph, ...result } = await trained(table);
const backbone = await pretrain(graph, { pretrainEpochs: 1, threads: QUICK.threads });
const audited = await audit({ data: table.nodes, prediction: "repaid", sensitive: "group" });

const csvWriter = (kind, split) => async (path) =>
  (await checkOutputFile(path, kind)).write(predictionsCsv(result.predictions, { split }));

const WRITERS = {
  model: (path) => result.model.save(path),
  backbone: (path) => backbone.save(path),
  "training report": (path) => writeReport(result, path),
  "audit report": (path) => writeReport(audited, path),
  "a run's predictions": csvWriter("the predictions of a training run", result.split),
  embeddings: async (path) =>
    (await checkOutputFile(path, "a table of embeddings")).write(embeddingsCsv(backbone.embed(graph))),
  predictions: csvWriter("the output of predict"),
};

test.each(Object.keys(WRITERS))(
  "%s is replaced by its own kind alone, and replaces no table",
  async (kind) => {
    const [path, people] = ["output", "people.csv"].map((name) => join(scratchFolder(), name));
    await WRITERS[kind](path);
    await WRITERS[kind](path);
    const before = readFileSync(path);
    for (const [other, write] of Object.entries(WRITERS))
      if (other !== kind) await expect(write(path)).rejects.toThrow(/that would replace (?!a file of yours)/);
    expect(readFileSync(path).equals(before)).toBe(true);

    writeFileSync(people, "id,score,group\n1,0.5,a\n");
    await expect(WRITERS[kind](people)).rejects.toThrow(/that would replace a file of yours/);
  },
);

test("a folder of results is replaced by the same kind of work alone", async () => {
  const folder = scratchFolder();
  const check = (work) => checkOutputFolder(folder, ["result.json", "report.html"], [], work);
  writeFileSync(join(folder, "result.json"), "{}");
  await expect(check("audit")).rejects.toThrow(/a file of yours/);
  await writeReport(audited, join(folder, "report.html"));
  await expect(check("audit")).resolves.toBeDefined();
  await expect(check("search")).rejects.toThrow(/replace an audit's report with a search's report/);
});
