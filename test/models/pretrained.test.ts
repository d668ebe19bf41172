import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadDataset } from "../../src/data/datasets.ts";
import { createGraph, loadGraph } from "../../src/data/load.ts";
import { loadBackbone } from "../../src/model/backbones/pretrained.ts";
import { loadModel } from "../../src/model/model.ts";
import { BACKBONES } from "../../src/nn/index.ts";
import { encodeSafetensors, readSafetensors } from "../../src/storage/safetensors.ts";
import { pretrain } from "../../src/study/pretrain.ts";
import { train } from "../../src/study/train.ts";
import { file } from "../data/support.ts";
import { expectClose } from "../support/close.ts";
import { dataDir } from "../support/real-data.ts";
import { lender, QUICK, ROLES, saved, without } from "./support.ts";

const { pretrainEpochs, width, ...TUNING } = QUICK;
const table = lender();
const graph = await createGraph({ ...table, ...ROLES });
const graphOf = (nodes) => createGraph({ nodes, edges: table.edges, ...ROLES });

describe.each(Object.keys(BACKBONES))("a %s backbone of our own", async (kind) => {
  const backbone = await pretrain(graph, { backbone: kind, pretrainEpochs, width, seed: 3 });

  test("from its file trains the very model that it does from memory, and another seed's does not", async () => {
    const from = (pretrained) => train(graph, { ...TUNING, seed: 3, pretrained });
    const fromFile = await from(await saved(backbone));
    const other = await pretrain(graph, { backbone: kind, pretrainEpochs, width, seed: 4 });
    expect(fromFile.predictions.scores).toEqual((await from(backbone)).predictions.scores);
    expect(fromFile.predictions.scores).not.toEqual((await from(other)).predictions.scores);
    expect(fromFile.config).toMatchObject({
      backbone: kind,
      width,
      pretrained: { sha256: expect.any(String) },
    });
  });

  test("reads a column that the table lacks as one that is all missing", async () => {
    const lacking = backbone.embed(await graphOf(without(table.nodes, "savings")));
    const empty = backbone.embed(await graphOf(table.nodes.map((row) => ({ ...row, savings: null }))));
    expectClose(lacking.values, empty.values);
    expect(lacking.values).not.toEqual(backbone.embed(graph).values);
    expect(lacking.notes.join(" ")).toMatch(/Matched 8 columns.*by name.*Left out 1 column.*"savings"/);
  });
});

describe("transfer", async () => {
  const backbone = await pretrain(graph, { pretrainEpochs, width });

  test("follows names, not places or spelling, and keeps the backbone's scaling", async () => {
    const { values } = backbone.embed(graph);
    const reordered = table.nodes.map(({ income, ...rest }) => ({ ...rest, INCOME: income }));
    expect(backbone.embed(await graphOf(reordered)).values).toEqual(values);
    const doubled = table.nodes.map((row) => ({ ...row, age: 2 * row.age }));
    expect(backbone.embed(await graphOf(doubled)).values).not.toEqual(values);
  });

  test("can learn from a column and a category that only the new table has", async () => {
    const tell = (row) => (row.repaid === "yes" ? { hint: 1, purpose: "boat" } : { hint: 0 });
    for (const column of ["hint", "purpose"]) {
      const nodes = table.nodes.map((row) => ({ ...row, [column]: tell(row)[column] ?? row[column] }));
      const {
        test: metrics,
        model,
        predictions,
      } = await train(await graphOf(nodes), {
        ...TUNING,
        epochs: 40,
        method: "adapter",
        pretrained: backbone,
      });
      expect(metrics.auc).toBeGreaterThan(0.98);
      const loaded = await loadModel(await saved(model));
      expect((await loaded.predict({ nodes, edges: table.edges })).scores).toEqual(predictions.scores);
    }
  });

  test("keeps out a label and a sensitive column that the backbone was trained with", async () => {
    const careless = await pretrain(await createGraph({ ...table, id: "id" }), { pretrainEpochs, width });
    const { model, runs } = await train(graph, { ...TUNING, pretrained: careless });
    expect(runs[0].notes.join(" ")).toMatch(/Left out 2 columns.*"group", "repaid".*`sensitiveAsFeature`/);
    expect(
      (await model.predict({ ...table, nodes: without(table.nodes, "group", "repaid") })).ids,
    ).toHaveLength(400);
  });

  test.each([
    [{ width: 16 }, /`width`: in .* it is 8/],
    [{ pretrainEpochs: 5 }, /pre-trained already/],
    [{ pretrainedColumns: ["age"] }, /only for a PyG file/],
    [{ method: "constant" }, /starts from no backbone/],
    [{ pretrained: "absent.safetensors" }, /absent.safetensors: there is no such file/],
    [{ pretrained: "test/fixtures/format-1/mlp.given.safetensors" }, /holds a "model", not a backbone/],
  ])("refuses %j", async (options, message) => {
    await expect(train(graph, { pretrained: backbone, ...options })).rejects.toThrow(message);
  });

  test("refuses a table with no column in common", async () => {
    const other = await createGraph({ nodes: { height: [1, 2, 3] } });
    expect(() => backbone.embed(other)).toThrow(/has none of the columns/);
  });

  test.skipIf(!dataDir)("goes both ways between pokec-ba and the Pokec-z sample", async () => {
    const label = "I_am_working_in_field";
    const sample = await loadGraph({
      nodes: join(dataDir, "pokec_heads/region_job.csv"),
      edges: join(dataDir, "pokec_heads/region_job_relationship.txt"),
      ...{ id: "user_id", label, sensitive: "region", unlabelled: -1, cut: `${label}=1` },
    });
    const region = await loadDataset("pokec-ba");
    for (const [from, to, rest] of [
      [region, sample, /Gave untrained weights to \d+ columns/],
      [sample, region, /Left out 36 columns/],
    ]) {
      const pretrained = await pretrain(from, { pretrainEpochs: 10, threads: 1 });
      const { test: metrics, runs } = await train(to, {
        pretrained,
        method: "adapter",
        epochs: 50,
        threads: 1,
      });
      expect(runs[0].notes.join(" ")).toMatch(/Matched 2\d\d columns/);
      expect(runs[0].notes.join(" ")).toMatch(rest);
      expect(metrics.auc).toBeGreaterThan(0.6);
    }
  });
});

