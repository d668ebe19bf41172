import { expect, test } from "vitest";
import { Adam, add, scope, square, sum, tensor, Variable } from "../../src/autograd/index.ts";

test("a variable that sits some steps out moves as if it had an optimiser of its own", () =>
  scope(() => {
    const settings = { learningRate: 0.1, weightDecay: 0.5 };
    const [busy, idle, alone] = [0, 1, 2].map(() => new Variable(tensor([1, -2])));
    const [shared, own] = [new Adam([busy, idle], settings), new Adam([alone], settings)];
    const loss = () => sum(add(square(busy), square(idle)));
    for (let round = 0; round < 3; round++) {
      shared.minimise(loss, [busy]);
      shared.minimise(loss);
      own.minimise(() => sum(square(alone)));
    }
    expect(idle.toArray()).toEqual(alone.toArray());
    expect(busy.toArray()[0]).toBeLessThan(idle.toArray()[0]);
  }));
