// Trains the default model in stages: the table branch, what the links add to it, and then the frontier.

import { add, Random, type Scope, tensor } from "../autograd/index.ts";
import { Parameters, type Weights } from "../nn/index.ts";
import { cutOf, limitsOf, marginsOf } from "../policy/index.ts";
import {
  type Blueprint,
  deciding,
  type Fit,
  owning,
  panelOf,
  policyOutcome,
  type Setup,
  validate,
  type Work,
} from "../training/index.ts";
import { isLower, type TrainedGraphBranch, trainGraphBranch } from "./graph-branch.ts";
import { type FPromptOptions, usesPaperParts } from "./options.ts";
import { checkDirections } from "./table/directions.ts";
import { Folds } from "./table/folds.ts";
import { mitigate } from "./table/mitigate.ts";
import { bestWithin, type TrainedTable, trainTable } from "./table/train.ts";

/** More rows would tell the gaps little better. */
const MOST_JUDGED = 60_000;

/** Whether the user's options ask for the graph branch, whatever validation finds. */
const asksForGraph = ({ blueprint: { options }, isTransferred }: Work<FPromptOptions>) =>
  options.links === "graph" || (options.links === "auto" && (isTransferred || usesPaperParts(options)));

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

type Links = FPromptOptions["links"];

export async function fitTwoBranches(owner: Scope, work: Work<FPromptOptions>): Promise<Fit> {
  const { blueprint, task } = work;
  const { options, settings, classCount } = blueprint;
  const { graph, favourable } = task;
  checkDirections(blueprint.encoding, settings);
  const folds = new Folds(task);
  const train = (links: Links, stage: string, rival?: TrainedTable) =>
    trainTable(owner, setupOf(owner, blueprint, links), folds, { task, watcher: work.watcher(stage) }, rival);

  const alone = await train("none", "table");
  const mustLink = options.links === "means" || asksForGraph(work);
  const triesLinks = mustLink || (options.links === "auto" && graph.hasLinks);
  const linked = triesLinks
    ? await train("means", "table and links", mustLink ? undefined : alone)
    : undefined;
  const linksHelp =
    linked && !linked.lagged && isLower(folds.losses(linked.heldOut), folds.losses(alone.heldOut));
  const table = linked && (linksHelp || mustLink) ? linked : alone;

  let graphBranch: TrainedGraphBranch | undefined;
  if (asksForGraph(work) || (linksHelp && options.links === "auto")) {
    const backbone = await work.backbone();
    const heldOut = owner.keep(() =>
      folds.heldOut(folds.batches(4096, table.links), (batch) => table.branch.memberLogits(batch)),
    );
    graphBranch = await owning(graph.device, (own) =>
      trainGraphBranch(
        setupOf(own, blueprint, "graph", backbone),
        { task, watcher: work.watcher("fprompt") },
        { folds, heldOut },
        asksForGraph(work),
      ),
    );
  }

  const priorShift = folds.classWeights.map((weight) => (settings.priorCorrection ? Math.log(weight) : 0));
  const panelFor = (count: number) => {
    const weights = folds.weights
      .slice(0, count)
      .map((weight, row) => weight * folds.classWeights[folds.labels[row]]);
    const isEven = weights.every((weight) => weight === 1);
    return panelOf(task, blueprint, folds.nodes.subarray(0, count), isEven ? undefined : weights);
  };
  const count = Math.min(folds.nodes.length, MOST_JUDGED);
  const panel = panelFor(count);
  const offsets = owner.keep(() => {
    const logits =
      graphBranch?.logits.subarray(0, count * classCount) ?? new Float32Array(count * classCount);
    return add(tensor(logits, [count, classCount]), tensor(priorShift));
  });
  const { frontier, moveTo } = await mitigate(
    owner,
    table,
    { folds, panel, offsets },
    limitsOf(settings),
    work.watcher("frontier"),
  );

  const links: Links = graphBranch ? "graph" : table === linked ? "means" : "none";
  const modelAt = (position: number) => {
    const { reading } = frontier.points[position];
    const { heldOut, ensemble } = moveTo(frontier.points[position]);
    const weights = {
      ...graphBranch?.weights,
      ...table.parameters.export(),
      priorShift: { shape: [classCount], values: Float32Array.from(priorShift) },
    };
    const point =
      position === 0 || "share" in task.point ? task.point : { share: frontier.points[0].reading.share };
    const cut = cutOf(
      point,
      marginsOf(ensemble, classCount, favourable),
      favourable,
      panel.rows.people.weights,
    );
    const model = deciding(
      { blueprint: { ...blueprint, options: { ...options, links } }, weights },
      point,
      cut,
      favourable,
    );
    return { ...model, validation: validate(panel, heldOut, reading) };
  };
  const chosen = frontier.choose();
  const unmitigated = modelAt(0);
  const model = chosen === 0 ? unmitigated : modelAt(chosen);

  const checked = panelFor(table.heldOut.length / classCount);
  const validated = (logits: Float32Array) =>
    validate(
      checked,
      logits.map((logit, cell) => logit + priorShift[cell % classCount]),
    ).metrics;
  const readings = frontier.points.map(({ reading }) => reading);
  return {
    ...model,
    unmitigated,
    bestEpoch: table.bestStep,
    curve: table.checks.map(({ step, loss, logits }) => ({
      epoch: step,
      loss,
      validation: validated(logits),
    })),
    policy: policyOutcome(task, model.blueprint, panel, readings, chosen),
    ...(linked && {
      links: {
        // A model that was given up is compared with its rival at the same step.
        without: validated(
          bestWithin(alone.checks, linked.lagged ? linked.checks.at(-1)?.step : undefined).logits,
        ).auc,
        with: validated(linked.heldOut).auc,
        used: links !== "none",
      },
    }),
  };
}
