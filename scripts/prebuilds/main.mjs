// Makes the addons that the package ships, in prebuilds/. Arguments name some of the targets; --refresh names
// those that are there already, so that a tarball never holds one of older sources.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { compile, fail, folderOfPackage, place, root } from "../compile.mjs";
import { licencesOf, packagesIn } from "../licences.mjs";
import { emscripten, emscriptenFolder, gcc, musl } from "./toolchains.mjs";

/** CMake's variables for each, under the name that src/autograd/builds.ts looks for. @type {Record<string, () => object>} */
const TARGETS = {
  "linux-x64-glibc": () => gcc("linux-64", "x86_64"),
  "linux-arm64-glibc": () => gcc("linux-aarch64", "aarch64"),
  "linux-x64-musl": musl,
  wasm: emscripten,
};

const prebuilds = join(root, "prebuilds");

/** emnapi would shut down when the event loop first empties, though work may follow. */
const WASM_ENTRY = `
const context = require("@emnapi/runtime").createContext();
context.suppressDestroy();
const instance = require("./fprompt.js")();
module.exports = { instance, addon: instance.emnapiInit({ context }) };`;

/** One script, which needs nothing from node_modules, beside the module. @param {string} from @param {string} to */
async function deliverWasm(from, to) {
  place(join(from, "fprompt.wasm"), join(to, "fprompt.wasm"));
  // Inside this package, a .js file would otherwise be read as an ES module.
  writeFileSync(join(from, "package.json"), "{}");
  const { metafile } = await build({
    stdin: { contents: WASM_ENTRY, resolveDir: from },
    outfile: join(to, "fprompt.cjs"),
    bundle: true,
    minify: true,
    platform: "node",
    metafile: true,
  });
  const copied = [...packagesIn(metafile), folderOfPackage("emnapi"), emscriptenFolder()];
  writeFileSync(join(to, "LICENSES.txt"), licencesOf(copied));
}

/** @param {string} from @param {string} to */
function deliverNative(from, to) {
  place(join(from, "fprompt.node"), join(to, "fprompt.node"));
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { refresh: { type: "boolean" } },
});
const isWanted = (/** @type {string} */ target) => !values.refresh || existsSync(join(prebuilds, target));
for (const target of positionals.length > 0 ? positionals : Object.keys(TARGETS).filter(isWanted)) {
  if (!Object.hasOwn(TARGETS, target))
    fail(`the targets are ${Object.keys(TARGETS).join(", ")}, not ${target}.`);
  const start = performance.now();
  const variables = { ...TARGETS[target](), FPROMPT_CUDA_ABSENT: "it is a prebuilt one" };
  const deliver = target === "wasm" ? deliverWasm : deliverNative;
  const failure = await compile(target, variables, (folder) => deliver(folder, join(prebuilds, target)));
  if (failure !== undefined) fail(`${target} did not compile.\n${failure}`);
  writeFileSync(join(prebuilds, "LICENSES.txt"), licencesOf([folderOfPackage("node-addon-api")]));
  console.error(`prebuilds/${target}: ${Math.round((performance.now() - start) / 1000)} s`);
}
