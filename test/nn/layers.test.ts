import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import {
  differentiate,
  gather,
  indices,
  multiply,
  openDevice,
  Random,
  Selection,
  scope,
  sum,
  tensor,
} from "../../src/autograd/index.ts";
import {
  BACKBONES,
  Backbone,
  ColumnMasked,
  ConstantSignal,
  DenseSignal,
  Parameters,
  Prompted,
  Views,
  WithShuffled,
} from "../../src/nn/index.ts";
import { adjacencyMatrix, maskEdges } from "../../src/sparse/index.ts";
import { readSafetensors } from "../../src/storage/safetensors.ts";
import { expectClose } from "../support/close.ts";
import { DEVICES } from "../support/devices.ts";
import { bothWays, neighbourLists, randomPairs } from "../support/graphs.ts";
import { range, toRows } from "../support/matrices.ts";

const device = openDevice(DEVICES[0].options);
const { tensors } = await readSafetensors(
  fileURLToPath(new URL("../fixtures/pyg/layers.safetensors", import.meta.url)),
);

/** A stored tensor as we lay it out. */
function fromPyg({ shape, data }) {
  if (shape.length === 1) return { shape, values: data };
  const [rows, columns] = shape.slice(-2);
  const values = data.map((_, cell) => data[(cell % rows) * columns + Math.floor(cell / rows)]);
  return { shape: [columns, rows], values };
}

/** The tensors under a prefix, by our variables' names. */
function weightsAt(prefix, kind, depth) {
  const named = range(depth).flatMap((layer) =>
    Object.entries<string[]>(BACKBONES[kind].pygKeys).flatMap(([name, keys]) => {
      const stored = keys.map((key) => tensors.get(`${prefix}.${layer}.${key}`)).find(Boolean);
      return stored ? [[`${layer}.${name}`, fromPyg(stored)]] : [];
    }),
  );
  return Object.fromEntries(named);
}

const stored = (name) => tensor(tensors.get(name).data, tensors.get(name).shape);

describe.each(["gat", "gin", "sage"] as const)("three %s layers agree with PyG", (kind) => {
  test.each(["narrow", "wide"])("in outputs and gradients, on %s features", (shape) => {
    scope(() => {
      const [x, probe] = [stored(`${shape}.x`), stored("probe")];
      const [sources, targets] = toRows(Array.from(tensors.get("edges").data), tensors.get("edges").shape[1]);
      const pairs = targets.map((target, edge) => [target, sources[edge]]);
      const adjacency = adjacencyMatrix(neighbourLists(x.rows, pairs), { directed: true });
      const parameters = Parameters.fresh(new Random(0), weightsAt(`${shape}.${kind}`, kind, 3));
      const backbone = new Backbone(parameters, x.width, { backbone: kind, width: probe.width, depth: 3 });
      const forward = () => backbone.forward(new DenseSignal(x), adjacency);
      expectClose(forward().toArray(), tensors.get(`${shape}.${kind}.output`).data);

      const variables = parameters.trainable();
      const [ofX, ...ofVariables] = differentiate([x, ...variables], () =>
        sum(multiply(forward(), probe)),
      ).gradients;
      expectClose(ofX.toArray(), tensors.get(`${shape}.${kind}.gradient.x`).data);
      const expected = weightsAt(`${shape}.${kind}.gradient`, kind, 3);
      const names = Object.keys(parameters.export()).filter((name) => !name.endsWith("epsilon"));
      expect(names.toSorted()).toEqual(Object.keys(expected).toSorted());
      for (const [i, name] of names.entries())
        expectClose(ofVariables[i].toArray(), expected[name].values, 1e-5, name);
    }, device);
  });
});

const NODES = 30;

const SIGNALS = {
  constant: (x) => new ConstantSignal(() => new DenseSignal(x)),
  masked: (x, random) => new ColumnMasked(SIGNALS.constant(x), random.uniform([x.width])),
  shuffled: (x, random) => new WithShuffled(SIGNALS.constant(x), random.sample(NODES)),
  prompted: (x, random) =>
    new Prompted(
      new Views(SIGNALS.constant(x), SIGNALS.masked(x, random)),
      random.uniform([NODES, 2]),
      random.uniform([2, x.width]),
    ),
};

/** Runs `compare` with a function that checks two embeddings against each other, gradients included. */
function withBackbone(backboneKind, featureCount, compare) {
  scope(() => {
    const random = new Random(1);
    const parameters = Parameters.fresh(random);
    const backbone = new Backbone(parameters, featureCount, { backbone: backboneKind, width: 4, depth: 2 });
    const adjacency = adjacencyMatrix(neighbourLists(NODES, bothWays(randomPairs(NODES, 50, 1))));
    const outcome = (embed) => {
      const embedding = embed();
      const probe = new Random(2).uniform(embedding.shape);
      const { gradients } = differentiate(parameters.trainable(), () => sum(multiply(embed(), probe)));
      return [embedding, ...gradients].flatMap((part) => [...part.toArray()]);
    };
    const expectSame = (one, other) => expectClose(outcome(one), outcome(other));
    compare({ backbone, adjacency, random, x: random.uniform([NODES, featureCount]), expectSame });
  }, device);
  expect(device.memory().liveBytes).toBe(0);
}

describe.each(Object.keys(BACKBONES))("%s", (kind) => {
  describe.each([3, 7])("on %i features", (featureCount) => {
    test.each(Object.keys(SIGNALS))("some rows of a %s signal are those of its matrix", (name) => {
      withBackbone(kind, featureCount, ({ backbone, adjacency, random, x, expectSame }) => {
        const signal = SIGNALS[name](x, random);
        const rows = Selection.of([17, 2, 29, 8], NODES);
        expectSame(
          () => backbone.forward(signal, adjacency, rows),
          () => gather(backbone.forward(new DenseSignal(signal.dense()), adjacency), rows),
        );
      });
    });
  });

  test("a masked edge is as good as gone", () => {
    withBackbone(kind, 3, ({ backbone, adjacency, x, expectSame }) => {
      const masked = maskEdges(adjacency, { key: 1, nodeKeys: indices(range(NODES)), keep: 0.4 });
      const pruned = masked.pruned();
      expect(pruned.pattern.entryCount).toBeLessThan(adjacency.pattern.entryCount);
      const over = (graph) => () => backbone.forward(new DenseSignal(x), graph);
      expectSame(over(masked), over(pruned));
    });
  });
});
