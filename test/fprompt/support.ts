// A synthetic table with a proxy for the group, and ways to train on it and to try a model on fresh people.
import { createGraph } from "../../src/data/index.ts";
import { Draws } from "../../src/draws.ts";
import { train } from "../../src/study/train.ts";
import { range } from "../support/matrices.ts";

/** `a` and `b` tell the outcome, `z` is noise, and `p` tells both the outcome and the group. */
export function people(count, { seed = 1, minority = 0.4, offset = 0 } = {}) {
  const draws = new Draws(seed, "people");
  return range(count).map((row) => {
    const isMinority = draws.uniform() < minority;
    const [a, b, z] = range(3).map(() => draws.normal());
    const p = 0.7 * draws.normal() + (isMinority ? -1 : 0.5);
    const label = +(draws.uniform() < 1 / (1 + Math.exp(-(1.5 * a + b + p + offset))));
    const part = ["train", "train", "val", "test"][row % 4];
    return { a, b, z, p, group: isMinority ? "few" : "many", label, part };
  });
}

export const ROLES = { label: "label", sensitive: "group", split: "part" };
export const UNMITIGATED = { maxGap: 1 };

export async function trained(nodes, options = {}, roles = {}) {
  return train(await createGraph({ nodes, ...ROLES, ...roles }), { threads: 1, ...options });
}

export const changed = (rows, change) => rows.map((row, index) => ({ ...row, ...change(row, index) }));

/** The share of approvals in each group of `column`, among the rows that `counts` picks. */
export function ratesBy(column, rows, decisions, counts = (_) => true) {
  const groups = new Map();
  rows.forEach((row, index) => {
    if (!counts(row)) return;
    const [approved, all] = groups.get(row[column]) ?? [0, 0];
    groups.set(row[column], [approved + decisions[index], all + 1]);
  });
  return [...groups.values()].map(([approved, all]) => approved / all);
}

export const spreadOf = (rates) => Math.max(...rates) - Math.min(...rates);
export const shareOf = (decisions) => decisions.reduce((all, one) => all + one, 0) / decisions.length;
export const flipped = (one, other) => shareOf(one.map((decision, row) => +(decision !== other[row])));
