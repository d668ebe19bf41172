// Takes the later rows of a split by date out of a graph, with their links.

import { type Categories, occurring, pickRows, rowsWhere, UNKNOWN } from "../arrays.ts";
import type { Links } from "../sparse/index.ts";
import type { Feature } from "./feature-table.ts";
import type { Graph } from "./graph.ts";

/** The graph as it stood before the test rows of a split by date came. Any other graph is returned as it is. */
export function earlierRows(graph: Graph): Graph {
  const { later, nodeCount } = graph;
  return later
    ? subgraph(
        graph,
        rowsWhere(nodeCount, (row) => later[row] === 0),
      )
    : graph;
}

/** `rows` must rise. A category that none of them holds is forgotten; classes and groups keep their codes. */
function subgraph(graph: Graph, rows: Int32Array): Graph {
  const { labels, groups, attributes, memberships, weights, incumbent, split } = graph;
  const picked = <Coded extends Categories>(coded: Coded) => ({
    ...coded,
    codes: pickRows(coded.codes, rows),
  });
  const pickedFeature = (feature: Feature): Feature =>
    feature.kind === "category"
      ? { ...feature, ...occurring(picked(feature)) }
      : { ...feature, values: pickRows(feature.values, rows) };
  return {
    ...graph,
    nodeCount: rows.length,
    ids: Array.from(rows, (row) => graph.ids[row]),
    features: graph.features.map(pickedFeature),
    sensitiveFeatures: graph.sensitiveFeatures.map(pickedFeature),
    links: linksAmong(graph.links, rows),
    labels: labels && picked(labels),
    groups: groups && picked(groups),
    attributes: attributes?.map(picked),
    memberships: memberships && pickRows(memberships, rows, groups?.names.length),
    weights: weights && pickRows(weights, rows),
    incumbent: incumbent && pickRows(incumbent, rows),
    split: split && pickRows(split, rows),
    later: undefined,
  };
}

function linksAmong({ rowStart, neighbours, weights }: Links, rows: Int32Array): Links {
  const positions = new Int32Array(rowStart.length - 1).fill(UNKNOWN);
  for (let at = 0; at < rows.length; at++) positions[rows[at]] = at;
  const starts = new Int32Array(rows.length + 1);
  const all = new Int32Array(neighbours.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) {
    for (let link = rowStart[rows[at]]; link < rowStart[rows[at] + 1]; link++)
      if (positions[neighbours[link]] !== UNKNOWN) all[count++] = link;
    starts[at + 1] = count;
  }
  const kept = all.subarray(0, count);
  return {
    rowStart: starts,
    neighbours: kept.map((link) => positions[neighbours[link]]),
    ...(weights && { weights: pickRows(weights, kept) }),
  };
}
