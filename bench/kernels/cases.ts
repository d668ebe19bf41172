// The problems, all synthetic, in the sizes that training meets on Credit and Pokec-n.
import { matmul, Random, stack, type Tensor } from "#lib/autograd/index";
import { syntheticLarge } from "#lib/data/index";
import { adjacencyMatrix } from "#lib/sparse/index";
import { Run } from "#lib/study/run";
import { NodeOrder } from "#lib/training/node-order";
import { matrixOf } from "../support/matrix.ts";
import { CHECKED_STEPS, fpromptModel, infomaxModel, LOSS_TOLERANCE } from "../support/models.ts";
import { count } from "../support/results.ts";
import type { Cost } from "./ceiling.ts";
import { linksOf, normalised } from "./operators.ts";
import { KERNELS } from "./ours.ts";
import type { Inputs, Kind } from "./problem.ts";

export interface Case {
  readonly name: string;
  /** Runs in a scope, which owns what it makes. */
  open(): { kind: Kind; inputs: Inputs[Kind]; ours: () => Tensor; cost?: Cost };
  readonly checkedCalls: number;
  readonly tolerance: number;
}

interface Size {
  readonly nodes: number;
  readonly edges: number;
  readonly features: number;
  readonly width: number;
}

const NARROW = { nodes: 30_000, edges: 137_000, features: 12, width: 16 };
const WIDE = { nodes: 66_569, edges: 517_000, features: 265, width: 24 };
const TRAINING_CAP = 3000;
/** The gradient of the prompts moves the loss but little, so this check must be finer. */
const FPROMPT_TOLERANCE = 2e-5;

const random = new Random("inputs");
const drawn = (...shape: number[]) => matrixOf(random.uniform(shape));

function kernel<OfKind extends keyof typeof KERNELS>(
  name: string,
  kind: OfKind,
  make: () => [Inputs[OfKind], Cost],
  { checkedCalls = 1, tolerance = 1e-4 } = {},
): Case {
  const prepare = KERNELS[kind] as (inputs: Inputs[OfKind]) => () => Tensor;
  const open = () => {
    const [inputs, cost] = make();
    return { kind, inputs, ours: prepare(inputs), cost };
  };
  return { name, open, checkedCalls, tolerance };
}

function gemm(title: string, m: number, k: number, n: number, transposeA = false): Case {
  return kernel(`${title}, ${count(m)} × ${count(k)} × ${count(n)}`, "gemm", () => [
    { a: transposeA ? drawn(k, m) : drawn(m, k), b: drawn(k, n), transposeA },
    { flops: 2 * m * k * n, bytes: 4 * (m * k + k * n + m * n) },
  ]);
}

/** In the order that training gives the nodes, for every library alike. */
function graphOf({ nodes, edges }: Size) {
  const { links } = syntheticLarge({ nodes, edges, features: 1 });
  return adjacencyMatrix(NodeOrder.alongLinks(links).arrangeLinks(links)).pattern.toCsr();
}

function spmm(direction: "forward" | "backward", size: Size): Case {
  const { nodes, edges, width } = size;
  return kernel(`SpMM ${direction}, ${count(edges)} edges, width ${width}`, "spmm", () => {
    const matrix = normalised(graphOf(size))[direction];
    const entries = matrix.columns.length;
    const cost = { flops: 2 * entries * width, bytes: 4 * (2 * entries + nodes + 2 * nodes * width) };
    return [{ matrix, x: drawn(nodes, width) }, cost];
  });
}

function ridge(batch: number, order: number): Case {
  const gram = () => {
    const x = random.uniform([1000, order], 0.05);
    return matmul(x, x, { transposeA: true });
  };
  return kernel(`Ridge solve, ${batch} of order ${order}`, "ridge", () => {
    const grams = matrixOf(stack(Array.from({ length: batch }, gram), 0));
    // It runs in float64, at half the rate.
    const cost = { flops: 2 * batch * (7 / 3) * order ** 3, bytes: 12 * batch * order ** 2 };
    return [{ grams, rightSides: drawn(batch, order, order), gamma: 20 }, cost];
  });
}

function mask(size: Size): Case {
  const make = (): [Inputs["mask"], Cost] => {
    const graph = graphOf(size);
    const groups = Int32Array.from(random.bernoulli([size.nodes], 0.3).toArray());
    const cost = { flops: 0, bytes: 12 * (graph.columns.length + size.nodes) };
    return [{ graph, groups, keep: 0.4, keepAcross: 0.6, ...linksOf(graph) }, cost];
  };
  return kernel(`Edge mask, ${count(size.edges)} edges`, "mask", make, { tolerance: 8 / size.edges ** 0.5 });
}

function softmax(rows: number, width: number): Case {
  const cost = { flops: 0, bytes: 8 * rows * width };
  return kernel(`Softmax, ${count(rows)} × ${width}`, "softmax", () => [{ x: drawn(rows, width) }, cost]);
}

function adam(size: number): Case {
  const inputs = () => ({ weights: drawn(size), gradient: drawn(size), learningRate: 0.01 });
  const cost = { flops: 0, bytes: 28 * size, resident: 16 * size };
  return kernel(`Adam, ${count(size)} weights`, "adam", () => [inputs(), cost], { checkedCalls: 2 });
}

function steps({ width, ...size }: Size, threads: number): Case[] {
  const architecture = { backbone: "gcn", width } as const;
  const start = () =>
    new Run({ ...syntheticLarge(size), trainingCap: TRAINING_CAP }, { device: "cpu", threads, seed: 0 });
  const infomax: Case["open"] = () => {
    const { model, step } = infomaxModel(start(), architecture);
    return { kind: "infomax", inputs: { ...model, adjacency: normalised(model.graph) }, ours: step };
  };
  const fprompt: Case["open"] = () => {
    const { model, step } = fpromptModel(start(), architecture);
    const [adjacency, trainRows] = [normalised(model.graph), normalised(model.graph, model.trainNodes)];
    return { kind: "fprompt", inputs: { ...model, adjacency, trainRows }, ours: step };
  };
  // The group is one more feature.
  const sizes = `${count(size.nodes)} nodes × ${size.features + 1}, ${count(size.edges)} edges`;
  const check = { checkedCalls: CHECKED_STEPS, tolerance: LOSS_TOLERANCE };
  return [
    { name: `Infomax step, ${sizes}`, open: infomax, ...check },
    { name: `FPrompt step, ${sizes}`, open: fprompt, ...check, tolerance: FPROMPT_TOLERANCE },
  ];
}

/** `shrink` divides every size but the widths. */
export function cases(shrink: number, threads: number): Case[] {
  const less = (length: number) => Math.round(length / shrink);
  const [narrow, wide] = [NARROW, WIDE].map((size) => ({
    ...size,
    nodes: less(size.nodes),
    edges: less(size.edges),
  }));
  return [
    gemm("GEMM, tall and narrow", wide.nodes, wide.features + 1, wide.width),
    gemm("GEMM, its transpose", wide.features + 1, wide.nodes, wide.width, true),
    gemm("GEMM, square", less(1024), less(1024), less(1024)),
    spmm("forward", wide),
    spmm("backward", wide),
    ridge(2, 64),
    mask(wide),
    softmax(wide.nodes, 10),
    adam(less(1e6)),
    ...steps(narrow, threads),
    ...steps(wide, threads),
  ];
}
