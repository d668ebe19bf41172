// The time of a step at each width, for every method, backbone and pre-training strategy.
import { Scope, type Tensor } from "#lib/autograd/index";
import { METHODS } from "#lib/methods/index";
import { BACKBONES } from "#lib/nn/index";
import { STRATEGIES, startPretraining } from "#lib/pretrain/index";
import { type Recipe, type RecipeOptions, resolveRecipe } from "#lib/study/recipe";
import { Run } from "#lib/study/run";
import { startTraining } from "#lib/training/fit";
import { figure, progress, type Section, times } from "../support/results.ts";
import { geometricMean, medianMs } from "../support/timing.ts";
import type { Input } from "./inputs.ts";

export interface Effort {
  readonly threads: number;
  readonly widths: readonly number[];
  readonly calls: number;
  readonly budgetMs: number;
  readonly wanted: (name: string) => boolean;
}

interface Row {
  readonly name: string;
  /** The name of the row that it is measured against. */
  readonly base: string;
  readonly options: RecipeOptions;
  /** Runs in a scope, which owns what it makes. */
  readonly start: (run: Run, recipe: Recipe) => () => Tensor;
}

/** Of a method's candidates, the first. Its backbone is left untrained, which costs a step the same. */
const tuning: Row["start"] = (run, recipe) => {
  const { task, blueprint } = run.prepare(recipe);
  const [options] = recipe.method.candidates?.(recipe.options) ?? [recipe.options];
  return startTraining({ ...blueprint, options }, task, {}).step;
};

const pretraining: Row["start"] = (run, recipe) =>
  startPretraining(run.prepare(recipe).task.graph, recipe.pretraining, 0).step;

/** The first key of the table is the base, unless another is named. */
function rowsOf(
  table: object,
  option: string,
  prefix: string,
  start: Row["start"],
  base = Object.keys(table)[0],
) {
  return Object.keys(table).map(
    (key): Row => ({
      name: `${prefix} ${key}`,
      base: `${prefix} ${base}`,
      options: { [option]: key },
      start,
    }),
  );
}

const ROWS = [
  ...rowsOf(METHODS, "method", "method", tuning, "gnn"),
  ...rowsOf(STRATEGIES, "pretrain", "pre-training by", pretraining),
  ...rowsOf(BACKBONES, "backbone", "infomax on backbone", pretraining),
  ...rowsOf(BACKBONES, "backbone", "fprompt on backbone", tuning),
];

async function timeStep(run: Run, { options, start }: Row, width: number, { calls, budgetMs }: Effort) {
  const owner = new Scope(run.device);
  const step = owner.run(() => start(run, resolveRecipe({ ...options, width })));
  const takeStep = () => owner.keep(() => void step());
  // The first step also works out what is constant.
  takeStep();
  const ms = await medianMs(takeStep, calls, budgetMs);
  owner.dispose();
  return ms;
}

export async function timeWidths({ title, graph }: Input, effort: Effort) {
  const { threads, widths, wanted } = effort;
  const rows = ROWS.filter(({ name }) => wanted(name));
  const figures: Record<string, Record<number, number>> = {};
  await Run.with(graph, { device: "cpu", threads, seed: 0 }, async (run) => {
    for (const row of rows) {
      progress(row.name);
      figures[row.name] = {};
      for (const width of widths) figures[row.name][width] = await timeStep(run, row, width, effort);
    }
  });

  const section: Section = {
    title: `A step on ${title} (median ms)`,
    header: ["Step", ...widths.map((width) => `Width ${width}`), "Against its base"],
    rows: rows.map(({ name, base }) => [
      name,
      ...widths.map((width) => figure(figures[name][width])),
      times(
        figures[base] && geometricMean(widths.map((width) => figures[name][width] / figures[base][width])),
      ),
    ]),
    notes: ["The bases are gnn, infomax and gcn. The ratio is a geometric mean over the widths."],
  };
  return { section, figures };
}
