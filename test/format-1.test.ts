// Files stored by release 0.1.0 must open whole and score as they did then.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadGraph } from "../src/data/load.ts";
import { loadBackbone } from "../src/model/backbones/pretrained.ts";
import { loadModel } from "../src/model/model.ts";
import { expectClose } from "./support/close.ts";

const stored = (name) => `test/fixtures/format-1/${name}`;
const { roles, newcomer, links, embeddings, models } = JSON.parse(
  readFileSync(stored("expected.json"), "utf8"),
);
const nodes = stored("next.csv");
const edges = stored("next-links.csv");

test.each(models)("$file scores a table and a newcomer as before", async (expected) => {
  const given = expected.linking === "given";
  const table = given ? { nodes, edges } : { nodes };
  const model = await loadModel(stored(expected.file));

  const { scores, decisions } = await model.predict(table, { threads: 1 });
  expectClose(scores, expected.scores);
  expect([...decisions]).toEqual(expected.decisions);

  const context = await model.context(table, { threads: 1 });
  const { score, prediction } = context.score(newcomer, given ? { links } : {});
  expectClose([score], [expected.score]);
  expect(prediction).toBe(expected.prediction);
  model.dispose();
});

test("the backbone embeds a table as before", async () => {
  const backbone = await loadBackbone(stored("backbone.safetensors"));
  const { values } = await backbone.embed(await loadGraph({ nodes, edges, ...roles }));
  expectClose(values, embeddings);
});
