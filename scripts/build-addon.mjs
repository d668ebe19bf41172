// Compiles the native addon into build/. Runs at install, and on first use where install scripts are blocked.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, renameSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { lock } from "proper-lockfile";

const root = join(import.meta.dirname, "..");
const build = join(root, "build");

const TOOLS = [
  {
    name: "CMake 3.18 or later",
    command: "cmake",
    remedy: "apt install cmake, or brew install cmake",
  },
  {
    name: "a C++20 compiler",
    command: process.env.CXX ?? "c++",
    remedy: "apt install g++ make, or xcode-select --install",
  },
];

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`fprompt: ${message}`);
  process.exit(1);
}

for (const { name, command, remedy } of TOOLS) {
  if (spawnSync(`${command} --version`, { shell: true }).status !== 0) {
    fail(`building the addon needs ${name}, and "${command}" was not found. Install it (${remedy}).`);
  }
}

// Several processes may make first use at once: one builds, and the others find nothing left to do.
mkdirSync(build, { recursive: true });
const unlock = await lock(build, {
  lockfilePath: join(build, "lock"),
  stale: 600_000,
  retries: { retries: 700, minTimeout: 1000, maxTimeout: 1000 },
});

const cmakeJs = createRequire(import.meta.url).resolve("cmake-js/bin/cmake-js");
const options = ["--out", join(build, "cmake"), "--parallel", String(availableParallelism())];
const result = spawnSync(process.execPath, [cmakeJs, "build", ...options], { cwd: root, encoding: "utf8" });
if (result.status !== 0) fail(`the addon did not compile.\n${result.stdout}${result.stderr}`);

// A rename is atomic, so no process ever loads half an addon.
copyFileSync(join(build, "cmake", "Release", "fprompt.node"), join(build, "fprompt.node.new"));
renameSync(join(build, "fprompt.node.new"), join(build, "fprompt.node"));
await unlock();
