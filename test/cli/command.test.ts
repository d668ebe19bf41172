import { readFile } from "node:fs/promises";
import { Command as Parser } from "commander";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { defineCommand, outputFlags } from "../../src/cli/command.ts";
import { InputError, option } from "../../src/errors.ts";
import { quoted } from "../../src/wording.ts";

const model = z.strictObject({
  file: z.string().describe("The table"),
  pretrainEpochs: z.int().positive().default(200).describe("How long"),
  method: z
    .union([z.enum(["a", "b"]), z.custom((value) => typeof value === "function")])
    .default("a")
    .describe("Which"),
  unlabelled: z.union([z.string(), z.number()]).optional(),
  drop: z.union([z.string(), z.array(z.string())]).optional(),
  mask: z.union([z.number(), z.literal("auto"), z.boolean()]).optional(),
  skip: z.boolean().default(true).describe("Skip input"),
  cut: z.record(z.string(), z.array(z.number())).optional(),
  own: z.record(z.string(), z.unknown()).optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

function parserFor(run) {
  const parser = new Parser("try").exitOverride();
  defineCommand({ sections: { model, output: outputFlags }, argument: "file", run })(parser);
  return parser;
}

async function invoke(line, run = async (options, { terminal }) => terminal.result(options, "")) {
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    vi.spyOn(process[stream], "on").mockReturnThis();
    vi.spyOn(process[stream], "write").mockImplementation((text) => {
      printed[stream] += text;
      return true;
    });
  }
  onTestFinished(() => {
    vi.restoreAllMocks();
    process.removeAllListeners("SIGINT");
    process.exitCode = undefined;
  });
  await parserFor(run).parseAsync(line.split(" "), { from: "user" });
  return { ...printed, exitCode: process.exitCode };
}

test("flags become typed options, without defaults", async () => {
  const { stdout } = await invoke(
    "t.csv --pretrain-epochs 5 --unlabelled -1 --drop a,007 --drop c --mask 0.6 --no-skip --cut age=25,40 --cut pay=1e3 --json",
  );
  expect(JSON.parse(stdout)).toEqual({
    model: {
      file: "t.csv",
      pretrainEpochs: 5,
      unlabelled: "-1",
      drop: ["a", "007", "c"],
      mask: 0.6,
      skip: false,
      cut: { age: [25, 40], pay: [1000] },
    },
    output: { json: true },
  });
});

test("help comes from descriptions, choices and defaults", () => {
  const help = parserFor(() => {})
    .helpInformation()
    .replace(/\s+/g, " ");
  expect(help).toContain("--pretrain-epochs <number> How long (default: 200)");
  expect(help).toContain("Which (a | b; default: a)");
  expect(help).toContain("--no-skip turn off: Skip input");
  expect(help).not.toContain("--signal");
});

test.each([
  ["--pretrain-epochs many", /^error: --pretrain-epochs many: .*expected number/],
  ["--pretrain-epochs 0", /^error: --pretrain-epochs 0: .*>0/],
  ["--cut age=old", /^error: --cut age: /],
  ["--method c", /^error: --method c: .*a, b/],
])("%s is refused under the flag's name", async (flags, message) => {
  expect(await invoke(`t.csv ${flags}`)).toEqual({
    stdout: "",
    stderr: expect.stringMatching(message),
    exitCode: 1,
  });
});

test.each([
  [() => Promise.reject(new InputError("Bad \u001b[2J cell.")), "error: Bad \\u001b[2J cell.\n"],
  [() => readFile("absent.csv"), "error: absent.csv: no such file or directory.\n"],
])("a mistake gets one plain message", async (run, stderr) => {
  expect(await invoke("t.csv", run)).toEqual({ stdout: "", stderr, exitCode: 1 });
});

test.each([
  [`Raise ${option("knownGroups")}.`, "Raise --known-groups."],
  [`Pass ${option("rows", "all")} or ${option("unlabelled", -1)}.`, "Pass --rows all or --unlabelled -1."],
  [`Pass ${option("favourable", `it's "paid"`)}.`, `Pass --favourable 'it'\\''s "paid"'.`],
  [`${option("skip", true)}, ${option("skip", false)}`, "--skip, --no-skip"],
  [`Option ${option("methodOptions.tokens")}: too big.`, "Option --method-options tokens: too big."],
  [
    `${quoted('5" or `id`')} in a`.concat("`id`.csv: ", option("drop")),
    '"5\\" or `id`" in a`id`.csv: --drop',
  ],
])("options are spelled as flags, and the user's own text is left alone: %s", async (message, spelled) => {
  const { stderr } = await invoke("t.csv", () => Promise.reject(new InputError(message)));
  expect(stderr).toBe(`error: ${spelled}\n`);
});

test("Ctrl-C aborts the signal", async () => {
  const outcome = await invoke("t.csv", async (_, { signal }) => {
    process.emit("SIGINT");
    signal.throwIfAborted();
  });
  expect(outcome).toMatchObject({ stderr: "Interrupted.\n", exitCode: 130 });
});

test("under --json, notes and an occasional line of progress stay off stdout", async () => {
  const { stdout, stderr } = await invoke("t.csv --json", async (_, { terminal }) => {
    terminal.note("Reading");
    for (const time of [0, 500, 1500, 5000, 12_000]) {
      vi.spyOn(performance, "now").mockReturnValue(time);
      terminal.progress("Tuning", time, 20_000);
    }
    terminal.result({ name: "\u009b31m" }, "text");
  });
  expect(stdout).toBe('{\n  "name": "\\u009b31m"\n}\n');
  expect(stderr).toBe("Reading\nTuning 1500/20000\nTuning 12000/20000\n");
});

test("a record takes several entries at once, and a list where it has no type", async () => {
  const { stdout } = await invoke(
    "t.csv --own epsilon=none,0.6,tokens=2 --own flip=true --cut age=25,40,pay=9 --json",
  );
  expect(JSON.parse(stdout).model).toMatchObject({
    own: { epsilon: ["none", 0.6], tokens: 2, flip: true },
    cut: { age: [25, 40], pay: [9] },
  });
});
