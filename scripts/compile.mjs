// Runs CMake for one variant of the addon.
import { execFile, spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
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
export function fail(message) {
  console.error(`fprompt: ${message}`);
  process.exit(1);
}

export function requireTools() {
  for (const { name, command, remedy } of TOOLS) {
    if (spawnSync(`${command} --version`, { shell: true }).status !== 0) {
      fail(`building the addon needs ${name}, and "${command}" was not found. Install it (${remedy}).`);
    }
  }
}

/**
 * cmake-js ignores changed variables once it has a cache, so the folder then starts afresh.
 * @param {string} folder @param {string} variables
 */
function prepare(folder, variables) {
  const record = join(folder, "variables.json");
  if (existsSync(record) && readFileSync(record, "utf8") === variables) return;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  writeFileSync(record, variables);
}

/**
 * Makes build/NAME.node, and gives the compiler's output if that failed.
 * @param {string} name @param {Record<string, string>} variables
 */
export async function compile(name, variables) {
  // Several processes may make first use at once: one builds, and the others find nothing left to do.
  mkdirSync(build, { recursive: true });
  const unlock = await lock(build, {
    lockfilePath: join(build, "lock"),
    stale: 30_000,
    retries: { retries: 700, minTimeout: 1000, maxTimeout: 1000 },
  });
  try {
    const folder = join(build, `cmake-${name}`);
    prepare(folder, JSON.stringify(variables));
    const cmakeJs = createRequire(import.meta.url).resolve("cmake-js/bin/cmake-js");
    const options = ["--out", folder, "--parallel", String(availableParallelism())];
    options.push(...Object.entries(variables).map(([variable, value]) => `--CD${variable}=${value}`));
    // Waiting without blocking keeps the lock fresh, so that only a dead build's lock goes stale.
    const failure = await promisify(execFile)(process.execPath, [cmakeJs, "build", ...options], {
      cwd: root,
      maxBuffer: Infinity,
    }).then(
      () => undefined,
      ({ stdout, stderr }) => `${stdout}${stderr}`,
    );
    if (failure !== undefined) return failure;

    // A rename is atomic, so no process ever loads half an addon.
    const addon = join(build, `${name}.node`);
    copyFileSync(join(folder, "Release", "fprompt.node"), `${addon}.new`);
    renameSync(`${addon}.new`, addon);
    return undefined;
  } finally {
    await unlock();
  }
}
