// Jobs side by side. Worker threads load the built package, so these tests do too.
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { METHODS } from "../../src/methods/index.ts";
import { resolveRecipe } from "../../src/study/recipe.ts";
import { boardOf, takeJobs } from "../../src/study/runners/board.ts";
import { chooseLanes } from "../../src/study/runners/lanes.ts";
import { writeOwnMethod } from "../support/own-method.ts";
import { runNode } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

const waitFor = (file) =>
  `while (!fs.existsSync("${file}")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);`;

/**
 * Runs a script in which `options` trains two jobs at once. The calling thread's first job waits until a worker
 * thread has begun one of `mine`, so that no test passes on a study that ended before the worker had loaded.
 */
function runWithThreads(script, { inWorker = "", atLoad = "" } = {}) {
  const atStart = `
    if (!isMainThread) { fs.writeFileSync("begun", ""); ${inWorker} }
    ${waitFor("begun")}`;
  const path = writeOwnMethod({ atLoad, atStart });
  const code = `
    import assert from "node:assert/strict";
    import { writeFileSync } from "node:fs";
    import { compare, InputError, loadMethod, pretrain, search, syntheticLending, taskLoss, train } from "fprompt";
    import { Linear } from "fprompt/nn";
    const graph = syntheticLending({ nodes: 300 });
    const mine = await loadMethod("mine.mjs");
    const options = { epochs: 20, pretrainEpochs: 10, threads: 2, jobs: 2, runs: 2 };
    ${script}`;
  const { status, stdout, stderr } = runNode(["--input-type=module", "-e", code], { cwd: dirname(path) });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

test("threads give the bits of one thread, for every kind of entrant", () => {
  const stages = runWithThreads(`
    const pretrained = await pretrain(graph, { pretrainEpochs: 2 });
    const methods = [
      mine,
      ...${JSON.stringify(Object.keys(METHODS))},
      { label: "transferred", method: "adapter", pretrained, pretrainEpochs: undefined },
      { label: "searched", method: "gpf", trials: 2 },
      { ...mine, name: "object" },
    ];
    const { pretrainEpochs, ...shared } = { ...options, knownGroups: 100 };
    const short = methods.map((method) => method.pretrained === pretrained ? method :
      { ...(method.label ? method : { method }), pretrainEpochs });
    const stages = new Set();
    const onProgress = ({ seed, stage }) => stages.add(seed + " " + stage);
    const threaded = await compare(graph, { ...shared, methods: short, onProgress });
    assert.deepEqual(threaded, await compare(graph, { ...shared, methods: short, jobs: 1 }));
    console.log([...stages].join());`);
  for (const seed of [0, 1]) expect(stages).toContain(`${seed} nifty`);
});

test("train keeps its model and search its choice, whichever thread made them", () => {
  const stdout = runWithThreads(`
    const plain = ({ model, ...rest }) => ({ ...rest, weights: model.state.weights });
    const trained = (jobs) => train(graph, { ...options, method: mine, runs: 3, jobs }).then(plain);
    assert.deepEqual(await trained(2), await trained(1));
    const searched = (jobs) => search(graph, { ...options, method: mine, trials: 2, jobs });
    assert.deepEqual(await searched(2), await searched(1));
    console.log("same");`);
  expect(stdout).toBe("same\n");
});

test("a thread that joins a seed late takes its pre-training", () => {
  const stdout = runWithThreads(
    `
    let pretrainings = 0;
    const onProgress = ({ stage, epoch }) => {
      if (stage === "pre-training" && epoch === 10) pretrainings++;
      if (stage === "object") writeFileSync("pretrained", "");
    };
    const methods = ["adapter", mine, { label: "again", method: mine }, "gpf", "finetune", "gpf-plus"];
    // The calling thread pre-trains for an object, which only it can run. The worker loads after that.
    const create = (setup) => {
      const head = new Linear(setup.parameters.at("head"), setup.featureCount, setup.classCount);
      const logits = ({ features }, rows) => head.forward(features.at(rows));
      return { logits, trainer: () => (batch) => taskLoss(logits(batch.graph, batch.train.rows), batch) };
    };
    const late = { name: "object", pretrained: true, create };
    await compare(graph, { ...options, runs: 1, methods: [late, ...methods], onProgress });
    console.log(pretrainings);`,
    { atLoad: `if (!isMainThread) ${waitFor("pretrained")}` },
  );
  expect(stdout).toBe("1\n");
});

test.each([
  ["throw new InputError('Mend this.');", "true InputError Mend this."],
  ["throw new RangeError('A fault.');", "false RangeError A fault."],
  ["process.exit(0);", "false Error A worker thread ended before its jobs did."],
])("%s in a thread fails the study", (inWorker, expected) => {
  const script = `await compare(graph, { ...options, methods: [mine] })
    .catch((error) => console.log(error instanceof InputError, error.name, error.message));`;
  expect(runWithThreads(script, { inWorker })).toBe(`${expected}\n`);
});

test("an abort stops every thread, and what was finished is kept", () => {
  const checkpoints = scratchFolder();
  const stdout = runWithThreads(`
    const endless = { label: "endless", method: mine, epochs: 1e9, patience: 1e9 };
    const stop = new AbortController();
    const study = { ...options, methods: [mine, endless], checkpoints: ${JSON.stringify(checkpoints)} };
    const onJobs = ({ done }) => done === 2 && stop.abort(new Error("Enough."));
    await compare(graph, { ...study, signal: stop.signal, onJobs }).catch(({ message }) => console.log(message));`);
  expect(stdout).toBe("Enough.\n");
  expect(readdirSync(checkpoints)).toHaveLength(2);
});

test("each job is taken once, and a seed is shared only when none is left to begin", () => {
  const board = boardOf([["a1", "a2", "a3"], ["b1"], ["c1"]]);
  const [slow, quick] = [takeJobs(board), takeJobs(board)];
  expect(slow.next().value).toBe("a1");
  expect([...quick]).toEqual(["b1", "c1", "a2", "a3"]);
  expect([...slow]).toEqual([]);
});

test.each([
  { jobs: 1, nodeCount: 1e3, threads: 8, lanes: 1 },
  { jobs: 70, nodeCount: 1e3, threads: 1, lanes: 1 },
  { jobs: 70, nodeCount: 1e3, threads: 2, lanes: 2 },
  { jobs: 3, nodeCount: 1e3, threads: 8, lanes: 3 },
  { jobs: 3, nodeCount: 1e5, threads: 2, lanes: 1 },
  { jobs: 70, nodeCount: 1e10, threads: 64, lanes: 1 },
  { jobs: 70, nodeCount: 1e3, threads: 2, device: "cuda", lanes: 1 },
])("%j", ({ jobs, nodeCount, threads, device = "cpu", lanes }) => {
  const graph = { nodeCount, features: [], links: { neighbours: [] } };
  const job = { recipe: resolveRecipe({ method: "adapter" }) };
  const pending = [...Array(jobs).fill({ job, method: METHODS.adapter }), { job, method: METHODS.constant }];
  expect(chooseLanes({ setting: { graph, conditions: { device } }, pending }, threads)).toBe(lanes);
});
