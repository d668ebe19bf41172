import { describe, expect, test, vi } from "vitest";
import { add, openDevice, Random, Scope, scope, tensor, Variable } from "../../src/autograd/index.ts";
import { fitEncoding, syntheticLarge, syntheticLending } from "../../src/data/index.ts";
import { BACKBONES } from "../../src/nn/index.ts";
import { pairLoss } from "../../src/pretrain/contrast.ts";
import { pretrainingSchema, startPretraining } from "../../src/pretrain/index.ts";
import { withNoisyWeights } from "../../src/pretrain/simgrace.ts";
import { uploadGraph } from "../../src/training/upload.ts";
import { dot, randomValues, range, toRows, total } from "../support/matrices.ts";

const device = openDevice({ threads: 1 });

test("the loss is GRACE's, as a mean over nodes and both directions", () => {
  const values = randomValues(7 * 2 * 3, 1);
  const rows = toRows(values, 3);
  const [u, v] = range(2).map((view) => rows.filter((_, row) => row % 2 === view));
  const power = (a, b) => Math.exp(dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) / 0.4);
  const oneWay = (own, other) =>
    own.map((anchor, i) => {
      const rivals = [...other, ...own.toSpliced(i, 1)].map((rival) => power(anchor, rival));
      return -Math.log(power(anchor, other[i]) / total(rivals));
    });
  const computed = scope(() => pairLoss(7, 0.4)(tensor(values, [7, 2, 3])).item());
  expect(computed).toBeCloseTo(total([...oneWay(u, v), ...oneWay(v, u)]) / 14, 5);
});

test("SimGRACE's noise has a tenth of the weights' deviation, and leaves them as they were", () => {
  scope(() => {
    const weight = new Variable(add(new Random(1).normal([100, 100], 3), 5));
    const before = weight.toArray();
    const noisy = withNoisyWeights([weight], new Random(2), () => add(weight, 0)).toArray();
    const noise = Array.from(noisy, (value, i) => value - before[i]);
    expect(Math.sqrt(dot(noise, noise) / noise.length)).toBeCloseTo(0.3, 1);
    expect(weight.toArray()).toEqual(before);
  });
});

/** Calls `use` with a function that takes one pre-training step and returns its loss, still on the device. */
function withSteps(source, settings, use) {
  const owner = new Scope(device);
  try {
    const { step } = owner.run(() => {
      const graph = uploadGraph(source, fitEncoding(source));
      return startPretraining(graph, pretrainingSchema.parse(settings), 0);
    });
    return use((read = (_loss) => undefined) => owner.keep(() => read(step())));
  } finally {
    owner.dispose();
  }
}

describe.each(["grace", "simgrace"])("%s", (pretrain) => {
  const lending = syntheticLending({ nodes: 200 });

  test.each(Object.keys(BACKBONES))(
    "lowers its loss on %s, with no copies and no growth after a step",
    (backbone) => {
      withSteps(lending, { pretrain, backbone, pretrainLearningRate: 0.01 }, (step) => {
        const meanLoss = () => total(range(5).map(() => step((loss) => loss.item()))) / 5;
        const first = meanLoss();
        const { liveBytes } = device.memory();
        const copies = [vi.spyOn(device, "upload"), vi.spyOn(device, "download")];
        for (const _ of range(40)) step();
        expect(copies.map((spy) => spy.mock.calls.length)).toEqual([0, 0]);
        vi.restoreAllMocks();
        expect(device.memory().liveBytes).toBe(liveBytes);
        expect(meanLoss()).toBeLessThan(first - 0.2);
      });
    },
  );

  test("takes memory linear in the graph", () => {
    const [small, large] = [10_000, 40_000].map((nodes) =>
      withSteps(syntheticLarge({ nodes, edges: 4 * nodes, features: 4 }), { pretrain }, (step) => {
        const allocate = vi.spyOn(device, "allocate");
        step();
        const floats = total(allocate.mock.calls.map(([count]) => count));
        allocate.mockRestore();
        return floats;
      }),
    );
    expect(large / small).toBeLessThan(4);
  });
});
