// Writes a user's method module in a folder of its own, with the package installed beside it.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./scratch.ts";

const ROOT = join(import.meta.dirname, "..", "..");

/** `atLoad` is code that runs on import, and `atStart` whenever a training starts. The learning rate is in rate.mjs. */
export function writeOwnMethod({ atLoad = "", atStart = "" } = {}) {
  const folder = scratchFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules", "fprompt"));
  writeFileSync(join(folder, "rate.mjs"), "export const learningRate = 0.05;");
  const path = join(folder, "mine.mjs");
  writeFileSync(
    path,
    `import * as fs from "node:fs";
    import { isMainThread } from "node:worker_threads";
    import { defineMethod, InputError, taskLoss } from "fprompt";
    import { Adam } from "fprompt/autograd";
    import { Linear } from "fprompt/nn";
    import { learningRate } from "./rate.mjs";

    ${atLoad}
    export default defineMethod({
      name: "mine",
      create({ parameters, settings, featureCount, classCount }) {
        const layer = new Linear(parameters.at("layer"), featureCount, classCount);
        const logits = (graph, rows) => layer.forward(graph.features.at(rows));
        return {
          logits,
          trainer() {
            ${atStart}
            const adam = new Adam(parameters.trainable(), { ...settings, learningRate });
            return (batch) => adam.minimise(() => taskLoss(logits(batch.graph, batch.train.rows), batch));
          },
        };
      },
    });`,
  );
  return path;
}
