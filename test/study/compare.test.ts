import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../src/arrays.ts";
import { openDevice } from "../../src/autograd/index.ts";
import { rowsIn } from "../../src/data/index.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { METHODS } from "../../src/methods/index.ts";
import { compare } from "../../src/study/compare.ts";
import { pretrain } from "../../src/study/pretrain.ts";
import { train } from "../../src/study/train.ts";
import { writeReport } from "../../src/study/write-report.ts";
import { defineMethod } from "../../src/training/method.ts";
import { scratchFolder } from "../support/scratch.ts";

const graph = syntheticLending({ nodes: 400 });
const quick = { epochs: 20, pretrainEpochs: 10, threads: 1, runs: 2 };
const methods = ["adapter", "fprompt"];

/** The stages that a comparison went through, once each time that one began. */
async function stagesOf(options, source = graph) {
  const stages = [];
  const onProgress = ({ stage, seed, epoch }) => epoch <= 10 && stages.push(`${seed} ${stage}`);
  return { ...(await compare(source, { ...quick, ...options, onProgress })), stages };
}

test("each method gets what train would give it, from one pre-training a run", async () => {
  const result = await stagesOf({ methods: ["adapter", "gpf"], seed: 3 });
  expect(result.stages).toEqual(
    [3, 4].flatMap((seed) =>
      ["pre-training", "adapter", "gpf", "constant"].map((stage) => `${seed} ${stage}`),
    ),
  );
  const alone = await train(graph, { ...quick, method: "gpf", seed: 3 });
  expect(result.methods.gpf.runs).toEqual(alone.runs);
  expect(result.splits[0]).toEqual(alone.split);
  expect(result.splits[1]).not.toEqual(alone.split);
  expect(openDevice({ threads: 1 }).memory().liveBytes).toBe(0);
});

test("a variant's options and settings win over the shared ones, and differences are paired", async () => {
  const bare = { label: "bare", method: "fprompt", methodOptions: { units: 3 }, epochs: 10 };
  const result = await compare(graph, {
    ...quick,
    methods: [{ method: "fprompt", methodOptions: { units: 5 } }, bare],
    reference: "bare",
  });
  const { fprompt, bare: variant } = result.methods;
  expect(fprompt.config).toMatchObject({ epochs: 20, methodOptions: { units: 5 } });
  expect(variant.config).toMatchObject({ epochs: 10, methodOptions: { units: 3 } });
  expect(variant.differences).toBeUndefined();
  expect(fprompt.differences.auc.mean).toBeCloseTo(fprompt.summary.auc.mean - variant.summary.auc.mean, 12);

  const path = join(scratchFolder(), "report.html");
  await writeReport(result, path);
  expect(readFileSync(path, "utf8")).toMatch(/Utility against gap.*minus bare.*methods\.bare\.epochs/s);
});

test("a user's method is handed no test label and no test group", async () => {
  const tasks = [];
  const spy = defineMethod({
    ...METHODS.constant,
    name: "spy",
    fair: true,
    create(setup) {
      const network = METHODS.constant.create(setup);
      return { ...network, trainer: (task) => tasks.push(task) && network.trainer(task) };
    },
  });
  const { splits } = await compare(graph, { ...quick, runs: 1, methods: [spy] });
  const [{ graph: seen, train, validation, knownGroups }] = tasks;
  const testNodes = [...rowsIn(splits[0], "test")].map((row) => seen.order.positions[row]);
  expect(testNodes.length).toBeGreaterThan(90);
  expect([...train.nodes, ...validation.nodes].filter((node) => testNodes.includes(node))).toEqual([]);
  expect(new Set(testNodes.map((node) => knownGroups[node]))).toEqual(new Set([UNKNOWN]));
  expect(seen.groups).toBeUndefined();
});

test("by default, methods that refuse the data are left out, with the reason", async () => {
  const result = await compare({ ...graph, groups: undefined }, { ...quick, runs: 1 });
  const plain = Object.values(METHODS).filter((method) => !method.fair);
  expect(Object.keys(result.methods).sort()).toEqual(plain.map(({ name }) => name).sort());
  expect(result.notes).toContainEqual(expect.stringMatching(/^Left out fprompt: .*`sensitive`/));
});

test.each([
  [{ methods: ["adapter", "fprmpt"] }, /no method "fprmpt". Choose among fprompt/],
  [{ methods: ["gpf", "gpf"] }, /both called "gpf"/],
  [{ methods: ["gpf", { label: "b", methodOptions: { token: 1 } }] }, /^b: .*"token"/],
  [{ methods: [{ method: "gpf", epoch: 1 }] }, /^gpf: .*"epoch"/],
  [{ methods, reference: "gnn" }, /reference "gnn" is not among/],
  [{ methods }, /fprompt needs groups/, { ...graph, groups: undefined }],
])("%j is refused before any training", async (options, message, source = graph) => {
  const onProgress = () => expect.unreachable();
  await expect(compare(source, { ...options, onProgress })).rejects.toThrow(message);
});

describe("checkpoints", () => {
  test("an interrupted comparison does only the rest, and ends as an unbroken one would", async () => {
    const [checkpoints, methods] = [scratchFolder(), ["adapter", "gpf"]];
    const stop = new AbortController();
    const onProgress = ({ seed, stage }) => seed === 1 && stage === "gpf" && stop.abort();
    const broken = compare(graph, { ...quick, methods, checkpoints, signal: stop.signal, onProgress });
    await expect(broken).rejects.toThrow(/aborted/);

    const resumed = await stagesOf({ methods, checkpoints });
    expect(resumed.resumed).toBe(4);
    expect(new Set(resumed.stages)).toEqual(new Set(["1 pre-training", "1 gpf", "1 constant"]));
    const unbroken = await compare(graph, { ...quick, methods });
    expect(JSON.stringify(resumed.methods)).toBe(JSON.stringify(unbroken.methods));
  });

  test("nothing is reused for other data, settings, weights or code, or from a damaged file", async () => {
    const checkpoints = scratchFolder();
    const isReused = async (options, source = graph) =>
      !(await stagesOf({ runs: 1, methods: ["adapter"], checkpoints, ...options }, source)).stages.includes(
        "0 adapter",
      );
    expect([await isReused({}), await isReused({}, { ...graph, name: "moved" })]).toEqual([false, true]);

    const labels = { ...graph.labels, codes: graph.labels.codes.with(0, 1 - graph.labels.codes[0]) };
    expect(await isReused({}, { ...graph, labels })).toBe(false);
    expect(await isReused({}, { ...graph, trainingCap: 50 })).toBe(false);
    for (const change of [{ learningRate: 0.01 }, { pretrainEpochs: 9 }, { knownGroups: 100 }, { trials: 2 }])
      expect(await isReused(change), JSON.stringify(change)).toBe(false);
    expect(await isReused({ methods: [{ ...METHODS.adapter }] })).toBe(false);

    const pretrained = join(scratchFolder(), "backbone.safetensors");
    for (const seed of [1, 2]) {
      await (await pretrain(graph, { seed, pretrainEpochs: 1 })).save(pretrained);
      expect(await isReused({ pretrained, pretrainEpochs: undefined })).toBe(false);
    }

    for (const name of readdirSync(checkpoints)) writeFileSync(join(checkpoints, name), '{"seed":');
    expect(await isReused({})).toBe(false);
  });
});
