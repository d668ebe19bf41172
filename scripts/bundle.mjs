// Makes dist/, the code that users load: a few bundled files start far sooner than hundreds of modules.
// tsc adds the types to it, and writes each module on its own into lib/, where the benchmarks import them.
import { execSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { licencesOf, packagesIn } from "./licences.mjs";

/** The libraries that every start needs. The others stay in node_modules, and load when they are used. */
const INLINED = ["zod", "detect-libc", "papaparse", "commander", "cli-progress", "string-width"];

/** Inlined CommonJS libraries require Node's own modules. */
const REQUIRE = `import { createRequire as makeRequire } from "node:module";
const require = makeRequire(import.meta.url);`;

/** A named import of `z` would keep all of zod, with its forty languages. @type {import("esbuild").Plugin} */
const shakeZod = {
  name: "shake-zod",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace('import { z } from "zod"', 'import * as z from "zod"'),
      loader: "ts",
    })),
};

/** The package's exports, its command, and what worker threads start from. */
function entryPoints() {
  const exported = Object.values(manifest.exports).flatMap((to) =>
    typeof to === "string" ? [] : to.default,
  );
  const sources = [...exported, manifest.bin.fprompt].map((file) => file.replace(/dist(.*)js$/, "src$1ts"));
  const everything = readdirSync("src", { recursive: true, encoding: "utf8" });
  return [
    ...sources,
    ...everything.filter((file) => file.endsWith("worker.ts")).map((file) => `src/${file}`),
  ];
}

process.chdir(join(import.meta.dirname, ".."));
for (const folder of ["dist", "lib"]) rmSync(folder, { recursive: true, force: true });

/** @type {Record<string, string | undefined> & typeof manifest.dependencies} */
const libraries = { ...manifest.dependencies, ...Reflect.get(manifest, "peerDependencies") };
const { metafile } = await build({
  entryPoints: entryPoints(),
  outbase: "src",
  outdir: "dist",
  bundle: true,
  // Entries share chunks, so that `fprompt` and `fprompt/autograd` run one engine.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys(libraries).filter((name) => !INLINED.includes(name)),
  plugins: [shakeZod],
  banner: { js: REQUIRE },
  metafile: true,
  logLevel: "warning",
});
writeFileSync("dist/LICENSES.txt", licencesOf(packagesIn(metafile)));

try {
  execSync("tsc -p tsconfig.build.json", { stdio: ["ignore", 2, 2] });
} catch {
  process.exit(1);
}
