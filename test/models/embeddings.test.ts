// An embedding is right if the model's own output layer turns it into the model's scores.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { loadGraph } from "../../src/data/load.ts";
import { METHODS } from "../../src/methods/index.ts";
import { loadBackbone } from "../../src/model/backbones/pretrained.ts";
import { embeddingsCsv } from "../../src/model/embeddings.ts";
import { loadModel } from "../../src/model/model.ts";
import { train } from "../../src/study/train.ts";
import { runNode } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

const stored = (name) => resolve("test/fixtures/format-1", name);
const { roles, models } = JSON.parse(readFileSync(stored("expected.json"), "utf8"));
const next = { nodes: stored("next.csv"), edges: stored("next-links.csv") };
const graph = await loadGraph({ nodes: stored("past.csv"), edges: stored("past-links.csv"), ...roles });
const quick = { pretrainEpochs: 3, epochs: 20, threads: 1 };

const dot = (a, b) => a.reduce((total, value, i) => total + value * b[i], 0);
const less = (a, unit) => {
  const along = dot(a, unit);
  return a.map((value, i) => value - along * unit[i]);
};

/** The share of the scores' log odds that no affine function of the embedding explains. */
function unexplained({ ids, width, values }, scores) {
  const columns = Array.from({ length: width }, (_, unit) => ids.map((_, row) => values[row * width + unit]));
  const basis = [];
  for (const column of [ids.map(() => 1), ...columns]) {
    const rest = basis.reduce(less, column);
    const length = Math.sqrt(dot(rest, rest));
    if (length > 1e-7) basis.push(rest.map((value) => value / length));
  }
  expect(basis.length).toBeLessThan(ids.length / 2);
  const odds = Array.from(scores, (score) => Math.log(score / (1 - score)));
  const [centred, rest] = [less(odds, basis[0]), basis.reduce(less, odds)];
  return Math.sqrt(dot(rest, rest) / dot(centred, centred));
}

test.each([
  ...Object.keys(METHODS)
    .filter((method) => !["constant", "threshold", "fprompt"].includes(method))
    .map((method) => ({ method })),
  { preset: "paper", methodOptions: { epsilon: 0.3 } },
  ...["none", "means", "graph"].map((links) => ({ methodOptions: { links, units: 2 } })),
])("the log odds are linear in the embedding, with %j", async (options) => {
  const { model } = await train(graph, { ...quick, width: 8, skip: false, ...options });
  const embeddings = await model.embed(graph);
  const { ids, scores } = await model.predict(graph);
  expect(embeddings.ids).toEqual(ids);
  expect(unexplained(embeddings, scores)).toBeLessThan(0.01);
});

test.each(models)("$file, of format 1, has embeddings unless it is constant", async ({ file, linking }) => {
  const model = await loadModel(stored(file));
  const embedding = model.embed(linking === "given" ? next : { nodes: next.nodes }, { threads: 1 });
  if (file.startsWith("constant")) return expect(embedding).rejects.toThrow(/"constant" gives no embeddings/);
  const { ids, width, values } = await embedding;
  expect(values).toHaveLength(ids.length * width);
  expect(values.subarray(0, width)).not.toEqual(values.subarray(width, 2 * width));
});

test("ids stay text in the CSV", () => {
  const csv = embeddingsCsv({ ids: ["=1+1", "a,b"], width: 1, values: Float32Array.of(-0.5, 0) });
  expect([...csv].join("")).toBe(`id,embedding_0\n"'=1+1",-0.500000000\n"a,b",0\n`);
});

function command(out, ...flags) {
  const files = ["--nodes", next.nodes, "--edges", next.edges, "--out", out];
  return runNode(["dist/cli/main.js", "embed", ...files, ...flags]);
}

function read(path) {
  const [, ...lines] = readFileSync(path, "utf8").trim().split("\n");
  const rows = lines.map((line) => line.split(","));
  return { ids: rows.map(([id]) => id), values: Float32Array.from(rows.flatMap((row) => row.slice(1))) };
}

test("the command writes the API's bits, and keeps a backbone from columns that it never saw", async () => {
  const out = join(scratchFolder(), "embeddings.csv");
  const [model, backbone] = [stored("fprompt.given.safetensors"), stored("backbone.safetensors")];
  command(out, "--model", model);
  expect(await (await loadModel(model)).embed(next)).toMatchObject(read(out));
  command(out, "--pretrained", backbone, "--id", roles.id);
  expect((await loadBackbone(backbone)).embed(await loadGraph({ ...next, ...roles }))).toMatchObject(
    read(out),
  );

  expect(command(out, "--model", model, "--label", "repaid").stderr).toMatch(
    /--label does not go with --model/,
  );
  expect(command(out).stderr).toMatch(/--model.*--pretrained/);
  writeFileSync(out, "id,income\n1,2\n");
  expect(command(out, "--model", model).stderr).toMatch(/would replace a file of yours/);
});
