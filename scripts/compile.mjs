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
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { lock } from "proper-lockfile";

export const root = join(import.meta.dirname, "..");
export const builds = join(root, "build");

const COMPILER_REMEDY = "apt install g++ make, or xcode-select --install";
const TOOLS = [
  { name: "CMake 3.18 or later", command: "cmake", remedy: "apt install cmake, or brew install cmake" },
  { name: "a C++20 compiler", command: process.env.CXX ?? "c++", remedy: COMPILER_REMEDY },
  { name: "make", command: "make", remedy: COMPILER_REMEDY },
];

/** @param {string} message @returns {never} */
export function fail(message) {
  console.error(`fprompt: ${message}`);
  process.exit(1);
}

export function requireTools() {
  if (process.platform === "win32") fail("the native addon does not build on Windows. It does under WSL.");
  for (const { name, command, remedy } of TOOLS) {
    if (spawnSync(`${command} --version`, { shell: true }).status !== 0) {
      fail(`building the addon needs ${name}, and "${command}" was not found. Install it (${remedy}).`);
    }
  }
}

/** @param {string} name */
export function folderOfPackage(name) {
  return dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
}

/** Several processes may make first use at once: one builds, and the others find nothing left to do. */
async function lockBuilds() {
  try {
    mkdirSync(builds, { recursive: true });
    writeFileSync(join(builds, "README"), "Compiled from ../native. It is safe to delete.\n");
  } catch {
    fail(
      `the addon cannot be built, because ${builds} cannot be written. Build it where it can, and copy the folder.`,
    );
  }
  const retries = { retries: 700, minTimeout: 1000, maxTimeout: 1000 };
  return lock(builds, { lockfilePath: join(builds, "lock"), stale: 30_000, retries });
}

/** Waiting without blocking keeps the lock fresh. Gives CMake's output if it failed. @param {string[]} options */
function cmake(options) {
  return promisify(execFile)("cmake", options, { cwd: root, maxBuffer: Infinity }).then(
    () => undefined,
    ({ stdout, stderr, message }) => `${stdout}${stderr}` || message,
  );
}

/**
 * CMake's cache holds paths, and remembers tools that it failed to find. So a folder is used again only
 * if it was configured with success, in the same place and with the same options.
 * @param {string} folder @param {Record<string, string>} variables
 */
async function configure(folder, variables) {
  const headers = [join(folderOfPackage("node-api-headers"), "include"), folderOfPackage("node-addon-api")];
  const all = { CMAKE_BUILD_TYPE: "Release", FPROMPT_NODE_HEADERS: headers.join(";"), ...variables };
  const definitions = Object.entries(all).map(([variable, value]) => `-D${variable}=${value}`);
  const options = ["-S", root, "-B", folder, "-G", "Unix Makefiles", ...definitions];
  const record = join(folder, "configured.json");
  const wanted = JSON.stringify([...options, process.env.CXX]);
  if (existsSync(record) && readFileSync(record, "utf8") === wanted) return undefined;

  rmSync(folder, { recursive: true, force: true });
  const failure = await cmake(options);
  if (failure === undefined) writeFileSync(record, wanted);
  return failure;
}

/** A rename is atomic, so no process ever loads half an addon. @param {string} from @param {string} to */
export function place(from, to) {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, `${to}.new`);
  renameSync(`${to}.new`, to);
}

/**
 * Compiles in build/cmake-NAME, and gives the compiler's output if that failed.
 * @param {string} name @param {Record<string, string>} variables
 * @param {(folder: string) => void | Promise<void>} deliver By default, makes build/NAME.node.
 */
export async function compile(
  name,
  variables,
  deliver = (folder) => place(join(folder, "fprompt.node"), join(builds, `${name}.node`)),
) {
  const unlock = await lockBuilds();
  try {
    const folder = join(builds, `cmake-${name}`);
    const failure =
      (await configure(folder, variables)) ??
      (await cmake(["--build", folder, "--parallel", String(availableParallelism())]));
    if (failure === undefined) await deliver(folder);
    return failure;
  } finally {
    await unlock();
  }
}
