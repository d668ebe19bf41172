// npm run bench:start: the time from the start of a process to its first score, beside that of an empty one.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { platformName } from "#lib/autograd/index";
import { COMMAND, run, scratchFolder } from "./support/processes.ts";
import { figure, publish } from "./support/results.ts";
import { median, timed } from "./support/timing.ts";

const ROUNDS = 15;

const root = join(import.meta.dirname, "..");
const node = (words: string[], env?: NodeJS.ProcessEnv) => run(process.execPath, words, env);

const home = process.cwd();
process.chdir(scratchFolder());
node([join(root, "examples/lending-data.mjs")]);
const roles = "--nodes people.csv --id user_id --label repaid --sensitive gender".split(" ");
node([COMMAND, "train", ...roles, "--out", "table"]);
node([COMMAND, "train", ...roles, "--edges", "links.csv", "--out", "network"]);

const [columns, cells] = readFileSync("applicants.csv", "utf8")
  .split("\n", 2)
  .map((line) => line.split(","));
const applicant = JSON.stringify(Object.fromEntries(columns.map((name, i) => [name, cells[i]])));

const service = (model: string, scoring: string) => [
  "--input-type=module",
  "--eval",
  `import { loadModel } from ${JSON.stringify(join(root, "dist/index.js"))};
   const model = await loadModel("${model}/model.safetensors");
   console.log(${scoring});`,
];
const services = {
  "One row, with no links": service("table", `(await model.predict({ nodes: [${applicant}] })).scores[0]`),
  "One newcomer, after reading 4,000 people and their links": service(
    "network",
    `(await model.context({ nodes: "people.csv", edges: "links.csv" })).score(${applicant}, { links: ["u1", "u2"] }).score`,
  ),
};
const builds = Object.entries({
  local: "build/fprompt.node",
  prebuilt: `prebuilds/${platformName()}/fprompt.node`,
  wasm: "prebuilds/wasm",
}).filter(([, path]) => existsSync(join(root, path)));

/** Each run follows an empty one, so that both meet the same state of the machine. */
async function extraMs(words: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const differences: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [empty] = await timed(() => node(["--eval", "0"]));
    const [full] = await timed(() => node(words, env));
    differences.push(full - empty);
  }
  return median(differences);
}

const figures: Record<string, Record<string, number>> = {};
for (const [name, words] of Object.entries(services)) {
  figures[name] = {};
  for (const [build, path] of builds) {
    figures[name][build] = await extraMs(words, {
      FPROMPT_ADDON: build === "wasm" ? build : join(root, path),
    });
  }
}

process.chdir(home);
const title = "From the start of a process to its first score (median ms more than `node -e 0`)";
const rows = Object.entries(figures).map(([name, ms]) => [
  name,
  ...Object.values(ms).map((each) => figure(each)),
]);
publish(
  "start",
  {},
  [{ title, header: ["First score", ...builds.map(([build]) => build)], rows, notes: [] }],
  figures,
);