describe("a backbone from PyG", async () => {
  const { nodes, edges, embeddings } = JSON.parse(readFileSync("test/fixtures/pyg/expected.json", "utf8"));
  const small = await createGraph({ nodes, edges });
  const pathOf = (name) => `test/fixtures/pyg/${name}.safetensors`;
  const OPTIONS = {
    tapering: { keys: { wide: "convs.0", narrow: "convs.1", head: "" }, slope: 0.2, lastSlope: 0.1 },
  };

  test.each(Object.keys(embeddings))("gives PyG's embeddings: %s", async (name) => {
    const loaded = await loadBackbone(pathOf(name), OPTIONS[name]);
    for (const backbone of [loaded, await loadBackbone(await saved(loaded))]) {
      const { values, width: padded } = backbone.embed(small);
      const expected = embeddings[name].flatMap((row) => [...row, ...new Array(padded - row.length).fill(0)]);
      expect(values).toHaveLength(expected.length);
      expect(Math.max(...expected.map((value, i) => Math.abs(value - values[i])))).toBeLessThan(1e-5);
    }
  });

  test.each([[["lin_src", "lin_dst"]], [["lin_dst"]]])("is a GAT with the older keys %j", async (names) => {
    const { tensors } = await readSafetensors(pathOf("gat"));
    const older = [...tensors].flatMap(([key, tensor]) =>
      names.map((name) => [key.replace(".lin.", `.${name}.`), tensor]),
    );
    const path = file(encodeSafetensors({ tensors: new Map(older), metadata: {} }));
    const embedded = async (source) => (await loadBackbone(source)).embed(small).values;
    expect(await embedded(path)).toEqual(await embedded(pathOf("gat")));
  });

  test("finds its columns by name when they are listed", async () => {
    const shuffled = await createGraph({ nodes: Object.fromEntries(Object.entries(nodes).reverse()), edges });
    const backbone = await loadBackbone(pathOf("gcn"), { columns: Object.keys(nodes) });
    expectClose(backbone.embed(shuffled).values, embeddings.gcn.flat());
  });

  test("is tuned, and says how it was read", async () => {
    const pretrainedColumns = ["income", "savings", "debt_percent", "late_payments", "age"];
    const options = { ...TUNING, pretrained: pathOf("gcn"), pretrainedColumns, scaling: "robust" };
    const { runs, config, test: metrics } = await train(graph, options);
    expect(config).toMatchObject({ depth: 3, width: 6, slope: 0, lastSlope: 1, scaling: "robust" });
    expect(runs[0].notes[0]).toMatch(
      /PyG gcn of depth 3, with `scaling: "robust"`, `slope: 0` and `lastSlope: 1`/,
    );
    expect(metrics.auc).toBeGreaterThan(0.7);
  });

  test("with several attention heads is refused", async () => {
    await expect(loadBackbone(pathOf("two-heads"))).rejects.toThrow(/one head only/);
  });

  test("of the wrong width is refused with both widths", async () => {
    const tuning = train(graph, { pretrained: pathOf("gcn") });
    await expect(tuning).rejects.toThrow(/gcn.safetensors reads 5 features, and The table has 9/);
  });

  test.each([
    [{ wide: "convs.0", narrow: "convs.1" }, /belong to no layer: "head.bias", "head.weight"/],
    [{ wide: "convs.1", narrow: "convs.0", head: "" }, /layer 1 has the shape \[7,5\], not \[7,3\]/],
    [{ wide: "convs.0", narrow: "convs.1", head: "convs.2" }, /has layers with the keys/],
  ])("is refused with the keys %j", async (keys, message) => {
    await expect(loadBackbone(pathOf("tapering"), { keys })).rejects.toThrow(message);
  });
});
