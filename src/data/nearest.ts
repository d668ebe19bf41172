// Links each row to its nearest rows, when there is no edge list.
import { EdgeList } from "./edges/list.ts";
import { encode } from "./encode.ts";
import type { FeatureTable, LinkRule } from "./encoding.ts";
import type { Graph, Links } from "./graph.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import type { Watch } from "./options.ts";

export async function nearestLinks(
  graph: FeatureTable & Pick<Graph, "ids">,
  { k, encoding }: Extract<LinkRule, { kind: "nearest" }>,
  { signal }: Watch,
): Promise<{ links: Links; summary: string[] }> {
  const { values, names } = encode(graph, encoding);
  const [count, width] = [graph.nodeCount, names.length];
  checkLimit(graph.name, count * count * width, LIMITS.nearestWork, "steps", "Give an edge list.");
  const edges = new EdgeList(count, count * k);
  for (let row = 0; row < count; row++) {
    signal?.throwIfAborted();
    const best: { other: number; distance: number }[] = [];
    for (let other = 0; other < count; other++) {
      let distance = 0;
      for (let at = 0; at < width; at++)
        distance += (values[row * width + at] - values[other * width + at]) ** 2;
      if (other === row || (best.length === k && distance >= best[k - 1].distance)) continue;
      best.splice(best.findLastIndex((near) => near.distance <= distance) + 1, 0, { other, distance });
      best.length = Math.min(best.length, k);
    }
    for (const { other } of best) edges.add(row, other);
  }
  const { links } = edges.finish();
  return { links, summary: [`No edge list: linked each row to its ${k} nearest.`] };
}
