// Makes dist/, the code that users load: a few bundled files start far sooner than hundreds of modules.
// tsc adds the types to it, and writes each module on its own into lib/, where the benchmarks import them.
/** @import { Plugin } from "esbuild" */
import { execSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { licencesOf, packagesIn } from "./licences.mjs";

/** Heavy libraries are loaded by `import()` where they are needed, and stay in node_modules. @type {Plugin} */
const leaveLazyLibraries = {
  name: "leave-lazy-libraries",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[^.]/ }, ({ kind }) =>
      kind === "dynamic-import" ? { external: true } : undefined,
    ),
};

/**
 * An import of an optional library would stop a service from being bundled without it. The `require`
 * below hides it from that bundler. @type {Plugin}
 */
const requirePeers = {
  name: "require-peers",
  setup({ onResolve, onLoad }) {
    const filter = new RegExp(`^(${Object.keys(manifest.peerDependencies).join("|")})$`);
    onResolve({ filter }, ({ path, namespace }) =>
      namespace === "peer" ? { external: true } : { path, namespace: "peer" },
    );
    onLoad({ filter, namespace: "peer" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

/** Inlined CommonJS libraries require Node's own modules. */
const REQUIRE = `import { createRequire as makeRequire } from "node:module";
const require = makeRequire(import.meta.url);`;

/** A named import of `z` would keep all of zod, with its forty languages. @type {Plugin} */
const shakeZod = {
  name: "shake-zod",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace('import { z } from "zod"', 'import * as z from "zod"'),
      loader: "ts",
    })),
};

/** The package's exports, its command, and each thread.ts, which a worker thread starts from. */
function entryPoints() {
  const exported = Object.values(manifest.exports).flatMap((to) =>
    typeof to === "string" ? [] : to.default,
  );
  const sources = [...exported, manifest.bin.fprompt].map((file) => file.replace(/dist(.*)js$/, "src$1ts"));
  const everything = readdirSync("src", { recursive: true, encoding: "utf8" });
  return [
    ...sources,
    ...everything.filter((file) => basename(file) === "thread.ts").map((file) => `src/${file}`),
  ];
}

process.chdir(join(import.meta.dirname, ".."));
for (const folder of ["dist", "lib"]) rmSync(folder, { recursive: true, force: true });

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
  plugins: [shakeZod, leaveLazyLibraries, requirePeers],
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
