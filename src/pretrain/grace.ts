// GRACE (Zhu et al. 2020): contrast two views of the graph, each without some edges and some columns.
import { ColumnMasked } from "../nn/index.ts";
import { maskEdges } from "../sparse/index.ts";
import { sampledContrast } from "./contrast.ts";
import type { Strategy } from "./strategy.ts";

const TEMPERATURE = 0.4;

/** The shares that each view drops. */
const VIEWS = [
  { edges: 0.2, columns: 0.3 },
  { edges: 0.4, columns: 0.4 },
];

export const grace: Strategy = (pretext) => {
  const { backbone, graph, random } = pretext;
  const { features, adjacency, nodeKeys } = graph;
  const contrast = sampledContrast(pretext, TEMPERATURE);
  const embed = ({ edges, columns }: (typeof VIEWS)[number]) =>
    backbone.forward(
      new ColumnMasked(features, random.bernoulli([features.width], 1 - columns)),
      maskEdges(adjacency, { key: random.nextKey(), nodeKeys, keep: 1 - edges }),
    );
  return () => contrast(VIEWS.map(embed));
};
