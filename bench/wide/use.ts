// The tasks around a model: file formats, policies, reasons, drift and the audit's options.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { type AuditOptions, audit } from "#lib/audit/index";
import { loadGraph } from "#lib/data/index";
import { drift, loadModel } from "#lib/model/index";
import { type TrainOptions, train } from "#lib/study/index";
import { npy, npz, workbook } from "../support/writers.ts";
import { type Input, nodeRows } from "./inputs.ts";
import { flagsOf, type Tasks, tasksOf } from "./ways.ts";

type Rows = ReturnType<typeof nodeRows>;

const columnsOf = ([header, ...rows]: Rows) =>
  header.map((name, column) => ({ name: String(name), data: rows.map((row) => row[column]) }));

const csvOf = (rows: Rows) => Buffer.from(rows.join("\n"));

const FORMATS: Record<string, [name: string, bytesOf: (rows: Rows) => Uint8Array]> = {
  "gzipped CSV": ["nodes.csv.gz", (rows) => gzipSync(csvOf(rows))],
  "zipped CSV": ["nodes.zip", (rows) => zipSync({ "nodes.csv": csvOf(rows) })],
  Parquet: ["nodes.parquet", (rows) => new Uint8Array(parquetWriteBuffer({ columnData: columnsOf(rows) }))],
  "a workbook": ["nodes.xlsx", (rows) => workbook({ people: rows })],
  "NumPy arrays": [
    "nodes.npz",
    (rows) => {
      const typeOf = (cell: unknown) => (typeof cell === "string" ? "<U12" : "<f8");
      return npz(
        Object.fromEntries(columnsOf(rows).map(({ name, data }) => [name, npy(typeOf(data[0]), data)])),
      );
    },
  ],
};

export function formatTasks({ graph, files: { edges, ...table }, folder }: Input, threads: number): Tasks {
  return tasksOf("load table from", FORMATS, ([name, bytesOf]) => {
    const options = { ...table, nodes: join(folder, name) };
    writeFileSync(options.nodes, bytesOf(nodeRows(graph)));
    return [
      () => loadGraph(options),
      ["train", ...flagsOf({ ...options, method: "constant", epochs: 1, threads })],
    ];
  });
}

export function policyTasks({ graph, files, folder }: Input, threads: number): Tasks {
  const policies: Record<string, TrainOptions> = {
    "by default": {},
    "with a parity limit": { approve: 0.4, maxParityGap: 0.05 },
    "with an odds limit": { maxOddsGap: 0.1 },
    "with a least ratio": { minRatio: 0.8 },
    "with costs": { falseApprovalCost: 2, falseDenialCost: 1 },
    "with a direction": { increasing: [graph.features[0].name] },
  };
  return {
    ...tasksOf("policy", policies, (policy) => [
      () => train(graph, { ...policy, threads }),
      ["train", ...flagsOf({ ...files, ...policy, threads })],
    ]),
    async "policy with row weights"() {
      const [header, ...rows] = nodeRows(graph);
      const options = { ...files, nodes: join(folder, "weighted.csv"), weight: "weight" };
      writeFileSync(
        options.nodes,
        csvOf([[...header, "weight"], ...rows.map((cells, row) => [...cells, 1 + (row % 9)])]),
      );
      const weighted = await loadGraph(options);
      return [() => train(weighted, { threads }), ["train", ...flagsOf({ ...options, threads })]];
    },
  };
}

export function scoringTasks({ graph, files, folder }: Input, threads: number): Tasks {
  const { nodes, edges, id } = files;
  const [model, out] = [join(folder, "default.safetensors"), join(folder, "scored.csv")];
  const shared = flagsOf({ model, nodes, edges, id, threads });
  let saving: Promise<void> | undefined;
  const saved = async () => {
    saving ??= train(graph, { threads }).then((trained) => trained.model.save(model));
    await saving;
    return loadModel(model);
  };
  return {
    async "predict with reasons"() {
      const loaded = await saved();
      const words = ["predict", ...shared, ...flagsOf({ reasons: 4, out })];
      return [() => loaded.predict(graph, { reasons: 4, threads }), words];
    },
    async embed() {
      const loaded = await saved();
      return [
        () => loaded.embed(graph, { threads }),
        ["embed", ...shared, "--out", join(folder, "embeddings.csv")],
      ];
    },
    async drift() {
      const loaded = await saved();
      return [() => drift(loaded, graph, { threads }), ["drift", ...shared]];
    },
  };
}

const AUDITS: Record<string, Partial<AuditOptions>> = {
  "with weights": { weight: "weight" },
  "of the top tenth": { top: 0.1 },
  "by month": { by: ["month"] },
  "of two attributes": { sensitive: ["group", "region"] },
};

export function auditTasks({ scores }: Input): Tasks {
  return tasksOf("audit", AUDITS, (given) => {
    const options = { label: "label", sensitive: "group", ...given };
    return [() => audit({ ...options, data: scores }), ["audit", scores, ...flagsOf(options)]];
  });
}
