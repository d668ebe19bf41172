// The backbone and a linear head, trained together from scratch on the labels.
import { Linear } from "../nn/index.ts";
import { backboneOf, defineMethod } from "../training/index.ts";
import { fromScratch, SCRATCH_SETTINGS } from "./from-scratch.ts";

export const gnn = defineMethod({
  name: "gnn",
  ignores: () => ["skip"],
  ...SCRATCH_SETTINGS,
  create(setup) {
    const backbone = backboneOf(setup, { frozen: false });
    const head = new Linear(setup.parameters.at("head"), backbone.width, setup.classCount);
    const network = fromScratch(setup, head, ({ features, adjacency }, rows, dropout) =>
      backbone.forward(dropout.input(features), adjacency, rows, dropout.hidden),
    );
    return { ...network, canBeSampled: true };
  },
});
