// The settings that a result lists: those that the trained models depend on.

import type { RunResult } from "./evaluation.ts";
import type { describeRecipe, Recipe } from "./recipe.ts";

type Described = ReturnType<typeof describeRecipe>;

export type UsedSettings = Pick<Described, "method" | "preset" | "methodOptions"> & Partial<Described>;

/** Leaves out what the method ignored in every run. */
export function usedSettings<Config extends Described>(
  config: Config,
  { method }: Recipe,
  runs: readonly RunResult[],
): UsedSettings & Omit<Config, keyof Described> {
  const ignored = runs.map(({ chosen }) => [
    ...(method.ignores?.(chosen) ?? []),
    ...(method.fair ? [] : ["gapWeight"]),
  ]);
  const used = (settings: object) =>
    Object.fromEntries(
      Object.entries(settings).filter(([name]) => !ignored.every((own) => own.includes(name))),
    );
  const { methodOptions } = config;
  const isRecord = typeof methodOptions === "object" && methodOptions !== null;
  return { ...(used(config) as Config), methodOptions: isRecord ? used(methodOptions) : methodOptions };
}

/** The same settings, with the values that validation chose in place of those that it started from. */
export function withChosen<Config extends UsedSettings>(
  config: Config,
  run: RunResult,
  trial: object = {},
): Config {
  const overlay = (settings: unknown, values: unknown) => {
    const chosen = Object.entries(values ?? {}).filter(([name]) => name in Object(settings));
    return { ...Object(settings), ...Object.fromEntries(chosen) };
  };
  const shared = Object.fromEntries(Object.entries(trial).filter(([name]) => !(name in Object(run.chosen))));
  return { ...overlay(config, shared), methodOptions: overlay(config.methodOptions, run.chosen) };
}
