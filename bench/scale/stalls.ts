// Trains on a table and scores it through the API, and prints the longest that each call held up the event loop, in ms.
import { setTimeout } from "node:timers/promises";
import { loadGraph } from "#lib/data/index";
import { train } from "#lib/study/index";

export type Stalls = Record<string, number>;

const stalls: Stalls = {};

async function watched<Result>(name: string, call: () => Promise<Result>): Promise<Result> {
  let last = performance.now();
  const timer = setInterval(() => {
    stalls[name] = Math.max(stalls[name] ?? 0, performance.now() - last);
    last = performance.now();
  }, 1);
  const result = await call();
  // The call's last stretch counts too.
  await setTimeout(2);
  clearInterval(timer);
  return result;
}

const [nodes, threads] = [process.argv[2], Number(process.argv[3])];
const graph = await watched("loadGraph", () => loadGraph({ nodes, label: "label", sensitive: "group" }));
const { model } = await watched("train", () => train(graph, { maxParityGap: 0.02, threads }));
await watched("predict", () => model.predict(graph, { threads }));
console.log(JSON.stringify(stalls));
