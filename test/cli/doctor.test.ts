import { expect, test } from "vitest";
import { instructionSets } from "../../src/autograd/index.ts";
import { runNode } from "../support/processes.ts";

/** With any GPU hidden, so that the outcome is the same on every machine. */
function run(...flags) {
  const env = { ...process.env, CUDA_VISIBLE_DEVICES: "" };
  return runNode(["dist/cli/main.js", ...flags], { env });
}

test("doctor names the instruction set, and is content without a GPU", () => {
  const { status, stdout } = run("doctor");
  expect(stdout).toMatch(new RegExp(`ok +Instruction set +${instructionSets()[0]}\n`));
  expect(stdout).toMatch(/missing +(CUDA build|Driver|GPU) /);
  expect(status).toBe(0);
});

test("asking for CUDA where it cannot run fails with the cause that doctor gives", () => {
  const cause = JSON.parse(run("doctor", "--json").stdout).cuda.find((finding) => !finding.works).text;
  const { status, stdout, stderr } = run("train", "--dataset", "synthetic", "--device", "cuda");
  expect(stderr.trimEnd().split("\n").at(-1)).toBe(`error: Cannot use CUDA: ${cause}`);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
});
