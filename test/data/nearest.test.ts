import { expect, test } from "vitest";
import { openDevice } from "../../src/autograd/index.ts";
import { createGraph, encode, fitEncoding, NearestRows, syntheticLarge } from "../../src/data/index.ts";
import { pointsOf } from "../../src/data/nearest.ts";
import { Draws } from "../../src/draws.ts";
import { expectRefusal, pairs } from "./support.ts";

test("each row is linked to its nearest by features, never by label, group or id", async () => {
  // Rows 10 and 60 differ by 1 in x, and in everything else.
  const nodes = Array.from({ length: 100 }, (_, id) => {
    const half = Math.floor(id / 50);
    return { id, x: 10 * (id % 50) + half, y: half, group: half };
  });
  const graph = await createGraph({ nodes, id: "id", label: "y", sensitive: "group", neighbours: 1 });
  // The outermost values share a rank.
  const inner = pairs(graph).filter((pair) => /^[1-3]\d /.test(pair));
  expect(inner).toEqual(Array.from({ length: 30 }, (_, at) => `${10 + at} ${60 + at}`));
});

test("fewer rows than neighbours are all linked", async () => {
  expect(pairs(await createGraph({ nodes: { x: [1, 2, 4] }, neighbours: 10 }))).toEqual([
    "0 1",
    "0 2",
    "1 2",
  ]);
  expect(pairs(await createGraph({ nodes: { x: [1] }, neighbours: 10 }))).toEqual([]);
});

test("ties do not depend on the order of the rows", async () => {
  const random = new Draws(1);
  const rows = Array.from({ length: 300 }, (_, id) => ({ id, a: random.below(6), b: random.below(6) }));
  const linked = async (nodes) => pairs(await createGraph({ nodes, id: "id", neighbours: 12 }));
  expect(await linked(random.shuffle([...rows]))).toEqual(await linked(rows));
});

test("a query finds the same rows alone and in bulk, at any thread count, and memory is given back", async () => {
  const graph = syntheticLarge({ nodes: 1000, edges: 0, features: 13 });
  const encoding = fitEncoding(graph);
  const encoded = pointsOf(encode(graph, encoding), encoding);
  const devices = [1, 2].map((threads) => openDevice({ threads }));
  const [one, two] = devices.map((device) => new NearestRows(encoded, graph.ids, device));
  const singly = graph.ids.flatMap((_, row) => [
    ...one.find(encoded.values.subarray(13 * row, 13 * row + 13), 4),
  ]);
  expect([...(await two.findAll(encoded.values, 4))]).toEqual(singly);
  expect(singly.filter((_, at) => at % 4 === 0).map(String)).toEqual(graph.ids);
  one.dispose();
  two.dispose();
  expect(devices.map((device) => device.memory().liveBytes)).toEqual([0, 0]);
});

const wide = (rows, columns) => {
  const values = Float32Array.from({ length: rows }, (_, row) => (row % 1000) / 2);
  return Object.fromEntries(Array.from({ length: columns }, (_, column) => [`x${column}`, values]));
};

test("linking can be aborted, and then holds no memory", async () => {
  const controller = new AbortController();
  const onProgress = () => setImmediate(() => controller.abort());
  const linking = createGraph({
    nodes: wide(100_000, 4),
    neighbours: 10,
    signal: controller.signal,
    onProgress,
  });
  await expect(linking).rejects.toMatchObject({ name: "AbortError" });
  expect(openDevice().memory().liveBytes).toBe(0);
});

test("a table past the stated size is refused", () =>
  expectRefusal(
    createGraph({ nodes: wide(1_500_000, 9), neighbours: 10 }),
    /limit is 1,490,711 rows.*`edges`/,
  ));

test("linking runs on the threads that were asked for", async () => {
  const live = [];
  const onProgress = () =>
    live.push([openDevice({ threads: 1 }), openDevice()].map((on) => on.memory().liveBytes > 0));
  await createGraph({ nodes: wide(100, 2), neighbours: 10, threads: 1, onProgress });
  expect(live.at(-1)).toEqual([true, false]);
});
