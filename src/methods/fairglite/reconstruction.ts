// FairGLite's reconstruction term: h̃ᵢ·h̃ⱼ should tell linked pairs of nodes from others.
import { binaryCrossEntropy, full, mean, type Tensor, tensor } from "../../autograd/index.ts";
import { Draws } from "../../draws.ts";
import { type Csr, edgeDot, Pattern } from "../../sparse/index.ts";
import type { Task } from "../../training/index.ts";

/** The steps take turns among batches that are drawn beforehand, so that none waits for the host. */
const BATCHES = 16;
const EDGES_PER_BATCH = 4096;

/** Each edge with probability `share`, and for each a pair of the same node and a random one that is no neighbour. */
export function samplePairs({ rowStart, columns, columnCount }: Csr, share: number, random: Draws) {
  const starts = new Int32Array(rowStart.length);
  const partners: number[] = [];
  const linked: number[] = [];
  // cuSPARSE takes each column of a row only once.
  const lastPairedWith = new Int32Array(columnCount).fill(-1);
  const pair = (node: number, partner: number, isLinked: number) => {
    if (lastPairedWith[partner] === node) return;
    lastPairedWith[partner] = node;
    partners.push(partner);
    linked.push(isLinked);
  };
  // Jumping from one sampled entry to the next takes no time for those between.
  const gap = () => 1 + Math.floor(Math.log(1 - random.uniform()) / Math.log(1 - share));
  for (let node = 0, entry = gap() - 1; node < columnCount; node++) {
    for (; entry < rowStart[node + 1]; entry += gap()) {
      if (columns[entry] === node) continue;
      pair(node, columns[entry], 1);
      const stranger = random.below(columnCount);
      // Links go both ways, and a random node is seldom a hub, so its list is the shorter to search.
      if (columns.subarray(rowStart[stranger], rowStart[stranger + 1]).includes(node)) continue;
      pair(node, stranger, 0);
    }
    starts[node + 1] = partners.length;
  }
  return { pairs: { columnCount, rowStart: starts, columns: Int32Array.from(partners) }, linked };
}

/** From every node's embedding to the mean BCE of the next batch of pairs. */
export function reconstructionLoss({ graph, random }: Task): (embedding: Tensor) => Tensor {
  const links = graph.adjacency.pattern.toCsr();
  const linkCount = links.columns.length - graph.nodeCount;
  if (linkCount === 0) return () => full([], 0);
  const draws = new Draws(random.fork("pairs").nextKey());
  const batches = Array.from({ length: BATCHES }, () => {
    const { pairs, linked } = samplePairs(links, Math.min(1, EDGES_PER_BATCH / linkCount), draws);
    const pattern = new Pattern(pairs);
    // The gradient needs the transpose, which is made on the host.
    pattern.transposed();
    return { pattern, linked: tensor(linked) };
  });
  let step = 0;
  return (embedding) => {
    const { pattern, linked } = batches[step++ % BATCHES];
    return mean(binaryCrossEntropy(edgeDot(pattern, embedding, embedding), linked));
  };
}
