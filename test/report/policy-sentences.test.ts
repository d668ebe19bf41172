import { expect, test } from "vitest";
import { comparisonFindings } from "../../src/report/comparison-sections.ts";
import { policyEntries } from "../../src/report/policy-sentences.ts";
import { sampleReports } from "./samples.ts";

const { training, comparison } = sampleReports();
const atShares = (methods, ...shares) =>
  methods.map((method, place) => ({ ...method, share: shares[place] ?? shares[0] }));
const entries = (policy, changes = {}) =>
  Object.fromEntries(policyEntries({ ...training, ...changes, policy: { ...training.policy, ...policy } }));

test("gaps are compared only at equal shares of approvals", () => {
  const verdict = (...shares) =>
    entries({ limits: {} }, { methods: atShares(training.methods, ...shares) }).Verdict;
  expect(verdict(0.6, 0.601)).toMatch(/moves the parity gap from/);
  expect(verdict(0.9, 0.6)).toBe(
    "fprompt approves 90.0% and adapter 60.0%, so their gaps cannot be compared.",
  );

  const findings = (...shares) =>
    comparisonFindings({ ...comparison, methods: atShares(comparison.methods, ...shares) }).join();
  expect(findings(0.6)).toContain("Unbeaten");
  expect(findings(0.6, 0.9)).not.toContain("Unbeaten");
  expect(entries({ incumbent: { ...training.policy.incumbent, share: 0.8 } }).Incumbent).toMatch(
    /cannot be compared/,
  );
});

test.each([
  [{ parity: 0.11 }, "within the limit"],
  [{ parity: 0.08 }, "no more than chance"],
  [{ parity: 0.02 }, "by more than chance"],
  [{ ratio: 0.79 }, "within the limit"],
  [{ ratio: 0.82 }, "no more than chance"],
  [{ ratio: 0.9 }, "by more than chance"],
])("test rows are held against %j", (limits, standing) => {
  const intervals = {
    statisticalParity: { low: 0.05, high: 0.15 },
    fourFifthsRatio: { low: 0.75, high: 0.85 },
  };
  const audit = { ...training.audit, statisticalParity: 0.1, fourFifthsRatio: 0.8, intervals };
  expect(entries({ limits }, { audit }).Verdict).toContain(standing);
});

test("rounding hides neither a limit's digits nor a near miss", () => {
  const { Verdict, Policy } = entries({
    met: false,
    limits: { parity: 0.02, ratio: 0.875 },
    frontier: [{ ...training.policy.frontier[0], parity: 0.0203, ratio: 0.91234 }],
    chosen: 0,
  });
  expect(Verdict).toContain("parity gap 2.03, impact ratio 0.91.");
  expect(Policy).toContain("at most 2.0 points and an impact ratio of at least 0.875");
});
