// Runs one case of the table on a device, and compares values and gradients with its float64 reference.
import { differentiate, multiply, scope, sum, tensor } from "../../src/autograd/index.ts";
import { expectClose } from "../support/close.ts";
import { dot, randomValues, range, sizeOf } from "../support/matrices.ts";

const STEP = 1e-6;
const PROBED_VALUES = 5;

function inputValues({ inputs, domain = [-1, 1] }) {
  return inputs.map((shape, i) => randomValues(sizeOf(shape), i + 1, ...domain));
}

/** A few single values, the first and last included, and then all values at once. */
function probesFor(size) {
  const count = Math.min(size, PROBED_VALUES);
  const places = range(count).map((i) => Math.round((i * (size - 1)) / Math.max(1, count - 1)));
  const singles = places.map((place) => range(size).map((i) => Number(i === place)));
  return [...singles, randomValues(size, 99).map((value) => value / Math.sqrt(size))];
}

const expectations = new WeakMap();

/** The reference's output and its slopes by central differences. Every device shares them. */
function expectationOf(opCase) {
  if (!expectations.has(opCase)) {
    const values = inputValues(opCase);
    const output = opCase.reference(...values);
    const weights = randomValues(output.length, 77);
    const slopeAlong = (which, probe) => {
      const moved = (by) =>
        opCase.reference(
          ...values.with(
            which,
            values[which].map((v, i) => v + by * probe[i]),
          ),
        );
      const behind = moved(-STEP);
      return (
        dot(
          weights,
          moved(STEP).map((value, i) => value - behind[i]),
        ) /
        (2 * STEP)
      );
    };
    const slopes = opCase.constant
      ? []
      : values.map((input, which) => probesFor(input.length).map((probe) => slopeAlong(which, probe)));
    expectations.set(opCase, { values, output, weights, slopes });
  }
  return expectations.get(opCase);
}

/**
 * A case has a `name`, the shapes of its `inputs`, `run` on tensors and `reference` on arrays. It may give the
 * `domain` of its inputs and a `tolerance`, and is `constant` if it has no gradient.
 */
export function checkCase(opCase, device) {
  const { values, output, weights, slopes } = expectationOf(opCase);
  const { tolerance = 2e-6 } = opCase;
  scope(() => {
    const inputs = values.map((input, i) => tensor(input, opCase.inputs[i]));
    const result = opCase.run(...inputs);
    expectClose(result.toArray(), output, tolerance);
    if (opCase.constant) return;

    const loss = () => sum(multiply(opCase.run(...inputs), tensor(weights, result.shape)));
    differentiate(inputs, loss).gradients.forEach((gradient, which) => {
      const computed = Array.from(gradient.toArray());
      const along = probesFor(computed.length).map((probe) => dot(probe, computed));
      expectClose(along, slopes[which], 20 * tolerance, `gradient of input ${which}`);
    });
  }, device);
}
