// Synthetic tables whose causes are known.
import { createGraph } from "../../src/data/load.ts";
import { Draws } from "../../src/draws.ts";
import { train } from "../../src/study/train.ts";
import { range } from "../support/matrices.ts";

export const CAUSES = ["debt", "arrears", "purpose"];
export const NOISE = ["height", "colour", "luck"];

/** Three in ten people have one thing wrong, which `cause` names, and they mostly default. `district` stands in for sex. */
export function planted(count, seed) {
  const draws = new Draws(seed, "planted");
  return range(count).map((row) => {
    const cause = CAUSES[draws.below(10)];
    const sex = draws.below(2);
    return {
      id: `p${seed}-${row}`,
      debt: Math.round(30 + 6 * draws.normal() + (cause === "debt" ? 35 : 0)),
      arrears: cause === "arrears" ? 1 + draws.below(5) : 0,
      purpose: cause === "purpose" ? "gambling" : ["car", "home", "study"][draws.below(3)],
      height: Math.round(1700 + 100 * draws.normal()),
      colour: ["red", "green", "blue"][draws.below(3)],
      luck: draws.below(10) === 0 ? null : draws.uniform(),
      district: draws.normal() + 1.5 * sex,
      income: Math.round(40_000 * Math.exp(0.3 * draws.normal())),
      sex: ["f", "m"][sex],
      repaid: draws.uniform() < (cause ? 0.1 : 0.92) ? "yes" : "no",
      cause: cause ?? "none",
    };
  });
}

export async function trainedOn(table, options = {}, roles = {}) {
  const nodes = table.nodes.map(({ cause, ...row }) => row);
  const graph = await createGraph({ ...table, nodes, id: "id", label: "repaid", sensitive: "sex", ...roles });
  return train(graph, { threads: 1, ...options });
}

export const logit = (probability) => Math.log(probability / (1 - probability));
