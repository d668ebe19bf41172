// The shape of the code itself.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "..");
const filesUnder = (folder, pattern) =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).filter((file) => pattern.test(file));

/** Each may import only from those before it. A file that stands alone in src comes before them all. */
const FOLDERS = [
  "autograd",
  "sparse",
  "nn",
  "metrics",
  "io",
  "storage",
  "data",
  "groups",
  "policy",
  "training",
  "pretrain",
  "fprompt",
  "methods",
  "explain",
  "model",
  "audit",
  "report",
  "study",
  "cli",
  "index.ts",
];

const sources = new Map(
  filesUnder("src", /\.ts$/).map((file) => [file, readFileSync(join(root, "src", file), "utf8")]),
);
const folderOf = (file) => file.split(sep)[0];
const isShared = (file) => !file.includes(sep) && file !== "index.ts";
const importsOf = (file) =>
  [...sources.get(file).matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g)].map(([, path]) =>
    join(dirname(file), path),
  );
const importsWhere = (isWrong) =>
  [...sources.keys()].flatMap((file) =>
    importsOf(file)
      .filter((imported) => isWrong(file, imported))
      .map((imported) => `${file} imports ${imported}`),
  );

test("imports point only towards the engine", () => {
  const rank = (file) => FOLDERS.indexOf(folderOf(file));
  expect([...sources.keys()].filter((file) => !isShared(file) && rank(file) === -1)).toEqual([]);
  expect(importsWhere((file, imported) => rank(imported) > rank(file))).toEqual([]);
});

test("a folder is entered through its index alone", () => {
  const goesAround = (file, imported) =>
    !isShared(imported) &&
    folderOf(imported) !== folderOf(file) &&
    imported !== join(folderOf(imported), "index.ts");
  expect(importsWhere(goesAround)).toEqual([]);
});

test("no imports run in a circle, those of types included", () => {
  const leadsTo = (start, goal) => {
    const reached = new Set([start]);
    for (const file of reached) for (const next of importsOf(file)) reached.add(next);
    return reached.has(goal);
  };
  expect(importsWhere((file, imported) => leadsTo(imported, file))).toEqual([]);
});

test("no folder holds more than a sixth of the source", () => {
  const linesIn = (files) => files.reduce((total, file) => total + sources.get(file).split("\n").length, 0);
  const all = [...sources.keys()];
  const isLarge = (folder) => linesIn(all.filter((file) => folderOf(file) === folder)) > linesIn(all) / 6;
  expect(FOLDERS.filter(isLarge)).toEqual([]);
});

test("only the command spells a flag", () => {
  const flags = [...sources]
    .filter(([file]) => folderOf(file) !== "cli" && file !== join("report", "style.ts"))
    .flatMap(([file, text]) =>
      (text.match(/(?<=[\s"'`])--[a-z][a-z-]*\b/g) ?? []).map((flag) => `${file}: ${flag}`),
    );
  expect(flags).toEqual([]);
});

test("only the addon's entry names a backend", () => {
  const includesOtherBackend = (file) =>
    [...readFileSync(join(root, "native", file), "utf8").matchAll(/#include "(cpu|cuda)\//g)].some(
      ([, backend]) => !file.startsWith(backend + sep),
    );
  expect(filesUnder("native", /\.(h|cpp|cuh?)$/).filter(includesOtherBackend)).toEqual(["addon.cpp"]);
});

test.runIf(process.platform === "linux" && process.arch === "x64")(
  "no AVX code can be linked in for other processors",
  () => {
    const objects = filesUnder("build", /kernels_avx.*\.o$/).map((file) => join(root, "build", file));
    expect(objects.length).toBeGreaterThan(0);
    const symbols = execFileSync("nm", ["--demangle", ...objects], { encoding: "utf8" }).split("\n");
    expect(symbols.filter((line) => line.includes(" W "))).toEqual([]);
  },
);
