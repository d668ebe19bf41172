// A small table of borrowers, and ways to write it and to compare what was loaded.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { createGraph, encode, fitEncoding, loadGraph } from "../../src/data/index.ts";
import { Draws } from "../../src/draws.ts";
import { InputError } from "../../src/errors.ts";
import { scratchFolder } from "../support/scratch.ts";

export const ROLES = { id: "user_id", label: "repaid", sensitive: "gender" };

export function people(count = 40, seed = 1) {
  const random = new Draws(seed);
  return Array.from({ length: count }, (_, row) => ({
    user_id: `u${row}`,
    age: 18 + random.below(50),
    income: (100_000 + random.below(8_000_000)) / 100,
    city: ["Zürich", "New York", "Lyon"][random.below(3)],
    owner: random.below(2) ? "yes" : "no",
    gender: "FM"[random.below(2)],
    repaid: random.below(2),
  }));
}

export const cycle = (values, count = 60) =>
  Array.from({ length: count }, (_, row) => values[row % values.length]);

/** Sixty rows of the given columns, beside one plain feature. */
export const create = (columns, options) =>
  createGraph({ nodes: { x: cycle([1, 2, 3, 4, 5, 6, 7]), ...columns }, ...options });

export const cellsOf = (rows) => [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(String))];

export const csv = (cells, separator = ",") => `${cells.map((row) => row.join(separator)).join("\n")}\n`;

export function file(content, name = "people.csv") {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

export const load = (content, options = {}) => loadGraph({ nodes: file(content), ...ROLES, ...options });

/** All that a model would see. */
export function essence(graph) {
  const { ids, labels, groups, links } = graph;
  return {
    ids,
    labels,
    groups: groups?.codes,
    links,
    values: encode(graph, fitEncoding(graph, { scaling: "robust" })).cells,
  };
}

/** Each link once, as "id id" or "id id weight", sorted. */
export function pairs({ ids, links: { rowStart, neighbours, weights } }) {
  return ids
    .flatMap((id, row) =>
      Array.from(neighbours.subarray(rowStart[row], rowStart[row + 1])).flatMap((other, at) =>
        id < ids[other] ? [id, ids[other], ...(weights ? [weights[rowStart[row] + at]] : [])].join(" ") : [],
      ),
    )
    .sort();
}

export async function expectRefusal(loading, message) {
  await expect(loading).rejects.toThrow(InputError);
  await expect(loading).rejects.toThrow(message);
}
