// Trains the unmitigated model: the table branch, and then whatever the links add to it.

import { Random, type Scope, slice } from "../autograd/index.ts";
import { Parameters, type Weights } from "../nn/index.ts";
import { type Blueprint, owning, type Setup, type Work } from "../training/index.ts";
import { isLower, type TrainedGraphBranch, trainGraphBranch } from "./graph-branch.ts";
import { type FPromptOptions, usesPaperParts } from "./options.ts";
import type { Folds } from "./table/folds.ts";
import { bestWithin, type TrainedTable, trainTable } from "./table/train.ts";

/** Whether the user's options ask for the graph branch, whatever validation finds. */
const asksForGraph = ({ blueprint: { options }, isTransferred }: Work<FPromptOptions>) =>
  options.links === "graph" || (options.links === "auto" && (isTransferred || usesPaperParts(options)));

type Links = FPromptOptions["links"];

export interface Branches {
  /** What reads the links. */
  readonly links: Links;
  readonly table: TrainedTable;
  readonly graphBranch?: TrainedGraphBranch;
  /** Held-out logits with the link means and without them, where they were tried. */
  readonly trial?: { readonly with: Float32Array; readonly without: Float32Array };
}

function setupOf(
  owner: Scope,
  blueprint: Blueprint<FPromptOptions>,
  links: Links,
  initial?: Weights,
): Setup<FPromptOptions> {
  const random = new Random(blueprint.seed);
  const parameters = Parameters.fresh(random.fork("weights"), initial);
  return {
    ...blueprint,
    options: { ...blueprint.options, links },
    parameters,
    random: random.fork("model"),
    cache: owner,
  };
}

/** Of the link means, only those that the frontier will read are kept, to make room for the graph branch. */
function withFewerMeans(table: TrainedTable, folds: Folds): TrainedTable {
  const { links } = table;
  const judged = links && slice(links, 0, 0, folds.judgedCount);
  links?.dispose();
  return { ...table, links: judged };
}

async function withGraphBranch(
  owner: Scope,
  work: Work<FPromptOptions>,
  folds: Folds,
  trained: TrainedTable,
) {
  const { blueprint, task } = work;
  const heldOut = owner.keep(() =>
    folds.heldOut(folds.batches(4096, trained.links), trained.branch.scorer()),
  );
  const table = owner.run(() => withFewerMeans(trained, folds));
  if (task.graph.isLarge) task.graph.device.trim();
  const backbone = await work.backbone();
  const graphBranch = await owning(task.graph.device, (own) =>
    trainGraphBranch(
      setupOf(own, blueprint, "graph", backbone),
      { task, watcher: work.watcher("fprompt") },
      { folds, heldOut },
      asksForGraph(work),
    ),
  );
  return { links: graphBranch ? "graph" : "means", table, graphBranch } as const;
}

export async function trainBranches(
  owner: Scope,
  work: Work<FPromptOptions>,
  folds: Folds,
): Promise<Branches> {
  const { blueprint, task } = work;
  const train = (links: Links, stage: string, rival?: TrainedTable) =>
    trainTable(owner, setupOf(owner, blueprint, links), folds, { task, watcher: work.watcher(stage) }, rival);

  const alone = await train("none", "table");
  const isAuto = blueprint.options.links === "auto";
  const mustLink = blueprint.options.links === "means" || asksForGraph(work);
  if (!mustLink && !(isAuto && task.graph.hasLinks)) return { links: "none", table: alone };

  const table = await train("means", "table and links", mustLink ? undefined : alone);
  // A model that was given up is compared with its rival at the same step.
  const rival = bestWithin(alone.checks, table.lagged ? table.checks.at(-1)?.step : undefined);
  const trial = { with: table.heldOut, without: rival.logits };
  const linksHelp = !table.lagged && isLower(folds.losses(table.heldOut), folds.losses(alone.heldOut));
  if (!linksHelp && !mustLink) return { links: "none", table: alone, trial };

  if (!asksForGraph(work) && !isAuto) return { links: "means", table, trial };
  return { ...(await withGraphBranch(owner, work, folds, table)), trial };
}
