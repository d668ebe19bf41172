// How strongly a graph's links follow a group or a label.

import { mean } from "../arrays.ts";
import type { Links } from "../sparse/index.ts";

/**
 * The share of links whose two ends have the same code, or null when no link has two known ends.
 * Self-loops are skipped, and so is each entry of `neighbours` whose entry in `kept` is 0.
 */
export function edgeHomophily(
  { rowStart, neighbours }: Links,
  codes: Int32Array,
  kept?: ArrayLike<number>,
): number | null {
  let links = 0;
  let alike = 0;
  for (let node = 0; node < codes.length; node++) {
    if (codes[node] < 0) continue;
    for (let entry = rowStart[node]; entry < rowStart[node + 1]; entry++) {
      const other = neighbours[entry];
      if (other === node || codes[other] < 0 || kept?.[entry] === 0) continue;
      links++;
      if (codes[other] === codes[node]) alike++;
    }
  }
  return links > 0 ? alike / links : null;
}

/**
 * Each node's share of neighbours that are in its own group, averaged over all nodes and over each group.
 * A node counts if its own group and at least one neighbour's are known.
 */
export function fairnessHomophily(
  { rowStart, neighbours }: Links,
  groups: Int32Array,
): { overall: number | null; byGroup: (number | undefined)[] } {
  const shares: number[][] = [];
  for (let node = 0; node < groups.length; node++) {
    const group = groups[node];
    let links = 0;
    let alike = 0;
    for (let entry = rowStart[node]; group >= 0 && entry < rowStart[node + 1]; entry++) {
      const other = neighbours[entry];
      if (other === node || groups[other] < 0) continue;
      links++;
      if (groups[other] === group) alike++;
    }
    if (links === 0) continue;
    shares[group] ??= [];
    shares[group].push(alike / links);
  }
  return { overall: shares.length > 0 ? mean(shares.flat()) : null, byGroup: shares.map(mean) };
}
