// Seeded synthetic graphs: a biased lending network to learn on, and a large graph to time.
import { z } from "zod";
import { Draws } from "../draws.ts";
import { EdgeList, LIMITS } from "../io/index.ts";
import { parseOptions } from "../options.ts";
import { counted } from "../wording.ts";
import type { Feature } from "./feature-table.ts";
import type { Graph } from "./graph.ts";

const nodes = z.int().min(20).max(LIMITS.nodes);
const seed = z.int().default(0);

export const syntheticLendingSchema = z.strictObject({ nodes: nodes.default(4000), seed });

export const syntheticLargeSchema = z.strictObject({
  nodes,
  edges: z.int().min(0).max(LIMITS.edges),
  features: z.int().min(1).max(LIMITS.columns),
  seed,
});

const MINORITY_SHARE = 0.35;
const FRIENDS = 6;

/**
 * Borrowers in two groups. Repayment follows a hidden reliability and is harder for group B. Income and
 * district are proxies for the group, and people mostly know others of like reliability in their own group.
 */
export function syntheticLending(options: z.input<typeof syntheticLendingSchema> = {}): Graph {
  const { nodes, seed } = parseOptions(syntheticLendingSchema, options);
  const random = new Draws(seed, "lending");
  const groups = Int32Array.from({ length: nodes }, () => Number(random.uniform() < MINORITY_SHARE));
  const reliability = Float64Array.from(groups, () => random.normal());

  /** A noisy reading of each person's reliability and group. */
  const trait = (ofReliability: number, ofGroup: number) =>
    reliability.map((own, row) => ofReliability * own + ofGroup * groups[row] + random.normal());
  const column = (name: string, traits: Float64Array, unit: (trait: number) => number): Feature => ({
    kind: "number",
    name,
    values: Float32Array.from(traits, (value) => Math.max(0, Math.round(unit(value)))),
  });
  const features = [
    column("income", trait(0.5, -0.8), (value) => 42_000 * Math.exp(0.4 * value)),
    column("savings", trait(0.6, -0.4), (value) => 3000 * Math.exp(value)),
    column("debt_percent", trait(-0.7, 0), (value) => 35 + 10 * value),
    column("late_payments", trait(-0.9, 0), (value) => 0.5 + value),
    column("years_employed", trait(0.4, 0), (value) => 8 + 3 * value),
    column("age", trait(0.1, 0), (value) => Math.max(18, 42 + 11 * value)),
    column("district_rent", trait(0, -1.8), (value) => 1200 + 180 * value),
    column("owns_home", trait(0.3, -0.7), (value) => Number(value > 0)),
  ];
  const labels = Int32Array.from(trait(1.8, -0.85), (value) => Number(value > -0.7));

  const edges = new EdgeList(nodes * FRIENDS);
  for (let row = 0; row < nodes; row++) {
    for (let friends = 0; friends < FRIENDS; ) {
      const other = random.below(nodes);
      const likeness = Math.exp(-0.5 * Math.abs(reliability[row] - reliability[other]));
      if (other === row || random.uniform() > likeness * (groups[row] === groups[other] ? 1 : 0.2)) continue;
      edges.add(row, other);
      friends++;
    }
  }
  return assemble("synthetic lending network", "repaid", features, labels, groups, edges);
}

/** A graph of any size, in linear time. Degrees are skewed; the rare repeated edge is merged. */
export function syntheticLarge(options: z.input<typeof syntheticLargeSchema>): Graph {
  const { nodes, seed, ...sizes } = parseOptions(syntheticLargeSchema, options);
  const random = new Draws(seed, "large");
  const groups = new Int32Array(nodes).map((_, row) => row % 2);
  const labels = groups.map((group) => Number(random.uniform() < 0.6 - 0.2 * group));
  const features = Array.from({ length: sizes.features }, (_, index): Feature => {
    const signal = index % 2 === 0 ? labels : groups;
    const values = new Float32Array(nodes);
    for (let row = 0; row < nodes; row++) values[row] = random.uniform() + 0.1 * signal[row];
    return { kind: "number", name: `x${index}`, values };
  });

  const edges = new EdgeList(sizes.edges);
  for (let edge = 0; edge < sizes.edges; edge++) {
    const source = Math.floor((edge * nodes) / sizes.edges);
    const group = random.uniform() < 0.8 ? groups[source] : 1 - groups[source];
    const popularity = random.uniform();
    edges.add(source, 2 * Math.floor(popularity * popularity * (nodes >> 1)) + group);
  }
  return assemble("large synthetic graph", "label", features, labels, groups, edges);
}

function assemble(
  name: string,
  label: string,
  features: Feature[],
  labels: Int32Array,
  groupCodes: Int32Array,
  edges: EdgeList,
): Graph {
  const { links, summary } = edges.finish(labels.length);
  const groups = { names: ["A", "B"], codes: groupCodes };
  return {
    name,
    nodeCount: labels.length,
    ids: Array.from(labels, (_, row) => String(row)),
    schema: { label, sensitive: ["group"] },
    features,
    sensitiveFeatures: [{ kind: "category", name: "group", ...groups }],
    links,
    linkRule: { kind: "given" },
    labels: { names: ["no", "yes"], codes: labels, favourable: 1 },
    groups,
    attributes: [{ column: "group", ...groups }],
    summary: [
      `A ${name}: ${counted(labels.length, "row")}, ${counted(features.length, "feature")}, ${summary}.`,
    ],
    warnings: [],
    dispose() {},
  };
}
