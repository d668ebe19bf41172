// Brings a checkout up to date: dependencies, the addon and dist/. Quick when nothing has changed.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");

/** Tools print to stderr, so that the script that follows has stdout to itself. @param {string} command */
function run(command) {
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (!existsSync(join(root, "node_modules"))) run("npm ci --ignore-scripts");
run("node scripts/build-addon.mjs");
run("npm run -s prepare");
