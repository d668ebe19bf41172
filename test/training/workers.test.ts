// The addon in worker threads, and at exit. Both run the built package.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { expect, test } from "vitest";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { train } from "../../src/study/train.ts";
import { heldMemory } from "../support/memory.ts";
import { runNode } from "../support/processes.ts";

const PACKAGE = new URL("../../dist/index.js", import.meta.url).href;

function trainInWorker(nodes, options) {
  const code = `
    import { parentPort } from "node:worker_threads";
    import { syntheticLending, train } from "${PACKAGE}";
    const options = ${JSON.stringify(options)};
    const onProgress = () => options.pretrainEpochs > 1000 && parentPort.postMessage("under way");
    const { predictions } = await train(syntheticLending({ nodes: ${nodes} }), { ...options, onProgress });
    parentPort.postMessage(predictions.scores);`;
  return new Worker(new URL(`data:text/javascript,${encodeURIComponent(code)}`));
}

test("workers that train at once get the bits of a lone run", async () => {
  const options = { pretrainEpochs: 30, epochs: 30 };
  const results = await Promise.all([1, 2].map(() => once(trainInWorker(4000, options), "message")));
  const { predictions } = await train(syntheticLending({ nodes: 4000 }), options);
  for (const [scores] of results) expect(scores).toEqual(predictions.scores);
});

test("a terminated worker frees its memory", async () => {
  const startAndTerminate = async () => {
    const worker = trainInWorker(20_000, { method: "adapter", pretrainEpochs: 1e9, width: 96 });
    await once(worker, "message");
    const during = process.memoryUsage.rss();
    await worker.terminate();
    return during - process.memoryUsage.rss();
  };
  // Its tensors come to more than this; the worker's own heap comes to less.
  expect(await startAndTerminate()).toBeGreaterThan(90 * 2 ** 20);

  const afterOne = heldMemory().besideHeap;
  for (let round = 0; round < 5; round++) await startAndTerminate();
  expect(heldMemory().besideHeap - afterOne).toBeLessThan(90 * 2 ** 20);
});

test("a process exits cleanly in the middle of training", () => {
  const code = `
    import { syntheticLending, train } from "${PACKAGE}";
    await train(syntheticLending(), { onProgress: () => process.exit(0) });
    process.exit(1);`;
  const { status, stderr } = runNode(["--input-type=module", "-e", code]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});
