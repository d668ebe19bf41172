// Calls that would otherwise fail obscurely, or be ignored.
import { expect, test } from "vitest";
import { createGraph } from "../../src/data/load.ts";
import { loadModel } from "../../src/model/model.ts";
import { compare } from "../../src/study/compare.ts";
import { formatComparison } from "../../src/study/comparison-output.ts";
import { pretrain } from "../../src/study/pretrain.ts";
import { search } from "../../src/study/search.ts";
import { train } from "../../src/study/train.ts";
import { writeReport } from "../../src/study/write-report.ts";
import { range } from "../support/matrices.ts";

const threeClasses = () =>
  createGraph({ nodes: range(60).map((x) => ({ x, tier: x % 3 })), label: "tier", neighbours: 0 });

test.each([train, pretrain, compare, search])("a graph that was not awaited is refused by %o", (call) =>
  expect(call(threeClasses())).rejects.toThrow(/is no graph. Await loadGraph/),
);

test("a threshold among three classes is refused", async () => {
  const options = { method: "mlp", epochs: 1, threads: 1, threshold: 0.7 };
  await expect(train(await threeClasses(), options)).rejects.toThrow(/`threshold` .* has 3.*`positive`/);
});

test("a path that is left out, or stands in the wrong place, is named as the cause", async () => {
  const result = await train(await threeClasses(), { method: "mlp", epochs: 1, threads: 1 });
  await expect(result.model.save()).rejects.toThrow(/path of the file to write/);
  await expect(loadModel()).rejects.toThrow(/path of the file to read/);
  await expect(writeReport(result)).rejects.toThrow(/path of the file to write/);
  await expect(writeReport("report.html", result)).rejects.toThrow(/result .* then a path/);
});

test("a stored result with no policy, as 0.1.0 wrote them, still makes a table, and is refused as a report", async () => {
  const options = { epochs: 1, threads: 1, runs: 1 };
  const { alerts, policy, ...compared } = await compare(await threeClasses(), {
    ...options,
    methods: ["mlp"],
  });
  expect(formatComparison(compared)).toMatch(/mlp/);
  const { runs, summary, config } = compared.methods.mlp;
  const trained = { data: compared.data, config, runs, summary, yardsticks: {} };
  await expect(writeReport(trained, "report.html")).rejects.toThrow(/from fprompt 0.1.0/);
});
