// Compiles the native addon into build/, with CUDA if there is a toolkit.
// An argument names another variant, which FPROMPT_ADDON can then load. The variant "cuda" is what first use
// of that device asks for: where there is no toolkit, it builds nothing.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { builds, compile, fail, requireTools } from "./compile.mjs";
import { findCuda } from "./find-cuda.mjs";

const [name = "fprompt"] = process.argv.slice(2);
const found = findCuda();

/** Gives the reason if there is no CUDA build. */
async function buildWithCuda() {
  if (typeof found === "string") return found;
  const failure = await compile(name, found);
  if (failure === undefined) return undefined;
  console.error(failure);
  return "the CUDA code did not compile";
}

if (name === "cuda") {
  if (typeof found === "string") process.exit(0);
  console.log("fprompt: compiling the addon with CUDA. This happens once, and takes a few minutes.");
}
requireTools();
const reason = await buildWithCuda();
if (reason) {
  if (name === "cuda") fail(`${reason}.`);
  if (process.env.FPROMPT_CUDA === "on") fail(`FPROMPT_CUDA is on, but ${reason}.`);
  const failure = await compile(name, { FPROMPT_CUDA_ABSENT: reason });
  if (failure !== undefined) fail(`the addon did not compile.\n${failure}`);
  console.error(`fprompt: built for the CPU alone, because ${reason}.`);
}
// The new build replaces one that first use made, which may be of older sources.
if (name === "fprompt") rmSync(join(builds, "cuda.node"), { force: true });
