// The default method: a table branch, and FPrompt where links help. Under the paper's preset, FPrompt alone.

import { add, concatenate, scope } from "../autograd/index.ts";
import { pretrainingSchema } from "../pretrain/index.ts";
import { defineMethod, type Network, owning, type Setup } from "../training/index.ts";
import { FPrompt } from "./network.ts";
import { type FPromptOptions, fpromptOptions, PAPER_OPTIONS, usesPaperParts } from "./options.ts";
import { TableBranch } from "./table/branch.ts";
import { HOPS } from "./table/hops.ts";
import { fitTwoBranches } from "./two-branches.ts";

const TABLE_ONLY = ["links", "units", "tableRate", "lasso", "dropout"];
const GRAPH_ONLY = [
  ...Object.keys(pretrainingSchema.shape),
  ...["learningRate", "weightDecay", "validateEvery", "patience", "gapWeight", "skip"],
  ...Object.keys(fpromptOptions.shape).filter((name) => name !== "table" && !TABLE_ONLY.includes(name)),
];

function twoBranches(setup: Setup<FPromptOptions>): Network {
  const { links } = setup.options;
  const table = new TableBranch(setup);
  const prompted = links === "graph" ? new FPrompt(setup) : undefined;
  return {
    readsLinks: links !== "none",
    hops: HOPS,
    logits: (graph, rows) =>
      prompted
        ? add(
            scope(() => table.logits(graph, rows)),
            prompted.logits(graph, rows),
          )
        : table.logits(graph, rows),
    hiddenLayer: (person) => (prompted?.loners?.areScored ? undefined : table.hiddenLayer(person)),
    trainer() {
      throw new TypeError("The two branches train in stages, by the method's own fit.");
    },
    embed: (graph) =>
      prompted ? concatenate([table.embed(graph), prompted.embed(graph)], 1) : table.embed(graph),
    diagnostics: (examination) => prompted?.diagnostics(examination) ?? {},
  };
}

export const fprompt = defineMethod({
  name: "fprompt",
  options: fpromptOptions,
  paperOptions: PAPER_OPTIONS,
  // The graph branch learns only what the table branch leaves, and a longer pre-training adds nothing to that.
  defaults: { pretrainEpochs: 25, pretrainLearningRate: 0.005 },
  pretrained: true,
  fair: true,
  needsGroupsToPredict: ({ groupsOverride }) => groupsOverride,
  needsStatedGroups: (options) => !options.table || usesPaperParts(options),
  holdsDirections: ({ table }) => table,
  ignores: ({ table, links }) => (!table ? TABLE_ONLY : links === "graph" ? [] : GRAPH_ONLY),
  candidates: (options) => [options.epsilon].flat().map((epsilon) => ({ ...options, epsilon })),
  fairnessWeight: { name: "maxGap", values: [1, 0.1, 0.05, 0.02, 0.01] },
  searchSpace: {
    units: [8, 16, 32, 64],
    lasso: [0.05, 0.1, 0.2, 0.4],
    tableRate: [0.003, 0.007, 0.015],
  },
  create: (setup) => (setup.options.table ? twoBranches(setup) : new FPrompt(setup)),
  fit: (work) =>
    work.blueprint.options.table
      ? owning(work.task.graph.device, (owner) => fitTwoBranches(owner, work))
      : undefined,
});
