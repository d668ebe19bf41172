// Whole tasks as users run them, through the API and through the command.
import { join } from "node:path";
import { audit } from "#lib/audit/audit";
import { loadGraph } from "#lib/data/load";
import { METHODS } from "#lib/methods/index";
import { drift } from "#lib/model/drift";
import { loadModel, type Model } from "#lib/model/model";
import { BACKBONES } from "#lib/nn/index";
import { STRATEGIES } from "#lib/pretrain/index";
import { pretrain } from "#lib/study/pretrain";
import { type TrainOptions, train } from "#lib/study/train";
import { writeReport } from "#lib/study/write-report";
import { COMMAND, run } from "../support/processes.ts";
import { figure, progress, type Section, times } from "../support/results.ts";
import { medianMs, timed } from "../support/timing.ts";
import type { Input } from "./inputs.ts";
import { auditTasks, formatTasks, policyTasks, scoringTasks } from "./use.ts";
import { flagsOf, type Tasks, type Ways } from "./ways.ts";
import type { Effort } from "./widths.ts";

const FEW_EPOCHS = { pretrainEpochs: 3, epochs: 3 };
const NEIGHBOURS = 10;
/** A task that takes this long is not run again to warm up. */
const SLOW_MS = 400;

function eachOf<Table extends object>(table: Table, prefix: string, ways: (key: keyof Table) => Ways): Tasks {
  return Object.fromEntries(
    Object.keys(table).map((key) => [`${prefix} ${key}`, () => ways(key as keyof Table)]),
  );
}

function trainingTasks({ graph, files, folder }: Input, threads: number): Tasks {
  const training = (given: TrainOptions): Ways => {
    const options = { ...given, ...FEW_EPOCHS, threads };
    return [() => train(graph, options), ["train", ...flagsOf({ ...files, ...options })]];
  };
  const pretraining = (strategy: keyof typeof STRATEGIES): Ways => {
    const options = { pretrain: strategy, pretrainEpochs: FEW_EPOCHS.pretrainEpochs, threads };
    const out = join(folder, "backbone.safetensors");
    return [() => pretrain(graph, options), ["pretrain", ...flagsOf({ ...files, ...options, out })]];
  };
  return {
    ...eachOf(METHODS, "train, method", (method) => training({ method })),
    ...eachOf(BACKBONES, "train, backbone", (backbone) => training({ backbone })),
    ...eachOf(STRATEGIES, "pretrain, pre-training by", pretraining),
  };
}

function otherTasks({ graph, files, folder, scores }: Input, { threads, widths }: Effort): Tasks {
  const { edges, ...table } = files;
  const { nodes, id, label, sensitive } = table;
  const inFolder = (name: string) => join(folder, name);
  const loading = (options: Parameters<typeof loadGraph>[0]): Ways => [
    () => loadGraph(options),
    ["train", ...flagsOf({ ...options, method: "constant", epochs: 1, threads })],
  ];

  const predicting = async (width: number): Promise<Ways> => {
    const [model, out] = [inFolder("model.safetensors"), inFolder("scores.csv")];
    const trained = await train(graph, { pretrainEpochs: 0, epochs: 1, width, threads });
    await trained.model.save(model);
    return [
      async () => (await loadModel(model)).predict(graph, { threads }),
      ["predict", ...flagsOf({ model, nodes, edges, id, out, threads })],
    ];
  };

  const withModel = async (use: (model: Model) => Promise<unknown>, words: string[]): Promise<Ways> => {
    const model = inFolder("explained.safetensors");
    await (await train(graph, { pretrainEpochs: 0, epochs: 1, threads })).model.save(model);
    return [
      async () => use(await loadModel(model)),
      [...words, ...flagsOf({ model, nodes, edges, id, threads })],
    ];
  };

  const auditOptions = { data: scores, label, sensitive };
  const { data, ...columns } = auditOptions;
  return {
    "load table and edges": () => loading(files),
    [`load table, link ${NEIGHBOURS} neighbours`]: () => loading({ ...table, neighbours: NEIGHBOURS }),
    ...Object.fromEntries(widths.map((width) => [`predict, width ${width}`, () => predicting(width)])),
    "predict with reasons": () =>
      withModel(
        (model) => model.predict(graph, { threads, reasons: 4 }),
        ["predict", ...flagsOf({ reasons: 4, out: inFolder("reasons.csv") })],
      ),
    drift: () => withModel((model) => drift(model, graph, { threads }), ["drift"]),
    audit: () => [() => audit(auditOptions), ["audit", data, ...flagsOf(columns)]],
    async "report of an audit"() {
      const result = await audit(auditOptions);
      const words = ["audit", data, ...flagsOf({ ...columns, out: inFolder("audit") })];
      return [() => writeReport(result, inFolder("audit.html")), words];
    },
    async "report of a training"() {
      const options = { ...FEW_EPOCHS, threads };
      const result = await train(graph, { ...options, yardsticks: true });
      const words = ["train", ...flagsOf({ ...files, ...options, out: inFolder("training") })];
      return [() => writeReport(result, inFolder("training.html")), words];
    },
  };
}

export async function timeTasks(input: Input, effort: Effort) {
  const { threads, budgetMs, wanted } = effort;
  const figures: Record<string, { apiMs: number; commandMs: number }> = {};
  for (const [name, prepare] of Object.entries({
    ...otherTasks(input, effort),
    ...formatTasks(input, threads),
    ...policyTasks(input, threads),
    ...scoringTasks(input, threads),
    ...auditTasks(input),
    ...trainingTasks(input, threads),
  })) {
    if (!wanted(name)) continue;
    progress(name);
    const [api, words] = await prepare();
    const [firstMs] = await timed(api);
    const apiMs = firstMs > SLOW_MS ? firstMs : await medianMs(api, 1, budgetMs);
    const commandMs = await medianMs(() => run(process.execPath, [COMMAND, ...words]), 1);
    figures[name] = { apiMs, commandMs };
  }

  const section: Section = {
    title: `Whole tasks on ${input.title} (ms)`,
    header: ["Task", "API", "Command", "Command against API"],
    rows: Object.entries(figures).map(([name, { apiMs, commandMs }]) => [
      name,
      figure(apiMs),
      figure(commandMs),
      times(commandMs / apiMs),
    ]),
    notes: [
      `The policies train in full. Other training is cut to ${FEW_EPOCHS.epochs} epochs of each stage, so it shows the cost of all but the steps. ` +
        "The API is handed a loaded graph or a finished result. The command runs once, from process " +
        "start and from files; to load, it trains the constant model. Linking uses every core.",
    ],
  };
  return { section, figures };
}
