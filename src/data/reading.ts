// Checks that the loader's options agree with each other, and turns them into what to read.

import { InputError, option } from "../errors.ts";
import { nameKey, type ReadOptions, tableReadingOf } from "../io/index.ts";
import { quoted } from "../wording.ts";
import { isAmong, parseCuts } from "./cuts.ts";
import type { TableOptions } from "./options.ts";

const OF_THE_LABEL = ["positive", "favourable", "unlabelled", "incumbent"] as const;

const given = (...names: (string | undefined)[]) => names.filter((name) => name !== undefined);

export function readOptionsFor(options: TableOptions): ReadOptions {
  const { id, label, split, splitBy, weight, incumbent, features } = options;
  const { sensitive = [], groupProbabilities = [], drop = [], categorical = [] } = options;
  const text = given(id, label, split, ...sensitive);
  const numeric = given(splitBy, weight, incumbent, ...groupProbabilities, ...(features ?? []));
  checkOneRoleEach([...text, ...numeric], drop);
  checkAgreement(options);
  return {
    ...tableReadingOf(options),
    text: [...text, ...categorical],
    numeric,
    skip: drop,
    others: features ? "skip" : "numeric",
  };
}

function checkOneRoleEach(roles: readonly string[], drop: readonly string[]): void {
  const keys = roles.map(nameKey);
  const twice = [...roles, ...drop].find((name, at) => keys.slice(0, at).includes(nameKey(name)));
  if (twice !== undefined)
    throw new InputError(`Column ${quoted(twice)} is named for two roles. Choose one.`);
}

function checkAgreement(options: TableOptions): void {
  const { label, sensitive = [], split, splitBy, neighbours } = options;
  const stray = parseCuts(options.cut).find(
    ({ column }) => !isAmong({ name: column }, given(label, ...sensitive)),
  );
  if (stray) {
    const problem = `${quoted(stray.column)} is neither the label nor a sensitive column.`;
    throw new InputError(`Option ${option("cut")}: ${problem}`);
  }
  const orphan = OF_THE_LABEL.find((name) => options[name] !== undefined);
  if (orphan && label === undefined)
    throw new InputError(`Option ${option(orphan)} needs a label. Name its column with ${option("label")}.`);
  if (splitBy === undefined) return;
  if (split !== undefined)
    throw new InputError(`${option("split")} and ${option("splitBy")} each give the split. Choose one.`);
  if (neighbours > 0) {
    throw new InputError(
      `With ${option("splitBy")}, later rows take no part in training, so they cannot be linked to their nearest. Leave out ${option("neighbours")}.`,
    );
  }
}
