// Writes "new" into the named files of a folder, but is killed just before its nth change to the file system.
import fs from "node:fs";
import { replaceFiles } from "../../lib/storage/staging.js";

const [folder, fatalStep, ...names] = process.argv.slice(2);
let steps = 0;

function step() {
  if (steps++ === Number(fatalStep)) process.kill(process.pid, "SIGKILL");
}

for (const call of ["linkSync", "renameSync", "rmSync"]) {
  const original = fs[call];
  fs[call] = (...values) => {
    step();
    return original(...values);
  };
}

function* content() {
  yield "ne";
  step();
  yield "w";
}

await replaceFiles(folder, Object.fromEntries(names.map((name) => [name, content()])));
