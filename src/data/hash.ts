// The fingerprint of a graph.

import { createHash } from "node:crypto";
import type { Graph } from "./graph.ts";

/** SHA-256 of all that training reads, so that it is the same however the files were saved. */
export function hashGraph(graph: Graph): string {
  const { ids, features, sensitiveFeatures, labels, groups, split, links, weights, memberships } = graph;
  const hash = createHash("sha256");
  const withArraysHashed = (key: string, value: unknown) => {
    if (key === "notation" || key === "percent") return undefined;
    if (!ArrayBuffer.isView(value)) return value;
    hash.update(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return value.byteLength;
  };
  const parts = [features, sensitiveFeatures, labels, groups, split, links, weights, memberships];
  const extras = [graph.attributes, graph.later, graph.incumbent, graph.final];
  const rest = JSON.stringify([...parts, ...extras], withArraysHashed);
  return hash.update(rest).update(JSON.stringify(ids)).digest("hex");
}
