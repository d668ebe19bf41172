import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Adam, indices, Selection } from "../../src/autograd/index.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { METHODS } from "../../src/methods/index.ts";
import { Linear } from "../../src/nn/index.ts";
import { runJob } from "../../src/study/job.ts";
import { resolveRecipe } from "../../src/study/recipe.ts";
import { Run } from "../../src/study/run.ts";
import { train } from "../../src/study/train.ts";
import { trainFiles } from "../../src/study/train-output.ts";
import { writeReport } from "../../src/study/write-report.ts";
import { taskLoss } from "../../src/training/losses.ts";
import { defineMethod } from "../../src/training/method.ts";
import { scratchFolder } from "../support/scratch.ts";

const graph = syntheticLending({ nodes: 300 });
const QUICK = { epochs: 20, pretrainEpochs: 5, threads: 1 };

test("a job and its result survive a copy, and the copy gives what train gives", async () => {
  const recipe = { ...resolveRecipe({ method: "gpf", ...QUICK }), method: "gpf" };
  const job = structuredClone({ data: "", seed: 3, recipe, keepsModel: true });
  const result = await Run.with(graph, { seed: 3, threads: 1 }, (run) => runJob(job, METHODS.gpf, run));
  const trained = await train(graph, { method: "gpf", seed: 3, ...QUICK });
  expect(structuredClone(result).kept.predictions).toEqual(trained.predictions);
});

test("a method's step gets the batches that it asks for, and its diagnostics reach the result", async () => {
  const sizes = new Set();
  const method = defineMethod({
    name: "first-ten",
    create({ parameters, settings, featureCount, classCount }) {
      const layer = new Linear(parameters.at("layer"), featureCount, classCount);
      const logits = ({ features }, rows) => layer.forward(features.at(rows));
      return {
        logits,
        batches({ graph, train: { nodes, labels } }) {
          const rows = Selection.of(nodes.slice(0, 10), graph.nodeCount);
          const batch = { graph, train: { rows, targets: indices(labels.slice(0, 10)) } };
          return () => batch;
        },
        trainer() {
          const adam = new Adam(parameters.trainable(), settings);
          return (batch) => {
            sizes.add(batch.train.rows.count);
            return adam.minimise(() => taskLoss(logits(batch.graph, batch.train.rows), batch));
          };
        },
        diagnostics: ({ testNodes }) => ({ examined: testNodes.length }),
      };
    },
  });
  const { runs, audit } = await train(graph, { method, ...QUICK });
  expect([...sizes]).toEqual([10]);
  expect(runs[0].diagnostics.examined).toBe(audit.rows);
});

test("the fields of result.json give the very report that the command writes", async () => {
  const files = await trainFiles(await train(graph, QUICK));
  const path = join(scratchFolder(), "report.html");
  await writeReport(JSON.parse(files["result.json"]), path);
  const withoutIds = (page) => page.replace(/(clip|gradient_?)\d+/g, "");
  expect(withoutIds(readFileSync(path, "utf8"))).toBe(withoutIds(files["report.html"]));
});
