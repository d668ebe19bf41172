// Compiles the native addon into build/. Runs at install, and on first use where install scripts are blocked.
// An argument names another variant, which FPROMPT_ADDON can then load.
import { compile, fail, requireTools } from "./compile.mjs";
import { findCuda } from "./find-cuda.mjs";

const [name = "fprompt"] = process.argv.slice(2);

/** Gives the reason if there is no CUDA build. */
async function buildWithCuda() {
  const found = findCuda();
  if (typeof found === "string") return found;
  const failure = await compile(name, found);
  if (failure === undefined) return undefined;
  console.error(failure);
  return "the CUDA code did not compile";
}

// For a git URL, npm first installs in a scratch clone, only to pack it. An addon built there would be thrown away.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_lifecycle_event === "install") process.exit(0);

requireTools();
const reason = await buildWithCuda();
if (reason) {
  if (process.env.FPROMPT_CUDA === "on") fail(`FPROMPT_CUDA is on, but ${reason}.`);
  const failure = await compile(name, { FPROMPT_CUDA_ABSENT: reason });
  if (failure !== undefined) fail(`the addon did not compile.\n${failure}`);
  console.error(`fprompt: built for the CPU alone, because ${reason}.`);
}
