import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { UNEQUAL } from "../metrics/cases.ts";
import { runNode } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

const lines = UNEQUAL.flatMap(([count, group, ...rest]) =>
  Array(count).fill([["\u001b[31mred", "blue"][group], ...rest].join()),
);

function runAudit(flags, file = "scored.csv") {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, file), ["team,won,picked", ...lines].join("\n"));
  const command = [resolve("dist/cli/main.js"), "audit", file, ...flags.split(" ")];
  return { cwd, ...runNode(command, { cwd }) };
}

const FLAGS = "--label won --sensitive team --prediction picked";

test("--json prints result.json alone, with the metrics at the top", () => {
  const { cwd, stdout, stderr } = runAudit(`${FLAGS} --json --out audit`);
  expect(JSON.parse(stdout)).toMatchObject({ accuracy: 0.65, auc: null, fourFifthsRatio: 0.8 });
  expect(stderr).toMatch(/^Read 40 rows.*\n.*\nWrote .*\n$/);
  expect(readdirSync(join(cwd, "audit"))).toEqual(["report.html", "result.json"]);
  expect(readFileSync(join(cwd, "audit/result.json"), "utf8")).toBe(stdout);
});

test("the terminal gets each gap under its name, and no control code", () => {
  const { stdout } = runAudit(FLAGS);
  expect(stdout).toMatch(/Parity gap +10.0 .*\nEqual opportunity gap +40.0 /);
  expect(stdout).not.toContain("\u001b");
});

test.each([
  ["--label won --prediction picked", "scored.csv", /^error: --sensitive is required.\n$/],
  [`${FLAGS} --out .`, "result.json", /^error: .*overwrite the input result.json.*\n$/],
])("%s fails with one line", (flags, file, message) => {
  expect(runAudit(flags, file)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
