// The shape of the code itself.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "..");
const filesUnder = (folder, pattern) =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).filter((file) => pattern.test(file));

/** Each may import only from those before it. */
const LAYERS = [
  "manifest.ts",
  "errors.ts",
  "options.ts",
  "autograd",
  "sparse",
  "nn",
  "metrics",
  "data",
  "training",
  "pretrain",
  "fprompt",
  "methods",
  "report",
  "experiment",
  "cli",
  "index.ts",
];

test("imports point only towards the engine", () => {
  const layerOf = (file) => LAYERS.indexOf(file.split(sep)[0]);
  const files = filesUnder("src", /\.ts$/);
  const wrong = files.flatMap((file) =>
    [...readFileSync(join(root, "src", file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
      .map(([, path]) => relative(".", join(dirname(file), path)))
      .filter((imported) => layerOf(imported) > layerOf(file))
      .map((imported) => `${file} imports ${imported}`),
  );
  expect(files.filter((file) => layerOf(file) === -1)).toEqual([]);
  expect(wrong).toEqual([]);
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
