import { readdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import {
  drawSplit,
  encodedNames,
  fitEncoding,
  loadDataset,
  loadGraph,
  rowsIn,
} from "../../src/data/index.ts";
import { download, gitHash } from "../../src/storage/download.ts";
import { dataDir } from "../support/real-data.ts";
import { scratchFolder } from "../support/scratch.ts";
import { expectRefusal } from "./support.ts";

async function serve(handler) {
  const server = createServer(handler);
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

// Every test has a mirror on loopback and an empty cache, so none can reach the published addresses.
beforeEach(async () => {
  vi.stubEnv("FPROMPT_MIRROR", await serve((_, response) => response.writeHead(404).end()));
  vi.stubEnv("FPROMPT_CACHE", scratchFolder());
  vi.stubEnv("FPROMPT_DATA", "");
});
afterEach(() => vi.unstubAllEnvs());

describe("downloads", () => {
  const BODY = Buffer.from("hello\n");
  const HASH = "ce013625030ba8dba906f756967f9e9ca394464a";

  test("the checksum is git's", () => expect(gitHash(BODY)).toBe(HASH));

  test("concurrent ones leave one whole file", async () => {
    const url = await serve((_, response) => response.end(BODY));
    const folder = scratchFolder();
    const onProgress = vi.fn();
    await Promise.all([1, 2, 3].map(() => download(url, HASH, join(folder, "a.txt"), { onProgress })));
    expect(readdirSync(folder)).toEqual(["a.txt"]);
    expect(readFileSync(join(folder, "a.txt"))).toEqual(BODY);
    expect(onProgress).toHaveBeenCalledWith({ stage: "download", name: "a.txt", done: 6, total: 6 });
  });

  test.each([
    ["a wrong checksum", (_, response) => response.end("jello\n"), /checksum is wrong/],
    [
      "a dropped connection",
      (_, response) => response.write("hel", () => response.destroy()),
      /save it as .*a\.txt/,
    ],
  ])("%s leaves nothing", async (_, handler, message) => {
    const folder = scratchFolder();
    await expectRefusal(download(await serve(handler), HASH, join(folder, "a.txt"), {}), message);
    expect(readdirSync(folder)).toEqual([]);
  });

  test("an abort leaves nothing", async () => {
    const url = await serve((_, response) => response.write("hel"));
    const [folder, controller] = [scratchFolder(), new AbortController()];
    const watch = { signal: controller.signal, onProgress: () => controller.abort() };
    await expect(download(url, HASH, join(folder, "a.txt"), watch)).rejects.toMatchObject({
      name: "AbortError",
    });
    expect(readdirSync(folder)).toEqual([]);
  });

  test("errors say which file to put where", async () => {
    await expectRefusal(
      loadDataset("german"),
      /dataset\/german\/german.csv: .*404.*save it as .*german.german.csv/,
    );
    await expectRefusal(
      loadDataset("nba", { dataDir: scratchFolder() }),
      /nba.csv is missing. Save http.*NBA\/nba.csv/,
    );
    await expectRefusal(loadDataset("constructor"), /no data set "constructor".*credit-small/);
  });
});

describe.skipIf(!dataDir)("real data", () => {
  test.each([
    ["credit", 30_000, 1_421_858, 13, 6000],
    ["credit-small", 30_000, 137_377, 13, 6000],
    ["german", 1000, 21_742, 27, 500],
    ["income", 14_821, 42_831, 14, 4605],
    ["nba", 403, 10_621, 96, 156],
    ["pokec-ba", 7949, 16_004, 241, 2314],
  ])("%s has its published size", async (name, ...sizes) => {
    const graph = await loadDataset(name, { dataDir });
    const width = encodedNames(fitEncoding(graph, { sensitiveAsFeature: true })).length;
    const training = rowsIn(drawSplit(graph, 1), "train").length;
    expect([graph.nodeCount, graph.links.neighbours.length / 2, width, training]).toEqual(sizes);
    const exclusive = { german: ["Single"], income: ["native-country"] }[name] ?? [];
    const warnings = exclusive.map((column) => expect.stringContaining(`In "${column}", some value is held`));
    expect([graph.labels.names.length, graph.groups.names.length, graph.warnings]).toEqual([2, 2, warnings]);
  });

  test.each([
    ["german", "german"],
    ["income", "income"],
    ["nba", "nba"],
    ["pokec-ba", "pokec_ba"],
  ])("%s is downloaded once, with its credit", async (name, folder) => {
    const handler = vi.fn((request, response) =>
      response.end(readFileSync(join(dataDir, folder, basename(request.url)))),
    );
    vi.stubEnv("FPROMPT_MIRROR", await serve(handler));
    await loadDataset(name);
    expect((await loadDataset(name)).summary[0]).toMatch(/^Data set .*(20\d\d|Kohavi)/);
    expect(handler).toHaveBeenCalledTimes(2);
  });

  test.each(["z", "n"])("the first rows of pokec-%s load", async (letter) => {
    const folder = scratchFolder();
    symlinkSync(realpathSync(join(dataDir, "pokec_heads")), join(folder, `pokec_${letter}`));
    const { labels, groups, features } = await loadDataset(`pokec-${letter}`, { dataDir: folder });
    expect([labels.names, groups.names]).toEqual([
      ["0", "1"],
      ["0", "1"],
    ]);
    expect(features.length + 1).toBe({ z: 277, n: 266 }[letter]);
  });

  test("Cora loads with its own split, seven classes and no groups", async () => {
    const [nodes, edges] = ["cora.csv.gz", "cora_edges.txt"].map((name) => join(dataDir, "cora", name));
    const { labels, groups, split } = await loadGraph({
      nodes,
      edges,
      id: "id",
      label: "label",
      split: "split",
    });
    expect([labels.names.length, groups]).toEqual([7, undefined]);
    expect(["train", "val", "test"].map((part) => rowsIn(split, part).length)).toEqual([140, 500, 1000]);
  });
});
